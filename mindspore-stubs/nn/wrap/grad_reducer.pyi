# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.wrap.grad_reducer import Cell as Cell
from ms_compat.nn.wrap.grad_reducer import Parameter as Parameter
from ms_compat.nn.wrap.grad_reducer import *
from ms_compat.nn import *
