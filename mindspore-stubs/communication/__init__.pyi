# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import comm_func as comm_func
from . import management as management
from ms_compat.communication import *
from ms_compat._private.communication import *
