# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import exceptions as exceptions
from ms_compat.mindrecord.exceptions import *
