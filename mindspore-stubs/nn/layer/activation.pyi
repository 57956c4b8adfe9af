# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.activation import Cell as Cell
from ms_compat.nn.layer.activation import Parameter as Parameter
from ms_compat.nn.layer.activation import SoftmaxExt as SoftmaxExt
from ms_compat.nn.layer.activation import Tensor as Tensor
from ms_compat.nn.layer.activation import *
from ms_compat._private.nn.layer.activation import *
from ms_compat.nn import *
