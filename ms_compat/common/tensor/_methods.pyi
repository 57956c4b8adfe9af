# Written by scripts/write_stubs.py.
# mypy: ignore-errors
import builtins
from collections.abc import Sequence
from typing import Any, overload
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes, Ints, Shape
from ms_compat._core.dtypes import Type
from ms_compat._core.promotion import Number, Operand
from ms_compat.common.tensor import Tensor
from ms_compat.common.tensor._elementwise.arithmetic import ArithmeticMethods
from ms_compat.common.tensor._elementwise.comparison import ComparisonMethods
from ms_compat.common.tensor._conversion import ConversionMethods
from ms_compat.common.tensor._creation import CreationMethods
from ms_compat.common.tensor._description import Description
from ms_compat.common.tensor._linalg.diagonals import DiagonalsMethods
from ms_compat.common.tensor._gradients import GradientMethods
from ms_compat.common.tensor._elementwise.in_place import InPlaceMethods
from ms_compat.common.tensor._indexing.indexing import IndexingMethods
from ms_compat.common.tensor._linalg.linalg import LinalgMethods
from ms_compat.common.tensor._nn import PatchesMethods
from ms_compat.common.tensor._random import RandomMethods
from ms_compat.common.tensor._reduction import ReductionMethods
from ms_compat.common.tensor._indexing.scattering import ScatteringMethods
from ms_compat.common.tensor._shape import ShapingMethods
from ms_compat.common.tensor._sorting import SortingMethods
from ms_compat.common.tensor._sparse import SparseMethods
from ms_compat.common.tensor._storage import StorageMethods
from ms_compat.common.tensor._elementwise.unary import UnaryMethods

