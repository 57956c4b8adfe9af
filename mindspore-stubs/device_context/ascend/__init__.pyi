# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import device as device
from . import op_debug as op_debug
from . import op_precision as op_precision
from . import op_tuning as op_tuning
from ms_compat.device_context.ascend import *
