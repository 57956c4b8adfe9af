# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from collections.abc import Callable, Sequence
from typing import Any, overload
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes, Ints, Shape as Shape
from ms_compat._core.dtypes import Type
from ms_compat._core.promotion import Number, Operand
from ms_compat.common.tensor import Tensor as Tensor
from . import P as P
from . import auto_generate as auto_generate
from . import communication as communication
from . import composite as composite
from . import function as function
from . import functional as functional
from . import functional_overload as functional_overload
from . import linalg_ops as linalg_ops
from . import operations as operations
from . import primitive as primitive
from ms_compat.ops.function.attention_parts import linear as linear
from ms_compat.parallel.shard import shard as shard
from mindspore.mint import abs as abs
@overload
def absolute(input: TensorBase) -> Tensor: 'The magnitude of each element, in its own type even if that is complex.'
@overload
def absolute(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import acos as acos
from mindspore.mint import acosh as acosh
@overload
def adaptive_avg_pool1d(input: TensorBase, output_size: int) -> Tensor: 'The mean of each of `output_size` equal parts of a sequence.'
@overload
def adaptive_avg_pool1d(input: TensorBase = ..., output_size: int = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def adaptive_avg_pool2d(input: TensorBase, output_size: Any) -> Tensor: 'Average images down to `output_size`.'
@overload
def adaptive_avg_pool2d(input: TensorBase = ..., output_size: Any = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def adaptive_avg_pool3d(input: TensorBase, output_size: Any) -> Tensor: 'Average volumes down to `output_size`.'
@overload
def adaptive_avg_pool3d(input: TensorBase = ..., output_size: Any = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def adaptive_max_pool1d(input: TensorBase, output_size: int) -> Tensor: 'The largest value in each of `output_size` equal parts of a sequence.'
@overload
def adaptive_max_pool1d(input: TensorBase = ..., output_size: int = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def adaptive_max_pool2d(input: TensorBase, output_size: Any, return_indices: bool = False) -> Any: 'Take maxima of images down to `output_size`.'
@overload
def adaptive_max_pool2d(input: TensorBase = ..., output_size: Any = ..., return_indices: bool = False, *, input_x: TensorBase = ...) -> Any: ...
@overload
def adaptive_max_pool3d(input: TensorBase, output_size: Any, return_indices: bool = False) -> Any: 'Take maxima of volumes down to `output_size`. The indices are int32.'
@overload
def adaptive_max_pool3d(input: TensorBase = ..., output_size: Any = ..., return_indices: bool = False, *, x: TensorBase = ...) -> Any: ...
@overload
def add(input: Operand, other: Operand) -> Tensor: '`input + other`.'
@overload
def add(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import addcdiv as addcdiv
from mindspore.mint import addcmul as addcmul
from mindspore.mint import addmv as addmv
@overload
def affine_grid(theta: TensorBase, size: Any, align_corners: bool = False) -> Tensor: 'The grid for `grid_sample` that applies the matrices `theta` to an image of shape `size`.'
@overload
def affine_grid(theta: TensorBase, size: Any = ..., align_corners: bool = False, *, output_size: Any = ...) -> Tensor: ...
@overload
def all(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor: 'Whether every element is nonzero.'
@overload
def all(input: TensorBase = ..., axis: Axes = None, keep_dims: bool = False, *, x: TensorBase = ...) -> Tensor: ...
@overload
def amax(input: TensorBase, axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None) -> Tensor: 'The largest of `initial` and the elements where `where` holds. Ties share the gradient.'
@overload
def amax(input: TensorBase = ..., axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None, x: TensorBase = ..., keep_dims: bool = False) -> Tensor: ...
@overload
def amin(input: TensorBase, axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None) -> Tensor: 'The smallest of `initial` and the elements where `where` holds. Ties share the gradient.'
@overload
def amin(input: TensorBase = ..., axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None, x: TensorBase = ..., keep_dims: bool = False) -> Tensor: ...
@overload
def any(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor: 'Whether some element is nonzero.'
@overload
def any(input: TensorBase = ..., axis: Axes = None, keep_dims: bool = False, *, x: TensorBase = ...) -> Tensor: ...
@overload
def arange(start: Operand = 0, end: Operand | None = None, step: Operand = 1, *, dtype: Type | None = None) -> Tensor: "Values from `start` up to `end`. They are computed in the widest of the arguments' types, and then cast."
@overload
def arange(start: float = 0, stop: float | None = None, step: float = 1, rtype: Type | None = None) -> Tensor: ...
from mindspore.mint import arccos as arccos
from mindspore.mint import arccosh as arccosh
from mindspore.mint import arcsin as arcsin
from mindspore.mint import arcsinh as arcsinh
from mindspore.mint import arctan as arctan
from mindspore.mint import arctan2 as arctan2
from mindspore.mint import arctanh as arctanh
@overload
def argmax(input: TensorBase, dim: int | None = None, keepdim: bool = False) -> Tensor: 'The index of the first largest value along `dim`, or in the flattened tensor.'
@overload
def argmax(input: TensorBase, dim: int | None = None, keepdim: bool = False, *, axis: int | None = None, keepdims: bool = False) -> Tensor: ...
@overload
def argmax(x: TensorBase, axis: int = -1, output_type: Type = ...) -> Tensor: ...
@overload
def argmax(x: TensorBase, axis: int = -1, output_type: Type = ..., *, keepdims: Any = ...) -> Tensor: ...
@overload
def argmin(input: TensorBase, axis: int | None = None, keepdims: bool = False) -> Tensor: 'The int32 index of the first smallest value along `axis`, or in the flattened tensor.'
@overload
def argmin(input: TensorBase, axis: int | None = None, keepdims: bool = False, *, dim: int | None = None, keepdim: bool = False) -> Tensor: ...
@overload
def argmin(x: TensorBase, axis: int = -1) -> Tensor: ...
@overload
def argmin(x: TensorBase, axis: int = -1, *, dim: int = -1, keepdim: Any = ...) -> Tensor: ...
from mindspore.mint import asin as asin
from mindspore.mint import asinh as asinh
from mindspore.mint import atan as atan
from mindspore.mint import atan2 as atan2
from mindspore.mint import atanh as atanh
@overload
def avg_pool2d(input_x: TensorBase, kernel_size: Ints = 1, stride: Ints = 1, padding: Ints = 0, ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: int = 0) -> Tensor: 'The mean of each window of an image. The stride defaults to 1.'
@overload
def avg_pool2d(x: TensorBase, kernel_size: Ints = 1, strides: Ints = 1, pad_mode: str = 'valid', data_format: str = 'NCHW') -> Tensor: ...
from mindspore.mint import baddbmm as baddbmm
@overload
def bernoulli(input: TensorBase, p: Operand = 0.5, seed: int | None = None) -> Tensor: '1 with probability `p` and otherwise 0, in the shape and type of `input`. A seed, unless -1, fixes it.'
@overload
def bernoulli(input: TensorBase = ..., p: Operand = 0.5, seed: int | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def binary_cross_entropy_with_logits(input: TensorBase, target: TensorBase, weight: TensorBase | None = None, pos_weight: TensorBase | None = None, reduction: str = 'mean') -> Tensor: 'The cross entropy of `sigmoid(input)`. `pos_weight` scales only the term of the positive outcome.'
@overload
def binary_cross_entropy_with_logits(input: TensorBase = ..., target: TensorBase = ..., weight: TensorBase | None = None, pos_weight: TensorBase | None = None, reduction: str = 'mean', *, logits: TensorBase = ..., label: TensorBase = ...) -> Tensor: ...
from mindspore.mint import bitwise_and as bitwise_and
from mindspore.mint import bitwise_or as bitwise_or
from mindspore.mint import bitwise_xor as bitwise_xor
from mindspore.mint import bmm as bmm
@overload
def broadcast_to(input: TensorBase, shape: Shape) -> Tensor: 'Stretch `input` to `shape`, in which -1 keeps a length.'
@overload
def broadcast_to(input: TensorBase = ..., shape: Shape = ..., *, input_x: TensorBase = ..., size: Shape = ..., x: TensorBase = ...) -> Tensor: ...
@overload
def cast(input: Operand, dtype: Type) -> Tensor: 'A tensor or a number, in type `dtype`.'
@overload
def cast(input: Operand = ..., dtype: Type = ..., *, input_x: Operand = ...) -> Tensor: ...
@overload
def cat(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor: 'Join tensors along an axis that they have.'
@overload
def cat(tensors: Sequence[TensorBase] = ..., axis: int = 0, *, input_x: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def cdist(x1: TensorBase, x2: TensorBase, p: float = 2.0) -> Tensor: 'The distance from each row of `x1` to each row of `x2`.'
@overload
def cdist(x1: TensorBase = ..., x2: TensorBase = ..., p: float = 2.0, *, x: TensorBase = ..., y: TensorBase = ...) -> Tensor: ...
from mindspore.mint import ceil as ceil
from mindspore.mint import clamp as clamp
@overload
def clamp_(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
@overload
def clamp_(input: TensorBase = ..., min: Operand | None = None, max: Operand | None = None, *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import clip as clip
@overload
def combinations(input: TensorBase, r: int = 2, with_replacement: bool = False) -> Tensor: 'A row for each way to choose `r` elements of a vector.'
@overload
def combinations(input: TensorBase = ..., r: int = 2, with_replacement: bool = False, *, x: TensorBase = ...) -> Tensor: ...
@overload
def concat(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor: 'Join tensors along an axis that they have.'
@overload
def concat(tensors: Sequence[TensorBase] = ..., axis: int = 0, *, input_x: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def conv2d(input: TensorBase, weight: TensorBase, bias: TensorBase | None = None, stride: Ints = 1, pad_mode: str = 'valid', padding: Ints = 0, dilation: Ints = 1, groups: int = 1) -> Tensor: 'Slide `weight`, of shape (out, in / groups, height, width), over a batch of images.'
@overload
def conv2d(inputs: TensorBase, weight: TensorBase, pad_mode: str = 'valid', padding: Ints = 0, stride: Ints = 1, dilation: Ints = 1, group: int = 1) -> Tensor: ...
from mindspore.mint import cos as cos
from mindspore.mint import cosh as cosh
@overload
def cross_entropy(input: TensorBase, target: TensorBase, weight: TensorBase | None = None, ignore_index: int = -100, reduction: str = 'mean', label_smoothing: float = 0.0) -> Tensor: 'The cross entropy of scores along axis 1 with a target of class indices or of probabilities.'
@overload
def cross_entropy(input: TensorBase = ..., target: TensorBase = ..., weight: TensorBase | None = None, ignore_index: int = -100, reduction: str = 'mean', label_smoothing: float = 0.0, *, inputs: TensorBase = ..., ingore_index: int = -100) -> Tensor: ...
@overload
def cummax(input: TensorBase, axis: int) -> tuple[Tensor, Tensor]: 'The running maximum, and the last int64 index at which it stands.'
@overload
def cummax(input: TensorBase = ..., axis: int = ..., *, x: TensorBase = ...) -> tuple[Tensor, Tensor]: ...
@overload
def cummin(input: TensorBase, axis: int) -> tuple[Tensor, Tensor]: 'The running minimum, and the last int32 index at which it stands.'
@overload
def cummin(input: TensorBase = ..., axis: int = ..., *, x: TensorBase = ...) -> tuple[Tensor, Tensor]: ...
@overload
def cumsum(input: TensorBase, axis: int, dtype: Type | None = None) -> Tensor: "Running sums along `axis`, in the input's type by default."
@overload
def cumsum(input: TensorBase = ..., axis: int = ..., dtype: Type | None = None, *, x: TensorBase = ..., dim: int = ...) -> Tensor: ...
@overload
def det(input: TensorBase) -> Tensor: 'The determinant.'
@overload
def det(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def diag(input: TensorBase) -> Tensor: 'Put `input` on the diagonal of a tensor with its shape twice over. Unlike in torch, a matrix gives four axes.'
@overload
def diag(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import div as div
from mindspore.mint import divide as divide
@overload
def dot(input: TensorBase, other: TensorBase) -> Tensor: 'Sum products over the last axis of `input` and the second last of `other`.'
@overload
def dot(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def dropout(input: TensorBase, p: float = 0.5, training: bool = True, seed: int | None = None) -> Tensor: 'Zero each element with probability `p`, and scale the rest by `1 / (1 - p)`.'
@overload
def dropout(x: TensorBase, p: float = 0.5, seed0: int = 0, seed1: int = 0) -> tuple[Tensor, Tensor]: ...
@overload
def dropout2d(input: TensorBase, p: float = 0.5, training: bool = True) -> Tensor: 'Zero each channel of each image with probability `p`, and scale the rest.'
@overload
def dropout2d(x: TensorBase, p: float = 0.5) -> tuple[Tensor, Tensor]: ...
@overload
def dropout3d(input: TensorBase, p: float = 0.5, training: bool = True) -> Tensor: 'Zero each channel of each volume with probability `p`, and scale the rest.'
@overload
def dropout3d(x: TensorBase, p: float = 0.5) -> tuple[Tensor, Tensor]: ...
from mindspore.mint import dstack as dstack
@overload
def elu(input: TensorBase, alpha: float = 1.0) -> Tensor: '`input`, or `alpha * (exp(input) - 1)` where it is negative.'
@overload
def elu(input: TensorBase = ..., alpha: float = 1.0, *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import eq as eq
@overload
def equal(input: Operand, other: Operand) -> Tensor: '`input == other`, element by element.'
@overload
def equal(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import erf as erf
from mindspore.mint import erfc as erfc
from mindspore.mint import exp as exp
from mindspore.mint import exp2 as exp2
@overload
def expand(input: TensorBase, shape: Shape) -> Tensor: 'Stretch `input` to `shape`, in which -1 keeps a length.'
@overload
def expand(input: TensorBase = ..., shape: Shape = ..., *, input_x: TensorBase = ..., size: Shape = ..., x: TensorBase = ...) -> Tensor: ...
@overload
def expand_dims(input: TensorBase, axis: int) -> Tensor: 'Insert an axis of length 1.'
@overload
def expand_dims(input: TensorBase = ..., axis: int = ..., *, input_x: TensorBase = ..., dim: int = ...) -> Tensor: ...
from mindspore.mint import expm1 as expm1
from mindspore.mint import eye as eye
@overload
def flatten(input: TensorBase, order: str = 'C', *, start_dim: int = 1, end_dim: int = -1) -> Tensor: 'Merge the axes from `start_dim` to `end_dim`. Order "F" reverses all axes first.\n\nMerging all axes but the first gives a copy, and any other choice a view.'
@overload
def flatten(input: TensorBase = ..., order: str = 'C', *, start_dim: int = 1, end_dim: int = -1, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import flip as flip
from mindspore.mint import floor as floor
@overload
def floor_div(input: Operand, other: Operand) -> Tensor: '`input // other`.'
@overload
def floor_div(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import floor_divide as floor_divide
@overload
def floor_mod(input: Operand, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
@overload
def floor_mod(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def floordiv(input: Operand, other: Operand) -> Tensor: '`input // other`.'
@overload
def floordiv(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def floormod(input: Operand, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
@overload
def floormod(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import frac as frac
@overload
def gather_d(input: TensorBase, dim: int, index: TensorBase) -> Tensor: 'One element for each entry of `index`, which replaces its position along `dim`.'
@overload
def gather_d(input: TensorBase = ..., dim: int = ..., index: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def gather_elements(input: TensorBase, dim: int, index: TensorBase) -> Tensor: 'One element for each entry of `index`, which replaces its position along `dim`.'
@overload
def gather_elements(input: TensorBase = ..., dim: int = ..., index: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def gather_ext(input: TensorBase, dim: int, index: TensorBase) -> Tensor: 'One element for each entry of `index`, which replaces its position along `dim`.'
@overload
def gather_ext(input: TensorBase = ..., dim: int = ..., index: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import ge as ge
@overload
def gelu(input: TensorBase, approximate: str = 'none') -> Tensor: '`input` times the normal distribution function of it, exact or in its "tanh" form.'
@overload
def gelu(input: TensorBase = ..., approximate: str = 'none', *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def ger(input: TensorBase, vec2: TensorBase) -> Tensor: 'The outer product of two vectors of one type.'
@overload
def ger(input: TensorBase = ..., vec2: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
@overload
def glu_ext(x: TensorBase, axis: int = -1) -> Tensor: 'The first half of `x` along `axis`, times the `sigmoid` of the second.'
@overload
def glu_ext(x: TensorBase = ..., axis: int = -1, *, input: TensorBase = ..., dim: int = -1) -> Tensor: ...
from mindspore.mint import greater as greater
from mindspore.mint import greater_equal as greater_equal
@overload
def grid_sample(input: TensorBase, grid: TensorBase, mode: str = 'bilinear', padding_mode: str = 'zeros', align_corners: bool | None = None) -> Tensor: 'Read `input` at the (x, y) or (x, y, z) places in `grid`, which run from -1 to 1.'
@overload
def grid_sample(input: TensorBase = ..., grid: TensorBase = ..., mode: str = 'bilinear', padding_mode: str = 'zeros', align_corners: bool | None = None, *, input_x: TensorBase = ..., interpolation_mode: str = 'bilinear') -> Tensor: ...
from mindspore.mint import gt as gt
@overload
def hardshrink(input: TensorBase, lambd: float = 0.5) -> Tensor: '`input`, or 0 where it is within `lambd` of that.'
@overload
def hardshrink(input: TensorBase = ..., lambd: float = 0.5, *, x: TensorBase = ...) -> Tensor: ...
@overload
def hardswish(input: TensorBase) -> Tensor: '`input * hardsigmoid(input)`.'
@overload
def hardswish(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def i0(x: TensorBase) -> Tensor: 'The modified function of the first kind, of order 0.'
@overload
def i0(x: TensorBase = ..., *, input: TensorBase = ...) -> Tensor: ...
@overload
def index_fill(x: TensorBase, axis: int | TensorBase, index: TensorBase, value: Operand) -> Tensor: 'A copy of `x`, with `value` in the slices at `index` along `axis`.'
@overload
def index_fill(x: TensorBase, axis: int | TensorBase = ..., index: TensorBase = ..., value: Operand = ..., *, dim: int | TensorBase = ...) -> Tensor: ...
@overload
def inplace_sigmoid(input: TensorBase) -> Tensor: '`1 / (1 + exp(-input))`.'
@overload
def inplace_sigmoid(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def interpolate(input: TensorBase, size: Ints | None = None, scale_factor: Any = None, mode: str = 'nearest', align_corners: bool | None = None, recompute_scale_factor: bool | None = None) -> Tensor: 'Resize the axes after the first two. Only volumes and mode "area" take a bare `scale_factor`.'
@overload
def interpolate(x: TensorBase, roi: object = None, scales: Sequence[float] | None = None, sizes: Sequence[int] | None = None, coordinate_transformation_mode: str = 'align_corners', mode: str = 'linear') -> Tensor: ...
@overload
def invert(input: TensorBase) -> Tensor: 'Flip every bit.'
@overload
def invert(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import isclose as isclose
from mindspore.mint import isfinite as isfinite
from mindspore.mint import isnan as isnan
@overload
def isnan_ext(input: TensorBase) -> Tensor: 'True where `input` is NaN.'
@overload
def isnan_ext(input: TensorBase = ..., *, x: TensorBase = ..., tensor: TensorBase = ...) -> Tensor: ...
@overload
def isreal(input: TensorBase) -> Tensor: 'True where the imaginary part is 0.'
@overload
def isreal(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def kron(input: TensorBase, other: TensorBase) -> Tensor: 'The Kronecker product.'
@overload
def kron(input: TensorBase = ..., other: TensorBase = ..., *, x: TensorBase = ..., y: TensorBase = ...) -> Tensor: ...
from mindspore.mint import le as le
from mindspore.mint import lerp as lerp
from mindspore.mint import less as less
from mindspore.mint import less_equal as less_equal
@overload
def linspace(start: Operand, end: Operand, steps: int) -> Tensor: '`steps` evenly spaced values from `start` to `end`, which get no gradient, in their type or in float32.'
@overload
def linspace(start: Operand, end: Operand = ..., steps: int = ..., *, stop: Operand = ..., num: int = ...) -> Tensor: ...
from mindspore.mint import log as log
from mindspore.mint import log10 as log10
from mindspore.mint import log1p as log1p
from mindspore.mint import log2 as log2
@overload
def log_matrix_determinant(input: TensorBase) -> tuple[Tensor, ...]: 'The sign of the determinant, and the logarithm of its size.'
@overload
def log_matrix_determinant(input: TensorBase = ..., *, x: TensorBase = ...) -> tuple[Tensor, ...]: ...
from mindspore.mint import logaddexp as logaddexp
from mindspore.mint import logaddexp2 as logaddexp2
from mindspore.mint import logical_and as logical_and
from mindspore.mint import logical_not as logical_not
from mindspore.mint import logical_or as logical_or
@overload
def logit(input: TensorBase, eps: float | None = None) -> Tensor: 'The inverse of `sigmoid`. An `eps` that is not negative first keeps `input` that far from 0 and 1.'
@overload
def logit(input: TensorBase = ..., eps: float | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def logsigmoid(input: TensorBase) -> Tensor: '`log(sigmoid(input))`, without its underflow.'
@overload
def logsigmoid(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import logsumexp as logsumexp
from mindspore.mint import lt as lt
@overload
def masked_fill(input: TensorBase, mask: TensorBase, value: Operand) -> Tensor: '`input`, with `value` cast to its type where `mask` holds.'
@overload
def masked_fill(input: TensorBase = ..., mask: TensorBase = ..., value: Operand = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import masked_select as masked_select
from mindspore.mint import matmul as matmul
@overload
def matrix_determinant(input: TensorBase) -> Tensor: 'The determinant.'
@overload
def matrix_determinant(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def max(input: TensorBase, axis: int | None = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None) -> tuple[Tensor, Tensor]: 'The largest values along `axis` and their first indices. With no axis, a scalar and 0.'
@overload
def max(x: TensorBase, axis: int = 0, keep_dims: bool = False) -> tuple[Tensor, Tensor]: ...
@overload
def max_pool2d(x: TensorBase, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1, return_indices: bool = False, ceil_mode: bool = False) -> Any: 'The largest value in each window. The stride defaults to the kernel size.'
@overload
def max_pool2d(x: TensorBase = ..., kernel_size: Ints = ..., stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1, return_indices: bool = False, ceil_mode: bool = False, *, input: TensorBase = ...) -> Any: ...
@overload
def max_unpool1d(x: TensorBase, indices: TensorBase, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None) -> Tensor: 'Sequences of zeros, with each value at its index.'
@overload
def max_unpool1d(x: TensorBase = ..., indices: TensorBase = ..., kernel_size: Ints = ..., stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None, *, input: TensorBase = ...) -> Tensor: ...
@overload
def max_unpool2d(x: TensorBase, indices: TensorBase, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None) -> Tensor: 'Images of zeros, with each value at its index.'
@overload
def max_unpool2d(x: TensorBase = ..., indices: TensorBase = ..., kernel_size: Ints = ..., stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None, *, input: TensorBase = ...) -> Tensor: ...
@overload
def max_unpool3d(x: TensorBase, indices: TensorBase, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None) -> Tensor: 'Volumes of zeros, with each value at its index.'
@overload
def max_unpool3d(x: TensorBase = ..., indices: TensorBase = ..., kernel_size: Ints = ..., stride: Ints | None = None, padding: Ints = 0, output_size: Sequence[int] | None = None, *, input: TensorBase = ...) -> Tensor: ...
from mindspore.mint import maximum as maximum
@overload
def mean(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor: 'The mean. That of integers is truncated to their type.'
@overload
def mean(input: TensorBase = ..., axis: Axes = None, keep_dims: bool = False, *, x: TensorBase = ...) -> Tensor: ...
@overload
def median(input: TensorBase, axis: int = -1, keepdims: bool = False) -> tuple[Tensor, Tensor]: 'The middle value along `axis`, or the lower of the two, and its int64 index. A NaN spoils it.'
@overload
def median(x: TensorBase, global_median: bool = False, axis: int = 0, keep_dims: bool = False) -> tuple[Tensor, Tensor]: ...
@overload
def meshgrid(*inputs: TensorBase, indexing: str = 'xy') -> tuple[Tensor, ...]: 'The coordinates of a grid with `inputs` along its axes. "xy" swaps the first two axes, and "ij" does not.'
@overload
def meshgrid(inputs: Sequence[TensorBase], indexing: str = 'xy') -> tuple[Tensor, ...]: ...
@overload
def min(input: TensorBase, axis: int | None = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None) -> tuple[Tensor, Tensor]: 'The smallest values along `axis` and their first indices. With no axis, a scalar and 0.'
@overload
def min(x: TensorBase, axis: int = 0, keep_dims: bool = False) -> tuple[Tensor, Tensor]: ...
from mindspore.mint import minimum as minimum
@overload
def mish(input: TensorBase) -> Tensor: '`input * tanh(softplus(input))`.'
@overload
def mish(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def mixed_precision_cast(dst_dtype: Type, x: Any) -> Any: '`x`, with each floating tensor in it cast.'
@overload
def mixed_precision_cast(dst_dtype: Type = ..., x: Any = ..., *, dst_type: Type = ...) -> Any: ...
from mindspore.mint import mul as mul
@overload
def multinomial(input: TensorBase, num_samples: int, replacement: bool = True, seed: Any = None) -> Tensor: 'Positions along the last axis, drawn in proportion to the weights in `input`, in int32.\n\nWithout `replacement`, those of weight 0 follow when the others have run out.'
@overload
def multinomial(input: TensorBase = ..., num_samples: int = ..., replacement: bool = True, seed: Any = None, *, inputs: TensorBase = ..., num_sample: int = ...) -> Tensor: ...
@overload
def multiply(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def multiply(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def narrow(input: TensorBase, axis: int, start: int, length: int) -> Tensor: '`length` slices along `axis`, at least one, from `start` on.'
@overload
def narrow(input: TensorBase = ..., axis: int = ..., start: int = ..., length: int = ..., *, inputs: TensorBase = ...) -> Tensor: ...
from mindspore.mint import ne as ne
from mindspore.mint import neg as neg
@overload
def neg_tensor(input: TensorBase) -> Tensor: '`-input`.'
@overload
def neg_tensor(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import negative as negative
from mindspore.mint import nonzero as nonzero
@overload
def norm(A: TensorBase, ord: float | str | None = None, dim: Axes = None, keepdim: bool = False, *, dtype: Type | None = None) -> Tensor: 'The norm of vectors along one axis, or of matrices along two. With no `ord`, the root of the sum of squares.'
@overload
def norm(input_x: TensorBase, axis: Ints, p: int = 2, keep_dims: bool = False, epsilon: float = 1e-12) -> Tensor: ...
from mindspore.mint import not_equal as not_equal
@overload
def numel(input: TensorBase) -> int: 'The number of elements.'
@overload
def numel(input: TensorBase = ..., *, input_x: TensorBase = ...) -> int: ...
from mindspore.mint import ones as ones
from mindspore.mint import ones_like as ones_like
from mindspore.mint import outer as outer
@overload
def pack(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor: 'Join tensors of one shape along a new axis.'
@overload
def pack(tensors: Sequence[TensorBase] = ..., axis: int = 0, *, input_x: Sequence[TensorBase] = ..., x: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def pad(input_x: TensorBase, padding: Shape, mode: str = 'constant', value: Operand | None = None) -> Tensor: 'Pad the last axes. `padding` has a width before and a width after for each, the last axis first.'
@overload
def pad(input_x: TensorBase, paddings: Sequence[Sequence[int]]) -> Tensor: ...
@overload
def pdist(input: TensorBase, p: float = 2.0) -> Tensor: 'The distance between each two rows.'
@overload
def pdist(input: TensorBase = ..., p: float = 2.0, *, x: TensorBase = ...) -> Tensor: ...
@overload
def permute(input: TensorBase, dims: Sequence[int]) -> Tensor: 'Put the axes in the order `dims`.'
@overload
def permute(input: TensorBase = ..., dims: Sequence[int] = ..., *, input_perm: Sequence[int] = ..., axis: Sequence[int] = ..., input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import pow as pow
@overload
def pows(input: Operand, exponent: Operand) -> Tensor: '`input ** exponent`.'
@overload
def pows(input: Operand = ..., exponent: Operand = ..., *, x: Operand = ..., y: Operand = ..., power: Operand = ...) -> Tensor: ...
@overload
def prelu(input: TensorBase, weight: TensorBase) -> Tensor: '`leaky_relu` with a learned slope: one for all channels, or one each.'
@overload
def prelu(input: TensorBase = ..., weight: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def prod(input: TensorBase, axis: Axes = None, keep_dims: bool = False, dtype: Type | None = None) -> Tensor: 'The product, of elements cast to `dtype` first if it is given.'
@overload
def prod(input: TensorBase = ..., axis: Axes = None, keep_dims: bool = False, dtype: Type | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def random_gamma(shape: Shape, alpha: TensorBase, seed: Any = None) -> Tensor: 'Gamma with scale 1. The result has the shape `shape + alpha.shape`.'
@overload
def random_gamma(shape: Shape, alpha: TensorBase, seed: int = 0, seed2: int = 0) -> Tensor: ...
@overload
def range(start: Operand, end: Operand, step: Operand, maxlen: int = 1000000) -> Tensor: "`arange` of three values of one kind. `maxlen` only sizes a compiled graph's buffer."
@overload
def range(start: Operand, end: Operand = ..., step: Operand = ..., maxlen: int = 1000000, *, limit: Operand = ..., delta: Operand = ...) -> Tensor: ...
@overload
def relu(input: TensorBase, inplace: bool = False) -> Tensor: '`max(input, 0)`.'
@overload
def relu(input: TensorBase = ..., inplace: bool = False, *, x: TensorBase = ...) -> Tensor: ...
@overload
def relu6(input: TensorBase) -> Tensor: "`min(max(input, 0), 6)`. Its slope at 6 is 1, where torch's is 0."
@overload
def relu6(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import remainder as remainder
@overload
def renorm(input: TensorBase, p: int, axis: int, maxnorm: float) -> Tensor: 'Scale down each slice along `axis` whose `p`-norm exceeds `maxnorm`.'
@overload
def renorm(input: TensorBase = ..., p: int = ..., axis: int = ..., maxnorm: float = ..., *, input_x: TensorBase = ..., dim: int = ...) -> Tensor: ...
from mindspore.mint import reshape as reshape
@overload
def reverse(input: TensorBase, dims: Sequence[int]) -> Tensor: 'Reverse the order along each of `dims`.'
@overload
def reverse(input: TensorBase = ..., dims: Sequence[int] = ..., *, x: TensorBase = ..., axis: Sequence[int] = ...) -> Tensor: ...
@overload
def rot90(input: TensorBase, k: int, dims: Sequence[int]) -> Tensor: 'Make `k` quarter turns, from the first of `dims` towards the second.'
@overload
def rot90(input: TensorBase = ..., k: int = ..., dims: Sequence[int] = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import round as round
@overload
def row_stack(tensors: Sequence[TensorBase]) -> Tensor: 'Join along the first axis. A vector counts as a row.'
@overload
def row_stack(tensors: Sequence[TensorBase] = ..., *, inputs: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def select(condition: TensorBase, input: Operand, other: Operand) -> Tensor: '`input` where `condition` holds, and `other` elsewhere.'
@overload
def select(condition: TensorBase = ..., input: Operand = ..., other: Operand = ..., *, cond: TensorBase = ..., x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def selu(input: TensorBase) -> Tensor: '`elu` with the constants that make it self-normalizing.'
@overload
def selu(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import sigmoid as sigmoid
@overload
def silu(input: TensorBase) -> Tensor: '`input * sigmoid(input)`.'
@overload
def silu(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import sin as sin
from mindspore.mint import sinh as sinh
@overload
def size(input: TensorBase) -> int: 'The number of elements.'
@overload
def size(input: TensorBase = ..., *, input_x: TensorBase = ...) -> int: ...
@overload
def slice(input: TensorBase, begin: Shape, size: Shape) -> Tensor: 'The block that starts at `begin` and has shape `size`, in which -1 reaches to the end.'
@overload
def slice(input: TensorBase = ..., begin: Shape = ..., size: Shape = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def slogdet(input: TensorBase) -> tuple[Tensor, ...]: 'The sign of the determinant, and the logarithm of its size.'
@overload
def slogdet(input: TensorBase = ..., *, x: TensorBase = ...) -> tuple[Tensor, ...]: ...
@overload
def smooth_l1_loss(input: TensorBase, target: TensorBase, beta: float = 1.0, reduction: str = 'none') -> Tensor: 'Quadratic in differences below `beta`, and of slope 1 above. It is unreduced by default.'
@overload
def smooth_l1_loss(input: TensorBase = ..., target: TensorBase = ..., beta: float = 1.0, reduction: str = 'none', *, logits: TensorBase = ..., labels: TensorBase = ...) -> Tensor: ...
@overload
def soft_shrink(input: TensorBase, lambd: float = 0.5) -> Tensor: '`input`, moved toward 0 by at most `lambd`.'
@overload
def soft_shrink(input: TensorBase = ..., lambd: float = 0.5, *, x: TensorBase = ...) -> Tensor: ...
@overload
def softmax(input: TensorBase, axis: int = -1, *, dtype: Type | None = None) -> Tensor: 'Turn scores along `axis` into probabilities, casting to `dtype` first if it is given.'
@overload
def softmax(input: TensorBase = ..., axis: int = -1, *, dtype: Type | None = None, x: TensorBase = ...) -> Tensor: ...
@overload
def softshrink(input: TensorBase, lambd: float = 0.5) -> Tensor: '`input`, moved toward 0 by at most `lambd`.'
@overload
def softshrink(input: TensorBase = ..., lambd: float = 0.5, *, x: TensorBase = ...) -> Tensor: ...
@overload
def split(tensor: TensorBase, split_size_or_sections: Ints, axis: int = 0) -> tuple[Tensor, ...]: 'Cut into pieces of one length, the last perhaps shorter, or of the listed lengths.'
@overload
def split(input_x: TensorBase, axis: int = 0, output_num: int = 1) -> tuple[Tensor, ...]: ...
from mindspore.mint import sqrt as sqrt
from mindspore.mint import square as square
@overload
def squeeze(input: TensorBase, axis: Axes = None) -> Tensor: 'Drop axes of length 1: those in `axis`, or else all.'
@overload
def squeeze(input: TensorBase = ..., axis: Axes = None, *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def stack(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor: 'Join tensors of one shape along a new axis.'
@overload
def stack(tensors: Sequence[TensorBase] = ..., axis: int = 0, *, input_x: Sequence[TensorBase] = ..., x: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def standard_laplace(shape: Shape, seed: Any = None) -> Tensor: 'Laplace with mean 0 and scale 1, in float32.'
@overload
def standard_laplace(shape: Shape, seed: int = 0, seed2: int = 0) -> Tensor: ...
@overload
def standard_normal(shape: Shape, seed: Any = None) -> Tensor: 'Standard normal, in float32.'
@overload
def standard_normal(shape: Shape, seed: int = 0, seed2: int = 0) -> Tensor: ...
@overload
def std(input: TensorBase, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Tensor: 'The standard deviation, with divisor N - `ddof`.'
@overload
def std(input_x: TensorBase, axis: Ints = ..., unbiased: bool = True, keep_dims: bool = False) -> tuple[Tensor, Tensor]: ...
@overload
def sub(input: Operand, other: Operand) -> Tensor: '`input - other`.'
@overload
def sub(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def svd(input: TensorBase, full_matrices: bool = False, compute_uv: bool = True) -> Tensor | tuple[Tensor, ...]: '`s`, `u` and `v`, in that order, such that `input = u @ diag(s) @ v.H`. Without `compute_uv`, `s` alone.'
@overload
def svd(input: TensorBase = ..., full_matrices: bool = False, compute_uv: bool = True, *, a: TensorBase = ...) -> Tensor | tuple[Tensor, ...]: ...
from mindspore.mint import swapaxes as swapaxes
@overload
def swapdims(input: TensorBase, axis0: int, axis1: int) -> Tensor: 'Exchange two axes.'
@overload
def swapdims(input: TensorBase, axis0: int = ..., axis1: int = ..., *, dim0: int = ..., dim1: int = ...) -> Tensor: ...
from mindspore.mint import tan as tan
from mindspore.mint import tanh as tanh
@overload
def tanh_(input: TensorBase) -> Tensor: 'The hyperbolic tangent.'
@overload
def tanh_(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def tensor_add(input: Operand, other: Operand) -> Tensor: '`input + other`.'
@overload
def tensor_add(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_exp(input: TensorBase) -> Tensor: 'e to the power of each element.'
@overload
def tensor_exp(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def tensor_expm1(input: TensorBase) -> Tensor: '`exp(input) - 1`, accurate near 0.'
@overload
def tensor_expm1(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
@overload
def tensor_floordiv(input: Operand, other: Operand) -> Tensor: '`input // other`.'
@overload
def tensor_floordiv(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_ge(input: Operand, other: Operand) -> Tensor: '`input >= other`.'
@overload
def tensor_ge(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_gt(input: Operand, other: Operand) -> Tensor: '`input > other`.'
@overload
def tensor_gt(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_le(input: Operand, other: Operand) -> Tensor: '`input <= other`.'
@overload
def tensor_le(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_lt(input: Operand, other: Operand) -> Tensor: '`input < other`.'
@overload
def tensor_lt(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_mod(input: Operand, other: Operand) -> Tensor: '`input % other`, with the sign of `other`.'
@overload
def tensor_mod(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_mul(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def tensor_mul(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_muls(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def tensor_muls(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def tensor_pow(input: Operand, exponent: Operand) -> Tensor: '`input ** exponent`.'
@overload
def tensor_pow(input: Operand = ..., exponent: Operand = ..., *, x: Operand = ..., y: Operand = ..., power: Operand = ...) -> Tensor: ...
@overload
def tensor_range(start: Operand, end: Operand, step: Operand, maxlen: int = 1000000) -> Tensor: "`arange` of three values of one kind. `maxlen` only sizes a compiled graph's buffer."
@overload
def tensor_range(start: Operand, end: Operand = ..., step: Operand = ..., maxlen: int = 1000000, *, limit: Operand = ..., delta: Operand = ...) -> Tensor: ...
@overload
def tensor_slice(input: TensorBase, begin: Shape, size: Shape) -> Tensor: 'The block that starts at `begin` and has shape `size`, in which -1 reaches to the end.'
@overload
def tensor_slice(input: TensorBase = ..., begin: Shape = ..., size: Shape = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def tensor_sub(input: Operand, other: Operand) -> Tensor: '`input - other`.'
@overload
def tensor_sub(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import tile as tile
@overload
def transpose(input: TensorBase, dims: Sequence[int]) -> Tensor: 'Put the axes in the order `dims`.'
@overload
def transpose(input: TensorBase = ..., dims: Sequence[int] = ..., *, input_perm: Sequence[int] = ..., axis: Sequence[int] = ..., input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import trunc as trunc
@overload
def unbind(input: TensorBase, axis: int = 0) -> tuple[Tensor, ...]: 'The slices along `axis`, without that axis.'
@overload
def unbind(input: TensorBase = ..., axis: int = 0, *, input_x: TensorBase = ..., dim: int = 0) -> tuple[Tensor, ...]: ...
@overload
def unique(input: TensorBase) -> tuple[Tensor, Tensor]: 'The distinct values in the order of their first appearance, and the index of each element among them.\n\nThe indices are int64 for int64 values, and otherwise int32.'
@overload
def unique(input: TensorBase = ..., *, x: TensorBase = ...) -> tuple[Tensor, Tensor]: ...
from mindspore.mint import unique_consecutive as unique_consecutive
@overload
def unsqueeze(input: TensorBase, axis: int) -> Tensor: 'Insert an axis of length 1.'
@overload
def unsqueeze(input: TensorBase = ..., axis: int = ..., *, input_x: TensorBase = ..., dim: int = ...) -> Tensor: ...
@overload
def unstack(input: TensorBase, axis: int = 0) -> tuple[Tensor, ...]: 'The slices along `axis`, without that axis.'
@overload
def unstack(input: TensorBase = ..., axis: int = 0, *, input_x: TensorBase = ..., dim: int = 0) -> tuple[Tensor, ...]: ...
@overload
def vjp(fn: Any, *inputs: Tensor, weights: Any = None, has_aux: bool = False) -> tuple[Any, ...]: "The output, and a function from its cotangents to a tuple of the inputs' gradients.\n\nWith `weights` that function returns a pair: those, and the gradients of the weights."
@overload
def vjp(fn: Callable[..., Any], inputs: Any, v: Any) -> tuple[Any, Any]: ...
@overload
def vstack(tensors: Sequence[TensorBase]) -> Tensor: 'Join along the first axis. A vector counts as a row.'
@overload
def vstack(tensors: Sequence[TensorBase] = ..., *, inputs: Sequence[TensorBase] = ...) -> Tensor: ...
@overload
def where(condition: TensorBase, input: Operand, other: Operand) -> Tensor: '`input` where `condition` holds, and `other` elsewhere.'
@overload
def where(condition: TensorBase = ..., input: Operand = ..., other: Operand = ..., *, cond: TensorBase = ..., x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import xlogy as xlogy
from mindspore.mint import zeros as zeros
from ms_compat.ops import *
from ms_compat._private.ops import *
from ms_compat._private.ops.function.nn_func import *
from ms_compat._private.ops.function.random_func import *
