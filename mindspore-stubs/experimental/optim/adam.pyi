# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.experimental.optim.adam import *
from ms_compat._private.experimental.optim.adamw import *
