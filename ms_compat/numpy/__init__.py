"""NumPy's functions on Tensors, with MindSpore's types: `int` and `float` have 32 bits."""

from ms_compat.numpy import fft as fft
from ms_compat.numpy._applying import *
from ms_compat.numpy._binary import *
from ms_compat.numpy._binning import *
from ms_compat.numpy._calculus import *
from ms_compat.numpy._covariance import *
from ms_compat.numpy._creation import *
from ms_compat.numpy._joining import *
from ms_compat.numpy._logic import *
from ms_compat.numpy._matrices import *
from ms_compat.numpy._padding import *
from ms_compat.numpy._polynomials import *
from ms_compat.numpy._products import *
from ms_compat.numpy._ranges import *
from ms_compat.numpy._reduction import *
from ms_compat.numpy._selecting import *
from ms_compat.numpy._sets import *
from ms_compat.numpy._shaping import *
from ms_compat.numpy._signals import *
from ms_compat.numpy._unary import *
from ms_compat.numpy.dtypes import *

# `from mindspore.numpy import *` leaves these out, and so leaves a program's own `copy`, `round` and `pi` alone.
_UNLISTED = {
    "NINF",
    "PINF",
    "around",
    "copy",
    "dtypes",
    "fft",
    "inf",
    "matrix_power",
    "nan",
    "numeric_types",
    "pi",
    "round",
    "uint",
}

__all__ = sorted(name for name in dir() if not name.startswith("_") and name not in _UNLISTED)
