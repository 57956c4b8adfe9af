# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import functional as functional
from . import layer as layer
from ms_compat.mint.nn import *
