# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.container import Cell as Cell
from ms_compat.nn.layer.container import *
from ms_compat.nn import *
