"""Functions with SciPy's names and arguments, on Tensors."""

from ms_compat.scipy import fft as fft
from ms_compat.scipy import linalg as linalg
from ms_compat.scipy import ops as ops
from ms_compat.scipy import optimize as optimize
