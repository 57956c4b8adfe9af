# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.transformer import Cell as Cell
from ms_compat.nn.layer.transformer import CellList as CellList
from ms_compat.nn.layer.transformer import Dropout as Dropout
from ms_compat.nn.layer.transformer import GELU as GELU
from ms_compat.nn.layer.transformer import LayerNorm as LayerNorm
from ms_compat.nn.layer.transformer import MultiheadAttention as MultiheadAttention
from ms_compat.nn.layer.transformer import ReLU as ReLU
from ms_compat.nn.layer.transformer import Tensor as Tensor
from ms_compat.nn.layer.transformer import initializer as initializer
from ms_compat.nn.layer.transformer import *
from ms_compat.nn import *
