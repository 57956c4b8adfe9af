# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import loss as loss
from ms_compat.nn.loss import *
