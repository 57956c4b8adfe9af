# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.conv import Cell as Cell
from ms_compat.nn.layer.conv import Tensor as Tensor
from ms_compat.nn.layer.conv import *
from ms_compat.nn import *
