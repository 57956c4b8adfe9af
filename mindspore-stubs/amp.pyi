# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.amp import *
from ms_compat._private.train.amp import *
