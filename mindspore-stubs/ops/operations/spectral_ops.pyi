# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitives._signal.fourier import Primitive as Primitive
from ms_compat.ops.primitives._signal.fourier import *
from ms_compat.ops.primitives import *
