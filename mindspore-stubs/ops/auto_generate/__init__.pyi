# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from typing import Any as Any, overload
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes, Shape as Shape
from ms_compat._core.promotion import Operand
from ms_compat.common.tensor import Tensor as Tensor
from . import gen_ops_def as gen_ops_def
from . import gen_ops_prim as gen_ops_prim
from mindspore.mint import abs as abs
from mindspore.ops import absolute as absolute
from mindspore.mint import acos as acos
@overload
def acos_ext(input: TensorBase) -> Tensor: 'The inverse cosine.'
@overload
def acos_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import acosh as acosh
@overload
def acosh_ext(input: TensorBase) -> Tensor: 'The inverse hyperbolic cosine.'
@overload
def acosh_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import adaptive_avg_pool1d as adaptive_avg_pool1d
from mindspore.ops import adaptive_avg_pool2d as adaptive_avg_pool2d
from mindspore.ops import adaptive_avg_pool3d as adaptive_avg_pool3d
@overload
def adaptive_avg_pool3d_ext(input: TensorBase, output_size: Any) -> Tensor: 'Average volumes down to `output_size`.'
@overload
def adaptive_avg_pool3d_ext(input: TensorBase = ..., output_size: Any = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import adaptive_max_pool1d as adaptive_max_pool1d
from mindspore.ops import adaptive_max_pool2d as adaptive_max_pool2d
from mindspore.ops import adaptive_max_pool3d as adaptive_max_pool3d
from mindspore.ops import add as add
from mindspore.mint import addcdiv as addcdiv
from mindspore.mint import addcmul as addcmul
from mindspore.mint import addmv as addmv
from mindspore.ops import affine_grid as affine_grid
from mindspore.ops import all as all
from mindspore.ops import amax as amax
from mindspore.ops import amin as amin
from mindspore.ops import any as any
from mindspore.ops import arange as arange
from mindspore.mint import arccos as arccos
from mindspore.mint import arccosh as arccosh
from mindspore.mint import arcsin as arcsin
from mindspore.mint import arcsinh as arcsinh
from mindspore.mint import arctan as arctan
from mindspore.mint import arctan2 as arctan2
from mindspore.mint import arctanh as arctanh
from mindspore.ops import argmax as argmax
from mindspore.ops import argmin as argmin
from mindspore.mint import asin as asin
@overload
def asin_ext(input: TensorBase) -> Tensor: 'The inverse sine.'
@overload
def asin_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import asinh as asinh
@overload
def asinh_ext(input: TensorBase) -> Tensor: 'The inverse hyperbolic sine.'
@overload
def asinh_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import atan as atan
from mindspore.mint import atan2 as atan2
@overload
def atan2_ext(input: Operand, other: Operand) -> Tensor: 'The angle of the point whose height is `input` and whose distance to the right is `other`.'
@overload
def atan2_ext(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def atan_ext(input: TensorBase) -> Tensor: 'The inverse tangent.'
@overload
def atan_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import atanh as atanh
from mindspore.ops import avg_pool2d as avg_pool2d
from mindspore.mint import baddbmm as baddbmm
from mindspore.ops import bernoulli as bernoulli
from mindspore.ops import binary_cross_entropy_with_logits as binary_cross_entropy_with_logits
from mindspore.mint import bitwise_and as bitwise_and
from mindspore.mint import bitwise_or as bitwise_or
from mindspore.mint import bitwise_xor as bitwise_xor
from mindspore.mint import bmm as bmm
@overload
def bmm_ext(input: TensorBase, mat2: TensorBase) -> Tensor: 'The products of two batches of matrices. The batch axes broadcast.'
@overload
def bmm_ext(input: TensorBase = ..., mat2: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import broadcast_to as broadcast_to
@overload
def broadcast_to_view(input: TensorBase, shape: Shape) -> Tensor: 'Stretch `input` to `shape`, in which -1 keeps a length.'
@overload
def broadcast_to_view(input: TensorBase = ..., shape: Shape = ..., *, input_x: TensorBase = ..., size: Shape = ..., x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import cast as cast
from mindspore.ops import cat as cat
from mindspore.ops import cdist as cdist
from mindspore.mint import ceil as ceil
from mindspore.mint import clamp as clamp
from mindspore.ops import clamp_ as clamp_
@overload
def clamp_scalar(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
@overload
def clamp_scalar(input: TensorBase = ..., min: Operand | None = None, max: Operand | None = None, *, x: TensorBase = ...) -> Tensor: ...
@overload
def clamp_tensor(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor: 'Limit each element to the range from `min` to `max`.'
@overload
def clamp_tensor(input: TensorBase = ..., min: Operand | None = None, max: Operand | None = None, *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import clip as clip
from mindspore.ops import combinations as combinations
from mindspore.ops import concat as concat
from mindspore.ops import conv2d as conv2d
from mindspore.mint import cos as cos
from mindspore.mint import cosh as cosh
from mindspore.ops import cross_entropy as cross_entropy
from mindspore.ops import cummax as cummax
from mindspore.ops import cummin as cummin
from mindspore.ops import cumsum as cumsum
from mindspore.ops import det as det
from mindspore.ops import diag as diag
from mindspore.mint import div as div
from mindspore.mint import divide as divide
from mindspore.ops import dot as dot
from mindspore.ops import dropout as dropout
from mindspore.ops import dropout2d as dropout2d
from mindspore.ops import dropout3d as dropout3d
from mindspore.mint import dstack as dstack
from mindspore.ops import elu as elu
from mindspore.mint import eq as eq
@overload
def eq_scalar(input: Operand, other: Operand) -> Tensor: '`input == other`, element by element.'
@overload
def eq_scalar(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.ops import equal as equal
from mindspore.mint import erf as erf
from mindspore.mint import erfc as erfc
from mindspore.mint import exp as exp
from mindspore.mint import exp2 as exp2
from mindspore.ops import expand as expand
from mindspore.ops import expand_dims as expand_dims
from mindspore.mint import expm1 as expm1
from mindspore.mint import eye as eye
from mindspore.ops import flatten as flatten
from mindspore.mint import flip as flip
from mindspore.mint import floor as floor
@overload
def floor_(input: TensorBase) -> Tensor: 'Round each element down.'
@overload
def floor_(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import floor_div as floor_div
@overload
def floor_div_scalar(input: Operand, other: Operand) -> Tensor: '`input // other`.'
@overload
def floor_div_scalar(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.mint import floor_divide as floor_divide
from mindspore.ops import floor_mod as floor_mod
from mindspore.ops import floordiv as floordiv
from mindspore.ops import floormod as floormod
from mindspore.mint import frac as frac
@overload
def frac_ext(input: TensorBase) -> Tensor: 'What `trunc` cuts off, with its sign.'
@overload
def frac_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import gather_d as gather_d
from mindspore.ops import gather_elements as gather_elements
from mindspore.ops import gather_ext as gather_ext
from mindspore.mint import ge as ge
from mindspore.ops import gelu as gelu
from mindspore.ops import ger as ger
from mindspore.ops import glu_ext as glu_ext
from mindspore.mint import greater as greater
from mindspore.mint import greater_equal as greater_equal
from mindspore.ops import grid_sample as grid_sample
from mindspore.mint import gt as gt
from mindspore.ops import hardshrink as hardshrink
from mindspore.ops import hardswish as hardswish
from mindspore.ops import i0 as i0
from mindspore.ops import index_fill as index_fill
@overload
def inplace_mul(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def inplace_mul(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
@overload
def inplace_muls(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def inplace_muls(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.ops import inplace_sigmoid as inplace_sigmoid
from mindspore.ops import interpolate as interpolate
from mindspore.ops import invert as invert
from mindspore.mint import isclose as isclose
from mindspore.mint import isfinite as isfinite
from mindspore.mint import isnan as isnan
from mindspore.ops import isnan_ext as isnan_ext
from mindspore.ops import isreal as isreal
from mindspore.ops import kron as kron
from mindspore.mint import le as le
from mindspore.mint import lerp as lerp
from mindspore.mint import less as less
from mindspore.mint import less_equal as less_equal
@overload
def less_scalar(input: Operand, other: Operand) -> Tensor: '`input < other`.'
@overload
def less_scalar(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.ops import linspace as linspace
from mindspore.mint import log as log
from mindspore.mint import log10 as log10
@overload
def log10_ext(input: TensorBase) -> Tensor: 'The logarithm to base 10.'
@overload
def log10_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import log1p as log1p
from mindspore.mint import log2 as log2
@overload
def log2_ext(input: TensorBase) -> Tensor: 'The logarithm to base 2.'
@overload
def log2_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import log_matrix_determinant as log_matrix_determinant
from mindspore.mint import logaddexp as logaddexp
from mindspore.mint import logaddexp2 as logaddexp2
@overload
def logaddexp_ext(input: TensorBase, other: TensorBase) -> Tensor: '`log(exp(input) + exp(other))`, without its overflow.'
@overload
def logaddexp_ext(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
from mindspore.mint import logical_and as logical_and
from mindspore.mint import logical_not as logical_not
from mindspore.mint import logical_or as logical_or
from mindspore.ops import logit as logit
from mindspore.ops import logsigmoid as logsigmoid
from mindspore.mint import logsumexp as logsumexp
@overload
def logsumexp_ext(input: TensorBase, dim: Axes, keepdim: bool = False) -> Tensor: '`log(sum(exp(input)))`, without its overflow.'
@overload
def logsumexp_ext(input: TensorBase = ..., dim: Axes = ..., keepdim: bool = False, *, axis: Axes = ..., keep_dims: bool = False, keepdims: bool = False, x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import lt as lt
from mindspore.ops import masked_fill as masked_fill
@overload
def masked_fill_scalar_(input: TensorBase, mask: TensorBase, value: Operand) -> Tensor: '`input`, with `value` cast to its type where `mask` holds.'
@overload
def masked_fill_scalar_(input: TensorBase = ..., mask: TensorBase = ..., value: Operand = ..., *, input_x: TensorBase = ...) -> Tensor: ...
@overload
def masked_fill_tensor_(input: TensorBase, mask: TensorBase, value: Operand) -> Tensor: '`input`, with `value` cast to its type where `mask` holds.'
@overload
def masked_fill_tensor_(input: TensorBase = ..., mask: TensorBase = ..., value: Operand = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import masked_select as masked_select
from mindspore.mint import matmul as matmul
@overload
def matmul_ext(input: TensorBase, other: TensorBase) -> Tensor: "`input @ other`, with NumPy's rules for vectors and batches."
@overload
def matmul_ext(input: TensorBase = ..., other: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
from mindspore.ops import matrix_determinant as matrix_determinant
from mindspore.ops import max as max
from mindspore.ops import max_pool2d as max_pool2d
from mindspore.ops import max_unpool1d as max_unpool1d
from mindspore.ops import max_unpool2d as max_unpool2d
from mindspore.ops import max_unpool3d as max_unpool3d
from mindspore.mint import maximum as maximum
from mindspore.ops import mean as mean
from mindspore.ops import median as median
from mindspore.ops import meshgrid as meshgrid
from mindspore.ops import min as min
from mindspore.mint import minimum as minimum
from mindspore.ops import mish as mish
@overload
def mish_ext(input: TensorBase) -> Tensor: '`input * tanh(softplus(input))`.'
@overload
def mish_ext(input: TensorBase = ..., *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import mixed_precision_cast as mixed_precision_cast
from mindspore.mint import mul as mul
@overload
def muls(input: Operand, other: Operand) -> Tensor: '`input * other`.'
@overload
def muls(input: Operand = ..., other: Operand = ..., *, x: Operand = ..., y: Operand = ...) -> Tensor: ...
from mindspore.ops import multinomial as multinomial
from mindspore.ops import multiply as multiply
from mindspore.ops import narrow as narrow
from mindspore.mint import ne as ne
from mindspore.mint import neg as neg
from mindspore.ops import neg_tensor as neg_tensor
from mindspore.mint import negative as negative
from mindspore.mint import nonzero as nonzero
from mindspore.ops import norm as norm
from mindspore.mint import not_equal as not_equal
from mindspore.ops import numel as numel
from mindspore.mint import ones as ones
from mindspore.mint import ones_like as ones_like
from mindspore.mint import outer as outer
@overload
def outer_ext(input: TensorBase, vec2: TensorBase) -> Tensor: 'Each element of `input` times `vec2`.'
@overload
def outer_ext(input: TensorBase = ..., vec2: TensorBase = ..., *, x1: TensorBase = ..., x2: TensorBase = ...) -> Tensor: ...
from mindspore.ops import pack as pack
from mindspore.ops import pad as pad
from mindspore.ops import pdist as pdist
from mindspore.ops import permute as permute
from mindspore.mint import pow as pow
from mindspore.ops import pows as pows
from mindspore.ops import prelu as prelu
from mindspore.ops import prod as prod
from mindspore.ops import random_gamma as random_gamma
from mindspore.ops import range as range
from mindspore.ops import relu as relu
from mindspore.ops import relu6 as relu6
from mindspore.mint import remainder as remainder
from mindspore.ops import renorm as renorm
from mindspore.mint import reshape as reshape
from mindspore.ops import reverse as reverse
from mindspore.ops import rot90 as rot90
from mindspore.mint import round as round
from mindspore.ops import row_stack as row_stack
from mindspore.ops import select as select
from mindspore.ops import selu as selu
@overload
def selu_ext(input: TensorBase) -> Tensor: '`elu` with the constants that make it self-normalizing.'
@overload
def selu_ext(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.mint import sigmoid as sigmoid
from mindspore.ops import silu as silu
from mindspore.mint import sin as sin
from mindspore.mint import sinh as sinh
from mindspore.ops import size as size
from mindspore.ops import slice as slice
from mindspore.ops import slogdet as slogdet
from mindspore.ops import smooth_l1_loss as smooth_l1_loss
from mindspore.ops import soft_shrink as soft_shrink
from mindspore.ops import softmax as softmax
from mindspore.ops import softshrink as softshrink
from mindspore.ops import split as split
from mindspore.mint import sqrt as sqrt
from mindspore.mint import square as square
from mindspore.ops import squeeze as squeeze
from mindspore.ops import stack as stack
from mindspore.ops import standard_laplace as standard_laplace
from mindspore.ops import standard_normal as standard_normal
from mindspore.ops import std as std
from mindspore.ops import sub as sub
from mindspore.ops import svd as svd
from mindspore.mint import swapaxes as swapaxes
from mindspore.ops import swapdims as swapdims
from mindspore.mint import tan as tan
from mindspore.mint import tanh as tanh
from mindspore.ops import tanh_ as tanh_
from mindspore.ops import tensor_add as tensor_add
from mindspore.ops import tensor_exp as tensor_exp
from mindspore.ops import tensor_expm1 as tensor_expm1
from mindspore.ops import tensor_floordiv as tensor_floordiv
from mindspore.ops import tensor_ge as tensor_ge
from mindspore.ops import tensor_gt as tensor_gt
from mindspore.ops import tensor_le as tensor_le
from mindspore.ops import tensor_lt as tensor_lt
from mindspore.ops import tensor_mod as tensor_mod
from mindspore.ops import tensor_mul as tensor_mul
from mindspore.ops import tensor_muls as tensor_muls
from mindspore.ops import tensor_pow as tensor_pow
from mindspore.ops import tensor_range as tensor_range
from mindspore.ops import tensor_slice as tensor_slice
from mindspore.ops import tensor_sub as tensor_sub
from mindspore.mint import tile as tile
from mindspore.ops import transpose as transpose
from mindspore.mint import trunc as trunc
from mindspore.ops import unbind as unbind
from mindspore.ops import unique as unique
from mindspore.mint import unique_consecutive as unique_consecutive
from mindspore.ops import unsqueeze as unsqueeze
from mindspore.ops import unstack as unstack
from mindspore.ops import vjp as vjp
from mindspore.ops import vstack as vstack
from mindspore.ops import where as where
from mindspore.mint import xlogy as xlogy
from mindspore.mint import zeros as zeros
from ms_compat.mint.auto_generate import *
