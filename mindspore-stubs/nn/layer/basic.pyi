# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.basic import Cell as Cell
from ms_compat.nn.layer.basic import Dropout as Dropout
from ms_compat.nn.layer.basic import Primitive as Primitive
from ms_compat.nn.layer.basic import Tensor as Tensor
from ms_compat.nn.layer.basic import check_dense_input_shape as check_dense_input_shape
from ms_compat.nn.layer.basic import get_activation as get_activation
from ms_compat.nn.layer.basic import *
from ms_compat.nn import *
