# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import dlpack as dlpack
from ms_compat.utils import *
from ms_compat._private.utils import *
