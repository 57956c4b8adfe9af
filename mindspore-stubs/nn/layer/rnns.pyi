# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.rnns import Cell as Cell
from ms_compat.nn.layer.rnns import Parameter as Parameter
from ms_compat.nn.layer.rnns import ParameterTuple as ParameterTuple
from ms_compat.nn.layer.rnns import Tensor as Tensor
from ms_compat.nn.layer.rnns import *
from ms_compat.nn import *
