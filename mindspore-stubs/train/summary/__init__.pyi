# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import summary_record as summary_record
from ms_compat.train.summary import *
from ms_compat._private.train.summary import *
