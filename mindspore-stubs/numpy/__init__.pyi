# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from typing import Any, overload
from ms_compat.common.tensor import Tensor
from . import array_creations as array_creations
from . import array_ops as array_ops
from . import dtypes as dtypes
from . import fft as fft
from . import logic_ops as logic_ops
from . import math_ops as math_ops
from ms_compat.numpy import NINF as NINF
from ms_compat.numpy import PINF as PINF
from ms_compat.numpy import around as around
from ms_compat.numpy import copy as copy
from ms_compat.numpy import inf as inf
from ms_compat.numpy import matrix_power as matrix_power
from ms_compat.numpy import nan as nan
from ms_compat.numpy import numeric_types as numeric_types
from ms_compat.numpy import pi as pi
from ms_compat.numpy import round as round
from ms_compat.numpy import uint as uint
@overload
def arccos(x: Any, dtype: Any = None) -> Tensor: 'The inverse cosine.'
@overload
def arccos(x: Any = ..., dtype: Any = None, *, input: Any = ...) -> Tensor: ...
@overload
def logical_not(x: Any, dtype: Any = None) -> Tensor: 'True where `input` is zero.'
@overload
def logical_not(x: Any = ..., dtype: Any = None, *, a: Any = ...) -> Tensor: ...
@overload
def negative(x: Any, dtype: Any = None) -> Tensor: '`-input`.'
@overload
def negative(x: Any = ..., dtype: Any = None, *, a: Any = ...) -> Tensor: ...
@overload
def positive(x: Any, dtype: Any = None) -> Tensor: 'A copy of `x`.'
@overload
def positive(x: Any = ..., dtype: Any = None, *, a: Any = ...) -> Tensor: ...
from ms_compat.numpy import *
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
