# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import cell_grad as cell_grad
from ms_compat.nn.grad import *
