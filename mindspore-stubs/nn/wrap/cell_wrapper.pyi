# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.wrap.cell_wrapper import Cell as Cell
from ms_compat.nn.wrap.cell_wrapper import DistributedGradReducer as DistributedGradReducer
from ms_compat.nn.wrap.cell_wrapper import Parameter as Parameter
from ms_compat.nn.wrap.cell_wrapper import ParameterTuple as ParameterTuple
from ms_compat.nn.wrap.cell_wrapper import *
from ms_compat._private.nn.wrap.cell_wrapper import *
from ms_compat.nn import *
