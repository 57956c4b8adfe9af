# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.learning_rate_schedule import Cell as Cell
from ms_compat.nn.learning_rate_schedule import *
