# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import fft as fft
from . import linalg as linalg
from . import ops as ops
from . import optimize as optimize
from ms_compat.scipy import *
