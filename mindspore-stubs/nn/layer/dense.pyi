# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.dense import Cell as Cell
from ms_compat.nn.layer.dense import Tensor as Tensor
from ms_compat.nn.layer.dense import Uniform as Uniform
from ms_compat.nn.layer.dense import *
from ms_compat.nn import *
