# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import ascend as ascend
from . import cpu as cpu
from . import gpu as gpu
from ms_compat.device_context import *
