# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.common.initializer import *
from ms_compat._private.common.initializer import *
