# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.train.summary.summary_record import *
from ms_compat._private.train.summary.summary_record import *
