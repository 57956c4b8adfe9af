# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import device as device
from . import op_tuning as op_tuning
from ms_compat.device_context.cpu import *
