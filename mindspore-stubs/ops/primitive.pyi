# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitive import *
from ms_compat._private.ops.primitive import *
