# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.padding import Cell as Cell
from ms_compat.nn.layer.padding import Tensor as Tensor
from ms_compat.nn.layer.padding import *
from ms_compat.nn import *
