# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import grad_accumulation as grad_accumulation
from ms_compat.boost import *
