# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.scipy.ops import Primitive as Primitive
from ms_compat.scipy.ops import *
