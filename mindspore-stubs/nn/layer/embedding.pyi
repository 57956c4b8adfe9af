# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.embedding import Cell as Cell
from ms_compat.nn.layer.embedding import Normal as Normal
from ms_compat.nn.layer.embedding import Parameter as Parameter
from ms_compat.nn.layer.embedding import Tensor as Tensor
from ms_compat.nn.layer.embedding import *
from ms_compat.nn import *
