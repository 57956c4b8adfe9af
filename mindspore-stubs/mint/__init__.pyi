# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from collections.abc import Sequence
from typing import Any, overload
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes, Shape
from ms_compat._core.dtypes import Type
from ms_compat._core.promotion import Number, Operand
from ms_compat.common.tensor import Tensor as Tensor
from . import distributed as distributed
from . import functional as functional
from . import linalg as linalg
from . import nn as nn
from . import optim as optim
from . import special as special
@overload
def abs(input: TensorBase) -> Tensor: 'The magnitude of each element, in its own type even if that is complex.'
@overload
def abs(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def acos(input: TensorBase) -> Tensor: 'The inverse cosine.'
@overload
def acos(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def acosh(input: TensorBase) -> Tensor: 'The inverse hyperbolic cosine.'
@overload
def acosh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def add(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor: '`input + alpha * other`.'
@overload
def add(input: Operand, other: Operand = ..., *, alpha: Number = 1, y: Operand = ...) -> Tensor: ...
@overload
def addcdiv(input: TensorBase, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor: '`input + value * tensor1 / tensor2`. `value` does not widen their type.'
@overload
def addcdiv(input: TensorBase = ..., tensor1: TensorBase = ..., tensor2: TensorBase = ..., value: Operand = 1, *, input_data: TensorBase = ..., x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def addcmul(input: TensorBase, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor: '`input + value * tensor1 * tensor2`. `value` does not widen their type.'
@overload
def addcmul(input: TensorBase = ..., tensor1: TensorBase = ..., tensor2: TensorBase = ..., value: Operand = 1, *, input_data: TensorBase = ..., x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def addmv(input: TensorBase, mat: TensorBase, vec: TensorBase, beta: float = 1, alpha: float = 1) -> Tensor: '`beta * input + alpha * (mat @ vec)`. For an integer `input`, the factors are truncated.'
@overload
def addmv(input: TensorBase = ..., mat: TensorBase = ..., vec: TensorBase = ..., beta: float = 1, alpha: float = 1, *, x: TensorBase = ...) -> Tensor: ...
@overload
def arccos(input: TensorBase) -> Tensor: 'The inverse cosine.'
@overload
def arccos(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def arccosh(input: TensorBase) -> Tensor: 'The inverse hyperbolic cosine.'
@overload
def arccosh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def arcsin(input: TensorBase) -> Tensor: 'The inverse sine.'
@overload
def arcsin(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def arcsinh(input: TensorBase) -> Tensor: 'The inverse hyperbolic sine.'
@overload
def arcsinh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def arctan(input: TensorBase) -> Tensor: 'The inverse tangent.'
@overload
def arctan(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def arctan2(input: Operand, other: Operand) -> Tensor: 'The angle of the point whose height is `input` and whose distance to the right is `other`.'
@overload
def arctan2(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def arctanh(input: TensorBase) -> Tensor: 'The inverse hyperbolic tangent.'
@overload
def arctanh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def asin(input: TensorBase) -> Tensor: 'The inverse sine.'
@overload
def asin(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def asinh(input: TensorBase) -> Tensor: 'The inverse hyperbolic sine.'
@overload
def asinh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def atan(input: TensorBase) -> Tensor: 'The inverse tangent.'
@overload
def atan(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def atan2(input: Operand, other: Operand) -> Tensor: 'The angle of the point whose height is `input` and whose distance to the right is `other`.'
@overload
def atan2(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def atanh(input: TensorBase) -> Tensor: 'The inverse hyperbolic tangent.'
@overload
def atanh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def baddbmm(input: TensorBase, batch1: TensorBase, batch2: TensorBase, beta: float = 1, alpha: float = 1) -> Tensor: '`addmm` for batches of matrices.'
@overload
def baddbmm(input: TensorBase = ..., batch1: TensorBase = ..., batch2: TensorBase = ..., beta: float = 1, alpha: float = 1, *, x: TensorBase = ...) -> Tensor: ...
@overload
def bitwise_and(input: Operand, other: Operand) -> Tensor: '`input & other`.'
@overload
def bitwise_and(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def bitwise_not(input: TensorBase) -> Tensor: 'Flip every bit.'
@overload
def bitwise_not(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def bitwise_or(input: Operand, other: Operand) -> Tensor: '`input | other`.'
@overload
def bitwise_or(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def bitwise_xor(input: Operand, other: Operand) -> Tensor: '`input ^ other`.'
@overload
def bitwise_xor(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def bmm(input: TensorBase, mat2: TensorBase) -> Tensor: 'The products of two batches of matrices. The batch axes broadcast.'
@overload
def bmm(input: TensorBase = ..., mat2: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def broadcast_to(input: TensorBase, shape: Shape) -> Tensor: 'Stretch `input` to `shape`, in which -1 keeps a length.'
@overload
def broadcast_to(input: TensorBase = ..., shape: Shape = ..., *, input_x: TensorBase = ..., size: Shape = ..., x: TensorBase = ...) -> Tensor: ...
@overload
def ceil(input: TensorBase) -> Tensor: 'Round each element up.'
@overload
def ceil(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def clamp(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
@overload
def clamp(input: TensorBase = ..., min: Operand | None = None, max: Operand | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def clip(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
@overload
def clip(input: TensorBase = ..., min: Operand | None = None, max: Operand | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def cos(input: TensorBase) -> Tensor: 'The cosine of each element.'
@overload
def cos(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def cosh(input: TensorBase) -> Tensor: 'The hyperbolic cosine.'
@overload
def cosh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
@overload
def div(input: Operand = ..., other: Operand = ..., *, rounding_mode: str | None = None, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def divide(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
@overload
def divide(input: Operand = ..., other: Operand = ..., *, rounding_mode: str | None = None, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def dstack(tensors: Sequence[TensorBase]) -> Tensor: 'Join along the third axis, after `atleast_3d`.'
@overload
def dstack(tensors: Sequence[TensorBase] = ..., *, inputs: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def eq(input: Operand, other: Operand) -> Tensor: '`input == other`, element by element.'
@overload
def eq(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def erf(input: TensorBase) -> Tensor: 'The error function of each element.'
@overload
def erf(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def erfc(input: TensorBase) -> Tensor: '`1 - erf(input)`, accurate for large input.'
@overload
def erfc(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def exp(input: TensorBase) -> Tensor: 'e to the power of each element.'
@overload
def exp(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def exp2(input: TensorBase) -> Tensor: '2 to the power of each element.'
@overload
def exp2(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def expm1(input: TensorBase) -> Tensor: '`exp(input) - 1`, accurate near 0.'
@overload
def expm1(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def eye(n: int, m: int | None = None, dtype: Type | None = None) -> Tensor: 'A matrix with ones on its diagonal, float32 by default.'
@overload
def eye(n: int, m: int | None = None, dtype: Type | None = None, *, t: Type | None = None) -> Tensor: ...
@overload
def fix(input: TensorBase) -> Tensor: 'Round each element toward zero.'
@overload
def fix(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def flip(input: TensorBase, dims: Sequence[int]) -> Tensor: 'Reverse the order along each of `dims`.'
@overload
def flip(input: TensorBase = ..., dims: Sequence[int] = ..., *, x: TensorBase = ..., axis: Sequence[int] = ...) -> Tensor: ...
@overload
def floor(input: TensorBase) -> Tensor: 'Round each element down.'
@overload
def floor(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def floor_divide(input: Operand, other: Operand) -> Tensor: '`input // other`.'
@overload
def floor_divide(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def fmod(x: Operand, y: Operand) -> Tensor: 'The exact remainder of `x / y`, with the sign of `x`.'
@overload
def fmod(x: Operand = ..., y: Operand = ..., *, input: Operand = ..., other: Operand = ...) -> Tensor: ...
@overload
def frac(input: TensorBase) -> Tensor: 'What `trunc` cuts off, with its sign.'
@overload
def frac(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def gather(input: TensorBase, dim: int, index: TensorBase) -> Tensor: 'One element for each entry of `index`, which replaces its position along `dim`.'
@overload
def gather(input: TensorBase = ..., dim: int = ..., index: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def ge(input: Operand, other: Operand) -> Tensor: '`input >= other`.'
@overload
def ge(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def greater(input: Operand, other: Operand) -> Tensor: '`input > other`.'
@overload
def greater(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def greater_equal(input: Operand, other: Operand) -> Tensor: '`input >= other`.'
@overload
def greater_equal(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def gt(input: Operand, other: Operand) -> Tensor: '`input > other`.'
@overload
def gt(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def isclose(input: TensorBase, other: TensorBase, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> Tensor: 'True where `abs(input - other) <= atol + rtol * abs(other)`.'
@overload
def isclose(input: TensorBase = ..., other: TensorBase = ..., rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False, *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def isfinite(input: TensorBase) -> Tensor: 'True where `input` is neither NaN nor infinite.'
@overload
def isfinite(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def isnan(input: TensorBase) -> Tensor: 'True where `input` is NaN.'
@overload
def isnan(input: TensorBase = ..., *, x: TensorBase = ..., tensor: TensorBase = ...) -> Tensor: ...
@overload
def le(input: Operand, other: Operand) -> Tensor: '`input <= other`.'
@overload
def le(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def lerp(input: TensorBase, end: TensorBase, weight: Operand) -> Tensor: '`input + weight * (end - input)`.'
@overload
def lerp(input: TensorBase = ..., end: TensorBase = ..., weight: Operand = ..., *, start: TensorBase = ...) -> Tensor: ...
@overload
def less(input: Operand, other: Operand) -> Tensor: '`input < other`.'
@overload
def less(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def less_equal(input: Operand, other: Operand) -> Tensor: '`input <= other`.'
@overload
def less_equal(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def log(input: TensorBase) -> Tensor: 'The natural logarithm of each element.'
@overload
def log(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def log10(input: TensorBase) -> Tensor: 'The logarithm to base 10.'
@overload
def log10(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def log1p(input: TensorBase) -> Tensor: '`log(1 + input)`, accurate near 0.'
@overload
def log1p(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def log2(input: TensorBase) -> Tensor: 'The logarithm to base 2.'
@overload
def log2(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def logaddexp(input: TensorBase, other: TensorBase) -> Tensor: '`log(exp(input) + exp(other))`, without its overflow.'
@overload
def logaddexp(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def logaddexp2(input: TensorBase, other: TensorBase) -> Tensor: '`log2(2**input + 2**other)`, without its overflow.'
@overload
def logaddexp2(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def logical_and(input: Operand, other: Operand) -> Tensor: 'True where both are nonzero.'
@overload
def logical_and(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def logical_not(input: TensorBase) -> Tensor: 'True where `input` is zero.'
@overload
def logical_not(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def logical_or(input: Operand, other: Operand) -> Tensor: 'True where either is nonzero.'
@overload
def logical_or(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def logsumexp(input: TensorBase, dim: Axes, keepdim: bool = False) -> Tensor: '`log(sum(exp(input)))`, without its overflow.'
@overload
def logsumexp(input: TensorBase = ..., dim: Axes = ..., keepdim: bool = False, *, axis: Axes = ..., keep_dims: bool = False, keepdims: bool = False, x: TensorBase = ...) -> Tensor: ...
@overload
def lt(input: Operand, other: Operand) -> Tensor: '`input < other`.'
@overload
def lt(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def masked_select(input: TensorBase, mask: TensorBase) -> Tensor: 'A vector of the elements where `mask` holds. The two broadcast.'
@overload
def masked_select(input: TensorBase = ..., mask: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def matmul(input: TensorBase, other: TensorBase) -> Tensor: "`input @ other`, with NumPy's rules for vectors and batches."
@overload
def matmul(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def maximum(input: Operand, other: Operand) -> Tensor: 'The larger of each pair. A tie shares the gradient.'
@overload
def maximum(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def minimum(input: Operand, other: Operand) -> Tensor: 'The smaller of each pair. A tie shares the gradient.'
@overload
def minimum(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def mul(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def mul(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def ne(input: Operand, other: Operand) -> Tensor: '`input != other`, element by element.'
@overload
def ne(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def neg(input: TensorBase) -> Tensor: '`-input`.'
@overload
def neg(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def negative(input: TensorBase) -> Tensor: '`-input`.'
@overload
def negative(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def nonzero(input: TensorBase, as_tuple: bool = False) -> Any: 'The coordinates of the nonzero elements: a row for each, or with `as_tuple` a vector for each axis.'
@overload
def nonzero(input: TensorBase = ..., as_tuple: bool = False, *, x: TensorBase = ...) -> Any: ...
@overload
def not_equal(input: Operand, other: Operand) -> Tensor: '`input != other`, element by element.'
@overload
def not_equal(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def ones(shape: Shape, dtype: Type | None = None) -> Tensor: 'A tensor of ones, float32 by default.'
@overload
def ones(shape: Shape = ..., dtype: Type | None = None, *, size: Shape = ..., type: Type | None = None) -> Tensor: ...
@overload
def ones_like(input: Any, *, dtype: Type | None = None) -> Any: 'Ones in the shape, and by default the type, of a tensor, or of each item in nested tuples and lists.'
@overload
def ones_like(input: Any = ..., *, dtype: Type | None = None, input_x: Any = ...) -> Any: ...
@overload
def outer(input: TensorBase, vec2: TensorBase) -> Tensor: 'Each element of `input` times `vec2`.'
@overload
def outer(input: TensorBase = ..., vec2: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def permute(input: TensorBase, dims: Sequence[int]) -> Tensor: 'Put the axes in the order `dims`.'
@overload
def permute(input: TensorBase = ..., dims: Sequence[int] = ..., *, input_perm: Sequence[int] = ..., axis: Sequence[int] = ..., input_x: TensorBase = ...) -> Tensor: ...
@overload
def pow(input: Operand, exponent: Operand) -> Tensor: '`input ** exponent`.'
@overload
def pow(input: Operand = ..., exponent: Operand = ..., *, x: Operand = ..., y: Operand = ..., power: Operand = ...) -> Tensor: ...
@overload
def remainder(input: Operand, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
@overload
def remainder(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def reshape(input: TensorBase, shape: Shape) -> Tensor: 'The same elements in another shape. One length may be -1.'
@overload
def reshape(input: TensorBase = ..., shape: Shape = ..., *, input_x: TensorBase = ..., input_shape: Shape = ...) -> Tensor: ...
@overload
def round(input: TensorBase, *, decimals: int = 0) -> Tensor: 'Round each element to `decimals` places. A tie goes to the even neighbour.'
@overload
def round(input: TensorBase = ..., *, decimals: int = 0, x: TensorBase = ...) -> Tensor: ...
@overload
def sigmoid(input: TensorBase) -> Tensor: '`1 / (1 + exp(-input))`.'
@overload
def sigmoid(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def sin(input: TensorBase) -> Tensor: 'The sine of each element.'
@overload
def sin(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def sinh(input: TensorBase) -> Tensor: 'The hyperbolic sine.'
@overload
def sinh(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def sqrt(input: TensorBase) -> Tensor: 'The square root of each element.'
@overload
def sqrt(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def square(input: TensorBase) -> Tensor: '`input * input`.'
@overload
def square(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def swapaxes(input: TensorBase, axis0: int, axis1: int) -> Tensor: 'Exchange two axes.'
@overload
def swapaxes(input: TensorBase, axis0: int = ..., axis1: int = ..., *, dim0: int = ..., dim1: int = ...) -> Tensor: ...
@overload
def tan(input: TensorBase) -> Tensor: 'The tangent of each element.'
@overload
def tan(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def tanh(input: TensorBase) -> Tensor: 'The hyperbolic tangent.'
@overload
def tanh(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def tile(input: TensorBase, dims: Shape) -> Tensor: 'Repeat the whole tensor along each axis. `dims` lines up with the last axes.'
@overload
def tile(input: TensorBase = ..., dims: Shape = ..., *, multiples: Shape = ..., reps: Shape = ..., input_x: TensorBase = ...) -> Tensor: ...
@overload
def trunc(input: TensorBase) -> Tensor: 'Round each element toward zero.'
@overload
def trunc(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def unbind(input: TensorBase, axis: int = 0) -> tuple[Tensor, ...]: 'The slices along `axis`, without that axis.'
@overload
def unbind(input: TensorBase = ..., axis: int = 0, *, input_x: TensorBase = ..., dim: int = 0) -> tuple[Tensor, ...]: ...
@overload
def unique_consecutive(input: TensorBase, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None) -> Any: 'One value, or slice along `dim`, from each run of equal ones. Indices and counts follow on request.'
@overload
def unique_consecutive(input: TensorBase = ..., return_inverse: bool = False, return_counts: bool = False, dim: int | None = None, *, return_idx: bool = False, axis: int | None = None, x: TensorBase = ...) -> Any: ...
@overload
def unsqueeze(input: TensorBase, axis: int) -> Tensor: 'Insert an axis of length 1.'
@overload
def unsqueeze(input: TensorBase = ..., axis: int = ..., *, input_x: TensorBase = ..., dim: int = ...) -> Tensor: ...
@overload
def xlogy(input: Operand, other: Operand) -> Tensor: '`input * log(other)`, which is 0 wherever `input` is.'
@overload
def xlogy(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def zeros(size: Shape, dtype: Type | None = None) -> Tensor: 'A tensor of zeros, float32 by default.'
@overload
def zeros(size: Shape = ..., dtype: Type | None = None, *, shape: Shape = ...) -> Tensor: ...
from ms_compat.mint import *
