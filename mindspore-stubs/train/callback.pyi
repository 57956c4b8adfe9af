# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.train.callback import *
from ms_compat._private.train.callback import *
