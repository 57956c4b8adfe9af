# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.image import Cell as Cell
from ms_compat.nn.layer.image import CellList as CellList
from ms_compat.nn.layer.image import Conv2d as Conv2d
from ms_compat.nn.layer.image import Tensor as Tensor
from ms_compat.nn.layer.image import *
from ms_compat.nn import *
