# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.autodiff import *
from ms_compat._private.common.api import *
from ms_compat._private.common.recompute import *
