# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.normalization import Cell as Cell
from ms_compat.nn.layer.normalization import Initializer as Initializer
from ms_compat.nn.layer.normalization import Tensor as Tensor
from ms_compat.nn.layer.normalization import *
from ms_compat.nn import *