class Methods(ArithmeticMethods, ComparisonMethods, ConversionMethods, CreationMethods, Description, DiagonalsMethods, GradientMethods, InPlaceMethods, IndexingMethods, LinalgMethods, PatchesMethods, RandomMethods, ReductionMethods, ScatteringMethods, ShapingMethods, SortingMethods, SparseMethods, StorageMethods, UnaryMethods):
    @overload
    def add(self, other: Operand, *, alpha: Number = 1) -> Tensor: '`input + alpha * other`.'
    @overload
    def add(self, other: Operand = ..., *, alpha: Number = 1, y: Operand = ...) -> Tensor: ...
    @overload
    def add_(self, other: Operand, *, alpha: Number = 1) -> Tensor: '`input + alpha * other`.'
    @overload
    def add_(self, other: Operand = ..., *, alpha: Number = 1, y: Operand = ...) -> Tensor: ...
    @overload
    def addcdiv(self, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor: '`input + value * tensor1 / tensor2`. `value` does not widen their type.'
    @overload
    def addcdiv(self, tensor1: TensorBase = ..., tensor2: TensorBase = ..., value: Operand = 1, *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
    @overload
    def addcmul(self, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor: '`input + value * tensor1 * tensor2`. `value` does not widen their type.'
    @overload
    def addcmul(self, tensor1: TensorBase = ..., tensor2: TensorBase = ..., value: Operand = 1, *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
    @overload
    def all(self, axis: Axes = None, keep_dims: builtins.bool = False) -> Tensor: 'Whether every element is nonzero.'
    @overload
    def all(self, axis: Axes = None, keep_dims: builtins.bool = False, *, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def amax(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = None) -> Tensor: 'The largest of `initial` and the elements where `where` holds. Ties share the gradient.'
    @overload
    def amax(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = None, keep_dims: builtins.bool = False) -> Tensor: ...
    @overload
    def amin(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = None) -> Tensor: 'The smallest of `initial` and the elements where `where` holds. Ties share the gradient.'
    @overload
    def amin(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = None, keep_dims: builtins.bool = False) -> Tensor: ...
    @overload
    def any(self, axis: Axes = None, keep_dims: builtins.bool = False) -> Tensor: 'Whether some element is nonzero.'
    @overload
    def any(self, axis: Axes = None, keep_dims: builtins.bool = False, *, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def approximate_equal(self, y: TensorBase, tolerance: builtins.float = 1e-05) -> Tensor: 'True where `abs(x - y) < tolerance`.'
    @overload
    def approximate_equal(self, y: TensorBase = ..., tolerance: builtins.float = 1e-05, *, other: TensorBase = ...) -> Tensor: ...
    @overload
    def arctan2(self, other: Operand) -> Tensor: 'The angle of the point whose height is `input` and whose distance to the right is `other`.'
    @overload
    def arctan2(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def argmax(self, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> Tensor: 'The index of the first largest value along `dim`, or in the flattened tensor.'
    @overload
    def argmax(self, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, axis: builtins.int | None = None, keepdims: builtins.bool = False) -> Tensor: ...
    @overload
    def argmin(self, axis: builtins.int | None = None, keepdims: builtins.bool = False) -> Tensor: 'The int32 index of the first smallest value along `axis`, or in the flattened tensor.'
    @overload
    def argmin(self, axis: builtins.int | None = None, keepdims: builtins.bool = False, *, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def argsort(self, axis: builtins.int = -1, descending: builtins.bool = False, stable: builtins.bool = False) -> Tensor: ...
    @overload
    def argsort(self, axis: builtins.int = -1, descending: builtins.bool = False, stable: builtins.bool = False, *, dim: builtins.int = -1) -> Tensor: ...
    @overload
    def atan2(self, other: Operand) -> Tensor: 'The angle of the point whose height is `input` and whose distance to the right is `other`.'
    @overload
    def atan2(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def bitwise_and(self, other: Operand) -> Tensor: '`input & other`.'
    @overload
    def bitwise_and(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def bitwise_or(self, other: Operand) -> Tensor: '`input | other`.'
    @overload
    def bitwise_or(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def bitwise_xor(self, other: Operand) -> Tensor: '`input ^ other`.'
    @overload
    def bitwise_xor(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def broadcast_to(self, shape: Shape, *lengths: builtins.int) -> Tensor: ...
    @overload
    def broadcast_to(self, shape: Shape = ..., *lengths: builtins.int, size: Shape = ...) -> Tensor: ...
    @overload
    def chunk(self, chunks: builtins.int, axis: builtins.int = 0) -> tuple[Tensor, ...]: 'Cut into at most `chunks` pieces of one length, the last perhaps shorter.'
    @overload
    def chunk(self, chunks: builtins.int, axis: builtins.int = 0, *, dim: builtins.int = 0) -> tuple[Tensor, ...]: ...
    def clamp_(self, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
    @overload
    def clip(self, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
    @overload
    def clip(self, xmin: Any, xmax: Any, dtype: Type | None = None) -> Tensor: ...
    @overload
    def cumsum(self, axis: builtins.int | None = None, dtype: Any = None) -> Tensor: 'Running sums along `axis`, or through the flattened tensor. Small integers give int32.'
    @overload
    def cumsum(self, axis: builtins.int | None = None, dtype: Any = None, *, dim: builtins.int | None = None) -> Tensor: ...
    @overload
    def diagonal(self, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor: 'A diagonal of the plane of `dim1` and `dim2`, as the last axis.'
    @overload
    def diagonal(self, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1, *, axis1: builtins.int = 0, axis2: builtins.int = 1) -> Tensor: ...
    @overload
    def div(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
    @overload
    def div(self, other: Operand = ..., *, rounding_mode: str | None = None, y: Operand = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def div_(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
    @overload
    def div_(self, other: Operand = ..., *, rounding_mode: str | None = None, y: Operand = ...) -> Tensor: ...
    @overload
    def divide(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
    @overload
    def divide(self, other: Operand = ..., *, rounding_mode: str | None = None, y: Operand = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def eq(self, other: Operand) -> Tensor: '`input == other`, element by element.'
    @overload
    def eq(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def equal(self, other: Operand) -> Tensor: '`input == other`, element by element.'
    @overload
    def equal(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    def erfinv_(self) -> Tensor: 'The inverse of `erf`.'
    def exp_(self) -> Tensor: 'e to the power of each element.'
    @overload
    def expand(self, shape: Shape, *lengths: builtins.int) -> Tensor: ...
    @overload
    def expand(self, shape: Shape = ..., *lengths: builtins.int, size: Shape = ...) -> Tensor: ...
    @overload
    def expand_as(self, other: TensorBase) -> Tensor: '`broadcast_to` the shape of `other`.'
    @overload
    def expand_as(self, other: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
    @overload
    def expand_dims(self, axis: builtins.int) -> Tensor: 'Insert an axis of length 1.'
    @overload
    def expand_dims(self, axis: builtins.int = ..., *, dim: builtins.int = ...) -> Tensor: ...
    @overload
    def fill_diagonal_(self, fill_value: Number, wrap: builtins.bool = False) -> TensorBase: ...
    @overload
    def fill_diagonal_(self, fill_value: Number, wrap: builtins.bool = False, *, warp: builtins.bool = False) -> TensorBase: ...
    @overload
    def flatten(self, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor: '`flatten(order="C", *, start_dim=0, end_dim=-1)`, or `flatten(start_dim=0, end_dim=-1)`.'
    @overload
    def flatten(self, order: str = 'C', *, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor: ...
    @overload
    def flip(self, dims: Sequence[builtins.int]) -> Tensor: 'Reverse the order along each of `dims`.'
    @overload
    def flip(self, dims: Sequence[builtins.int] = ..., *, axis: Sequence[builtins.int] = ...) -> Tensor: ...
    @overload
    def float_power(self, exponent: Operand) -> Tensor: '`input ** exponent`, in float64 or complex128.'
    @overload
    def float_power(self, exponent: Operand = ..., *, other: Operand = ...) -> Tensor: ...
    def floor_(self) -> Tensor: 'Round each element down.'
    @overload
    def floor_divide(self, other: Operand) -> Tensor: '`input // other`.'
    @overload
    def floor_divide(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def floor_divide_(self, other: Operand) -> Tensor: '`input // other`.'
    @overload
    def floor_divide_(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def gather(self, input_indices: TensorBase | builtins.int, axis: Any, batch_dims: builtins.int = 0) -> Tensor: '`ops.gather`, or in the form `gather(dim, index)`, `ops.gather_elements`.'
    @overload
    def gather(self, input_indices: TensorBase | builtins.int = ..., axis: Any = ..., batch_dims: builtins.int = 0, *, dim: TensorBase | builtins.int = ..., index: Any = ...) -> Tensor: ...
    @overload
    def ge(self, other: Operand) -> Tensor: '`input >= other`.'
    @overload
    def ge(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def ger(self, vec2: TensorBase) -> Tensor: 'The outer product of two vectors of one type.'
    @overload
    def ger(self, vec2: TensorBase = ..., *, x2: TensorBase = ..., x: TensorBase = ...) -> Tensor: ...
    @overload
    def greater(self, other: Operand) -> Tensor: '`input > other`.'
    @overload
    def greater(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def greater_equal(self, other: Operand) -> Tensor: '`input >= other`.'
    @overload
    def greater_equal(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def gt(self, other: Operand) -> Tensor: '`input > other`.'
    @overload
    def gt(self, other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
    @overload
    def index_add(self, dim: builtins.int, index: TensorBase, source: TensorBase, alpha: Number = 1) -> Tensor: '`(indices, y, axis)` is `ops.index_add`, and `(dim, index, source, *, alpha=1)` is `mint.index_add`.'
    @overload
    def index_add(self, indices: TensorBase, y: TensorBase, axis: builtins.int, use_lock: builtins.bool = True, check_index_bound: builtins.bool = True) -> Tensor: ...
    @overload
    def index_fill(self, axis: builtins.int | TensorBase, index: TensorBase, value: Operand) -> Tensor: 'A copy of `x`, with `value` in the slices at `index` along `axis`.'
    @overload
    def index_fill(self, axis: builtins.int | TensorBase = ..., index: TensorBase = ..., value: Operand = ..., *, dim: builtins.int | TensorBase = ...) -> Tensor: ...
    @overload
    def index_select(self, axis: builtins.int, index: TensorBase) -> Tensor: 'The slices along `axis` at a vector of positions.'
    @overload
    def index_select(self, axis: builtins.int = ..., index: TensorBase = ..., *, dim: builtins.int = ...) -> Tensor: ...
    @overload
    def isclose(self, other: TensorBase, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False) -> Tensor: 'True where `abs(input - other) <= atol + rtol * abs(other)`.'
    @overload
    def isclose(self, other: TensorBase = ..., rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08, equal_nan: builtins.bool = False, *, x2: TensorBase = ...) -> Tensor: ...
    @overload
    def le(self, other: Operand) -> Tensor: '`input <= other`.'
    @overload
    def le(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def less(self, other: Operand) -> Tensor: '`input < other`.'
    @overload
    def less(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def less_equal(self, other: Operand) -> Tensor: '`input <= other`.'
    @overload
    def less_equal(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    def log_(self) -> Tensor: 'The natural logarithm of each element.'
    @overload
    def logaddexp(self, other: TensorBase) -> Tensor: '`log(exp(input) + exp(other))`, without its overflow.'
    @overload
    def logaddexp(self, other: TensorBase = ..., *, x2: TensorBase = ...) -> Tensor: ...
    @overload
    def logaddexp2(self, other: TensorBase) -> Tensor: '`log2(2**input + 2**other)`, without its overflow.'
    @overload
    def logaddexp2(self, other: TensorBase = ..., *, x2: TensorBase = ...) -> Tensor: ...
    @overload
    def logical_and(self, other: Operand) -> Tensor: 'True where both are nonzero.'
    @overload
    def logical_and(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def logical_or(self, other: Operand) -> Tensor: 'True where either is nonzero.'
    @overload
    def logical_or(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def logsumexp(self, dim: Axes, keepdim: builtins.bool = False) -> Tensor: '`log(sum(exp(input)))`, without its overflow.'
    @overload
    def logsumexp(self, dim: Axes = ..., keepdim: builtins.bool = False, *, axis: Axes = ..., keep_dims: builtins.bool = False, keepdims: builtins.bool = False) -> Tensor: ...
    @overload
    def lt(self, other: Operand) -> Tensor: '`input < other`.'
    @overload
    def lt(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    def masked_fill_(self, mask: TensorBase, value: Operand) -> Tensor: '`input`, with `value` cast to its type where `mask` holds.'
    @overload
    def masked_scatter(self, mask: TensorBase, source: TensorBase) -> Tensor: 'A copy of `input`, with the leading elements of `source`, in order, where `mask` holds.'
    @overload
    def masked_scatter(self, mask: TensorBase, source: TensorBase = ..., *, tensor: TensorBase = ..., x: TensorBase = ...) -> Tensor: ...
    @overload
    def matmul(self, other: TensorBase) -> Tensor: "`input @ other`, with NumPy's rules for vectors and batches."
    @overload
    def matmul(self, other: TensorBase = ..., *, x2: TensorBase = ..., tensor2: TensorBase = ...) -> Tensor: ...
    @overload
    def max(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = True, return_indices: builtins.bool = False) -> Any: '`(axis, keepdims, *, initial, where, return_indices)` gives the values.\n\n`(dim, keepdim)` gives their indices too. With no keyword to tell the two apart, the release decides.'
    @overload
    def max(self, axis: Axes = None, keepdims: builtins.bool = False, initial: Any = ..., where: Any = ...) -> Any: ...
    @overload
    def max(self, dim: Axes = None, keepdim: builtins.bool = False) -> Any: ...
    @overload
    def maximum(self, other: Operand) -> Tensor: 'The larger of each pair. A tie shares the gradient.'
    @overload
    def maximum(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def mean(self, axis: Axes = None, keep_dims: builtins.bool = False, *, dtype: Type | None = None) -> Tensor: ...
    @overload
    def mean(self, axis: Axes = None, keep_dims: builtins.bool = False, *, dtype: Type | None = None, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def median(self, axis: builtins.int = -1, keepdims: builtins.bool = False) -> tuple[Tensor, Tensor]: 'The middle value along `axis`, or the lower of the two, and its int64 index. A NaN spoils it.'
    @overload
    def median(self, axis: builtins.int = -1, keepdims: builtins.bool = False, *, dim: builtins.int = -1, keepdim: builtins.bool = False) -> tuple[Tensor, Tensor]: ...
    @overload
    def median(self, global_median: builtins.bool = False, axis: builtins.int = 0, keep_dims: builtins.bool = False) -> tuple[Tensor, Tensor]: ...
    @overload
    def median(self, global_median: builtins.bool = False, axis: builtins.int = 0, keep_dims: builtins.bool = False, *, dim: builtins.int = 0, keepdim: Any = ...) -> tuple[Tensor, Tensor]: ...
    @overload
    def min(self, axis: Axes = None, keepdims: builtins.bool = False, *, initial: Number | None = None, where: Any = True, return_indices: builtins.bool = False) -> Any: '`(axis, keepdims, *, initial, where, return_indices)` gives the values.\n\n`(dim, keepdim)` gives their indices too. With no keyword to tell the two apart, the release decides.'
    @overload
    def min(self, axis: Axes = None, keepdims: builtins.bool = False, initial: Any = ..., where: Any = ...) -> Any: ...
    @overload
    def min(self, dim: Axes = None, keepdim: builtins.bool = False) -> Any: ...
    @overload
    def minimum(self, other: Operand) -> Tensor: 'The smaller of each pair. A tie shares the gradient.'
    @overload
    def minimum(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def mul(self, other: Operand) -> Tensor: '`input * other`.'
    @overload
    def mul(self, other: Operand = ..., *, y: Operand = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def mul_(self, other: Operand) -> Tensor: '`input * other`.'
    @overload
    def mul_(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def multinomial(self, num_samples: builtins.int, replacement: builtins.bool = True, seed: Any = None) -> Tensor: 'Positions along the last axis, drawn in proportion to the weights in `input`, in int32.\n\nWithout `replacement`, those of weight 0 follow when the others have run out.'
    @overload
    def multinomial(self, num_samples: builtins.int = ..., replacement: builtins.bool = True, seed: Any = None, *, num_sample: builtins.int = ...) -> Tensor: ...
    @overload
    def multiply(self, other: Operand) -> Tensor: '`input * other`.'
    @overload
    def multiply(self, other: Operand = ..., *, y: Operand = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def nansum(self, axis: Axes = None, keepdims: builtins.bool = False, dtype: Type | None = None) -> Tensor: ...
    @overload
    def nansum(self, axis: Axes = None, keepdims: builtins.bool = False, dtype: Type | None = None, *, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def narrow(self, dim: builtins.int, start: builtins.int, length: builtins.int) -> Tensor: '`narrow`, where `start` may count from the end and `length` may be 0.'
    @overload
    def narrow(self, dim: builtins.int = ..., start: builtins.int = ..., length: builtins.int = ..., *, axis: builtins.int = ...) -> Tensor: ...
    @overload
    def ne(self, other: Operand) -> Tensor: '`input != other`, element by element.'
    @overload
    def ne(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def norm(self, ord: builtins.float | str | None = None, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: Type | None = None) -> Tensor: 'The norm of vectors along one axis, or of matrices along two. With no `ord`, the root of the sum of squares.'
    @overload
    def norm(self, axis: Ints, p: builtins.int = 2, keep_dims: builtins.bool = False, epsilon: builtins.float = 1e-12) -> Tensor: ...
    @overload
    def not_equal(self, other: Operand) -> Tensor: '`input != other`, element by element.'
    @overload
    def not_equal(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def ormqr(self, tau: TensorBase, other: TensorBase, left: builtins.bool = True, transpose: builtins.bool = False) -> Tensor: 'The product of Q, given by the results of `geqrf`, and `other`.'
    @overload
    def ormqr(self, tau: TensorBase = ..., other: TensorBase = ..., left: builtins.bool = True, transpose: builtins.bool = False, *, input2: TensorBase = ..., input3: TensorBase = ...) -> Tensor: ...
    @overload
    def outer(self, vec2: TensorBase) -> Tensor: 'Each element of `input` times `vec2`.'
    @overload
    def outer(self, vec2: TensorBase = ..., *, x2: TensorBase = ...) -> Tensor: ...
    @overload
    def pow(self, exponent: Operand) -> Tensor: '`input ** exponent`.'
    @overload
    def pow(self, exponent: Operand = ..., *, y: Operand = ..., power: Operand = ...) -> Tensor: ...
    @overload
    def prod(self, axis: Axes = None, keep_dims: builtins.bool = False, dtype: Type | None = None) -> Tensor: 'The product, of elements cast to `dtype` first if it is given.'
    @overload
    def prod(self, axis: Axes = None, keep_dims: builtins.bool = False, dtype: Type | None = None, *, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def remainder(self, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
    @overload
    def remainder(self, other: Operand = ..., *, y: Operand = ..., divisor: Operand = ...) -> Tensor: ...
    @overload
    def remainder_(self, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
    @overload
    def remainder_(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
    @overload
    def renorm(self, p: builtins.int, axis: builtins.int, maxnorm: builtins.float) -> Tensor: 'Scale down each slice along `axis` whose `p`-norm exceeds `maxnorm`.'
    @overload
    def renorm(self, p: builtins.int, axis: builtins.int = ..., maxnorm: builtins.float = ..., *, dim: builtins.int = ...) -> Tensor: ...
    @overload
    def repeat(self, *counts: Any, repeats: Any = None) -> Tensor: '`repeat(*repeats)`, which tiles, or `repeat(repeats, axis=None)`, which repeats each element.\n\nThe release decides, unless `axis` is given by name.'
    @overload
    def repeat(self, repeats: Shape, axis: builtins.int | None = None) -> Tensor: ...
    @overload
    def reverse(self, dims: Sequence[builtins.int]) -> Tensor: 'Reverse the order along each of `dims`.'
    @overload
    def reverse(self, dims: Sequence[builtins.int] = ..., *, axis: Sequence[builtins.int] = ...) -> Tensor: ...
    @overload
    def scatter(self, axis: builtins.int, index: TensorBase, src: Operand) -> Tensor: 'A copy of `input`, with each element of `src` written where `index` replaces its position along `axis`.'
    @overload
    def scatter(self, axis: builtins.int = ..., index: TensorBase = ..., src: Operand = ..., *, dim: builtins.int = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def scatter_(self, dim: builtins.int, index: TensorBase, src: Operand, *, reduce: str | None = None) -> Tensor: ...
    @overload
    def scatter_(self, dim: builtins.int, index: TensorBase, src: Operand = ..., *, reduce: str | None = None, value: Operand = ...) -> Tensor: ...
    @overload
    def scatter_add(self, indices: TensorBase, updates: TensorBase) -> Tensor: '`(indices, updates)` is `ops.tensor_scatter_add`, and `(dim, index, src)` is `mint.scatter_add`.'
    @overload
    def scatter_add(self, dim: builtins.int, index: TensorBase, src: Operand, reduce: str | None) -> Tensor: ...
    @overload
    def select(self, condition: TensorBase | builtins.int, y: Operand) -> Tensor: '`where`, or in the form `select(dim, index)`, one slice along `dim`.'
    @overload
    def select(self, condition: TensorBase | builtins.int = ..., y: Operand = ..., *, dim: TensorBase | builtins.int = ..., index: Operand = ...) -> Tensor: ...
    def sigmoid_(self) -> Tensor: '`1 / (1 + exp(-input))`.'
    def sign_(self) -> Tensor: '-1, 0 or 1 for each element. A complex one is scaled to magnitude 1.'
    @overload
    def sort(self, axis: builtins.int = -1, descending: builtins.bool = False, stable: builtins.bool = False) -> tuple[Tensor, Tensor]: '`ops.sort`, which is always stable.'
    @overload
    def sort(self, axis: builtins.int = -1, descending: builtins.bool = False, stable: builtins.bool = False, *, dim: builtins.int = -1) -> tuple[Tensor, Tensor]: ...
    @overload
    def split(self, split_size_or_sections: Ints, axis: builtins.int = 0) -> tuple[Tensor, ...]: 'Cut into pieces of one length, the last perhaps shorter, or of the listed lengths.'
    @overload
    def split(self, split_size_or_sections: Ints = ..., axis: builtins.int = 0, *, split_size: Ints = ..., dim: builtins.int = 0) -> tuple[Tensor, ...]: ...
    @overload
    def split(self, axis: builtins.int = 0, output_num: builtins.int = 1) -> tuple[Tensor, ...]: ...
    @overload
    def split(self, axis: builtins.int = 0, output_num: builtins.int = 1, *, split_size: Any = ..., dim: builtins.int = 0) -> tuple[Tensor, ...]: ...
    @overload
    def squeeze(self, axis: Axes = None) -> Tensor: ...
    @overload
    def squeeze(self, axis: Axes = None, *, dim: Axes = None) -> Tensor: ...
    @overload
    def std(self, axis: Axes = None, ddof: builtins.int = 0, keepdims: builtins.bool = False) -> Tensor: 'The standard deviation, with divisor N - `ddof`.'
    @overload
    def std(self, axis: Axes = None, ddof: builtins.int = 0, keepdims: builtins.bool = False, *, dim: Axes = None, keepdim: builtins.bool = False, correction: builtins.int = 0) -> Tensor: ...
    @overload
    def sub(self, other: Operand, *, alpha: Number = 1) -> Tensor: '`input - alpha * other`.'
    @overload
    def sub(self, other: Operand = ..., *, alpha: Number = 1, y: Operand = ...) -> Tensor: ...
    def sub_(self, other: Operand, *, alpha: Number = 1) -> Tensor: '`input - alpha * other`.'
    @overload
    def subtract(self, other: Operand, *, alpha: Number = 1) -> Tensor: '`input - alpha * other`.'
    @overload
    def subtract(self, other: Operand = ..., *, alpha: Number = 1, y: Operand = ...) -> Tensor: ...
    @overload
    def sum(self, axis: Axes = None, dtype: Any = None, keepdims: builtins.bool = False, initial: Number | None = None) -> Tensor: '`(axis, dtype, keepdims, initial)`, or with a bool in second place, `(dim, keepdim, *, dtype)`.'
    @overload
    def sum(self, axis: Axes = None, dtype: Any = None, keepdims: builtins.bool = False, initial: Number | None = None, *, dim: Axes = None, keepdim: builtins.bool = False) -> Tensor: ...
    @overload
    def sum(self, dim: Axes = None, keepdim: builtins.bool = False, *, dtype: Type | None = None) -> Tensor: ...
    @overload
    def swapaxes(self, axis0: builtins.int, axis1: builtins.int) -> Tensor: 'Exchange two axes.'
    @overload
    def swapaxes(self, axis0: builtins.int = ..., axis1: builtins.int = ..., *, dim0: builtins.int = ..., dim1: builtins.int = ...) -> Tensor: ...
    @overload
    def swapaxes(self, axis1: builtins.int, axis2: builtins.int) -> Tensor: ...
    @overload
    def swapaxes(self, axis1: builtins.int = ..., axis2: builtins.int = ..., *, dim0: Any = ..., dim1: builtins.int = ...) -> Tensor: ...
    @overload
    def swapdims(self, axis0: builtins.int, axis1: builtins.int) -> Tensor: 'Exchange two axes.'
    @overload
    def swapdims(self, axis0: builtins.int = ..., axis1: builtins.int = ..., *, dim0: builtins.int = ..., dim1: builtins.int = ...) -> Tensor: ...
    @overload
    def take(self, indices: TensorBase, axis: builtins.int | None = None, mode: str = 'clip') -> Tensor: 'NumPy\'s `take`, except that a negative position counts from the end even under "clip".'
    @overload
    def take(self, indices: TensorBase = ..., axis: builtins.int | None = None, mode: str = 'clip', *, index: TensorBase = ...) -> Tensor: ...
    def tanh_(self) -> Tensor: 'The hyperbolic tangent.'
    @overload
    def tile(self, dims: Shape, *counts: builtins.int) -> Tensor: ...
    @overload
    def tile(self, dims: Shape = ..., *counts: builtins.int, multiples: Shape = ..., reps: Shape = ...) -> Tensor: ...
    @overload
    def to(self, *args: Any, **kwargs: Any) -> Tensor: 'Cast to a `dtype`, or to the type and the device of another tensor. A `device` may come first.'
    @overload
    def to(self, *args: Any, other: Any = ..., **kwargs: Any) -> Tensor: ...
    @overload
    def true_divide(self, other: Operand, *, rounding_mode: str | None = None) -> Tensor: '`input / other`, rounded toward zero for "trunc" and down for "floor".'
    @overload
    def true_divide(self, other: Operand = ..., *, rounding_mode: str | None = None, y: Operand = ..., value: Operand = ...) -> Tensor: ...
    @overload
    def unbind(self, axis: builtins.int = 0) -> tuple[Tensor, ...]: 'The slices along `axis`, without that axis.'
    @overload
    def unbind(self, axis: builtins.int = 0, *, dim: builtins.int = 0) -> tuple[Tensor, ...]: ...
    @overload
    def unique_consecutive(self, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None) -> Any: 'One value, or slice along `dim`, from each run of equal ones. Indices and counts follow on request.'
    @overload
    def unique_consecutive(self, return_inverse: builtins.bool = False, return_counts: builtins.bool = False, dim: builtins.int | None = None, *, return_idx: builtins.bool = False, axis: builtins.int | None = None) -> Any: ...
    @overload
    def unsqueeze(self, axis: builtins.int) -> Tensor: 'Insert an axis of length 1.'
    @overload
    def unsqueeze(self, axis: builtins.int = ..., *, dim: builtins.int = ...) -> Tensor: ...
    @overload
    def xlogy(self, other: Operand) -> Tensor: '`input * log(other)`, which is 0 wherever `input` is.'
    @overload
    def xlogy(self, other: Operand = ..., *, y: Operand = ...) -> Tensor: ...
