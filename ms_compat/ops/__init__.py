"""`mindspore.ops`: the operators, as functions and as Primitive classes."""

from ms_compat._ops.activation import elu as elu
from ms_compat._ops.activation import fast_gelu as fast_gelu
from ms_compat._ops.activation import gelu as gelu
from ms_compat._ops.activation import hardsigmoid as hardsigmoid
from ms_compat._ops.activation import hardswish as hardswish
from ms_compat._ops.activation import leaky_relu as leaky_relu
from ms_compat._ops.activation import log_softmax as log_softmax
from ms_compat._ops.activation import logsigmoid as logsigmoid
from ms_compat._ops.activation import mish as mish
from ms_compat._ops.activation import prelu as prelu
from ms_compat._ops.activation import relu as relu
from ms_compat._ops.activation import relu6 as relu6
from ms_compat._ops.activation import selu as selu
from ms_compat._ops.activation import sigmoid as sigmoid
from ms_compat._ops.activation import silu as silu
from ms_compat._ops.activation import softmax as softmax
from ms_compat._ops.activation import softplus as softplus
from ms_compat._ops.activation import tanh as tanh
from ms_compat._ops.arithmetic import add as add
from ms_compat._ops.arithmetic import addn as addn
from ms_compat._ops.arithmetic import bitwise_and as bitwise_and
from ms_compat._ops.arithmetic import bitwise_or as bitwise_or
from ms_compat._ops.arithmetic import bitwise_xor as bitwise_xor
from ms_compat._ops.arithmetic import clamp as clamp
from ms_compat._ops.arithmetic import clip_by_global_norm as clip_by_global_norm
from ms_compat._ops.arithmetic import clip_by_value as clip_by_value
from ms_compat._ops.arithmetic import div as div
from ms_compat._ops.arithmetic import floor_divide as floor_divide
from ms_compat._ops.arithmetic import maximum as maximum
from ms_compat._ops.arithmetic import minimum as minimum
from ms_compat._ops.arithmetic import mul as mul
from ms_compat._ops.arithmetic import pow as pow
from ms_compat._ops.arithmetic import remainder as remainder
from ms_compat._ops.arithmetic import sub as sub
from ms_compat._ops.arithmetic import subtract as subtract
from ms_compat._ops.arithmetic import true_divide as true_divide
from ms_compat._ops.comparison import equal as equal
from ms_compat._ops.comparison import greater as greater
from ms_compat._ops.comparison import greater_equal as greater_equal
from ms_compat._ops.comparison import isfinite as isfinite
from ms_compat._ops.comparison import isinf as isinf
from ms_compat._ops.comparison import isnan as isnan
from ms_compat._ops.comparison import less as less
from ms_compat._ops.comparison import less_equal as less_equal
from ms_compat._ops.comparison import logical_and as logical_and
from ms_compat._ops.comparison import logical_not as logical_not
from ms_compat._ops.comparison import logical_or as logical_or
from ms_compat._ops.comparison import masked_fill as masked_fill
from ms_compat._ops.comparison import not_equal as not_equal
from ms_compat._ops.comparison import select as select
from ms_compat._ops.convolution import conv2d as conv2d
from ms_compat._ops.creation import arange as arange
from ms_compat._ops.creation import eye as eye
from ms_compat._ops.creation import fill as fill
from ms_compat._ops.creation import full as full
from ms_compat._ops.creation import one_hot as one_hot
from ms_compat._ops.creation import ones as ones
from ms_compat._ops.creation import ones_like as ones_like
from ms_compat._ops.creation import zeros as zeros
from ms_compat._ops.creation import zeros_like as zeros_like
from ms_compat._ops.dropping import dropout as dropout
from ms_compat._ops.effects import assign as assign
from ms_compat._ops.effects import assign_add as assign_add
from ms_compat._ops.effects import assign_sub as assign_sub
from ms_compat._ops.effects import depend as depend
from ms_compat._ops.effects import identity as identity
from ms_compat._ops.effects import make_tuple as make_tuple
from ms_compat._ops.effects import stop_gradient as stop_gradient
from ms_compat._ops.gathering import gather as gather
from ms_compat._ops.gathering import gather_elements as gather_elements
from ms_compat._ops.joining import chunk as chunk
from ms_compat._ops.joining import concat as concat
from ms_compat._ops.joining import repeat_interleave as repeat_interleave
from ms_compat._ops.joining import split as split
from ms_compat._ops.joining import stack as stack
from ms_compat._ops.joining import tile as tile
from ms_compat._ops.joining import unstack as unstack
from ms_compat._ops.linalg import bias_add as bias_add
from ms_compat._ops.linalg import bmm as bmm
from ms_compat._ops.linalg import dense as dense
from ms_compat._ops.linalg import matmul as matmul
from ms_compat._ops.linalg import mm as mm
from ms_compat._ops.loss import cross_entropy as cross_entropy
from ms_compat._ops.loss import mse_loss as mse_loss
from ms_compat._ops.normalization import batch_norm as batch_norm
from ms_compat._ops.normalization import layer_norm as layer_norm
from ms_compat._ops.pooling import adaptive_avg_pool2d as adaptive_avg_pool2d
from ms_compat._ops.pooling import adaptive_max_pool2d as adaptive_max_pool2d
from ms_compat._ops.pooling import avg_pool2d as avg_pool2d
from ms_compat._ops.pooling import max_pool2d as max_pool2d
from ms_compat._ops.reduction import all as all
from ms_compat._ops.reduction import amax as amax
from ms_compat._ops.reduction import amin as amin
from ms_compat._ops.reduction import any as any
from ms_compat._ops.reduction import argmax as argmax
from ms_compat._ops.reduction import argmin as argmin
from ms_compat._ops.reduction import cumsum as cumsum
from ms_compat._ops.reduction import max as max
from ms_compat._ops.reduction import mean as mean
from ms_compat._ops.reduction import min as min
from ms_compat._ops.reduction import prod as prod
from ms_compat._ops.reduction import std as std
from ms_compat._ops.reduction import sum as sum
from ms_compat._ops.reduction import var as var
from ms_compat._ops.shaping import broadcast_to as broadcast_to
from ms_compat._ops.shaping import cast as cast
from ms_compat._ops.shaping import dtype as dtype
from ms_compat._ops.shaping import expand_dims as expand_dims
from ms_compat._ops.shaping import flatten as flatten
from ms_compat._ops.shaping import numel as numel
from ms_compat._ops.shaping import permute as permute
from ms_compat._ops.shaping import rank as rank
from ms_compat._ops.shaping import ravel as ravel
from ms_compat._ops.shaping import reshape as reshape
from ms_compat._ops.shaping import shape as shape
from ms_compat._ops.shaping import squeeze as squeeze
from ms_compat._ops.shaping import swapaxes as swapaxes
from ms_compat._ops.unary import abs as abs
from ms_compat._ops.unary import ceil as ceil
from ms_compat._ops.unary import cos as cos
from ms_compat._ops.unary import erf as erf
from ms_compat._ops.unary import exp as exp
from ms_compat._ops.unary import floor as floor
from ms_compat._ops.unary import log as log
from ms_compat._ops.unary import neg as neg
from ms_compat._ops.unary import reciprocal as reciprocal
from ms_compat._ops.unary import round as round
from ms_compat._ops.unary import rsqrt as rsqrt
from ms_compat._ops.unary import sign as sign
from ms_compat._ops.unary import sin as sin
from ms_compat._ops.unary import sqrt as sqrt
from ms_compat._ops.unary import square as square
from ms_compat._ops.unary import tan as tan
from ms_compat.autodiff import GradOperation as GradOperation
from ms_compat.autodiff import add_flags as add_flags
from ms_compat.autodiff import constexpr as constexpr
from ms_compat.autodiff import core as core
from ms_compat.autodiff import custom_vjp as custom_vjp
from ms_compat.autodiff import derivative as derivative
from ms_compat.autodiff import get_grad as get_grad
from ms_compat.autodiff import grad as grad
from ms_compat.autodiff import jacfwd as jacfwd
from ms_compat.autodiff import jacrev as jacrev
from ms_compat.autodiff import jet as jet
from ms_compat.autodiff import jvp as jvp
from ms_compat.autodiff import linearize as linearize
from ms_compat.autodiff import value_and_grad as value_and_grad
from ms_compat.autodiff import vjp as vjp
from ms_compat.autodiff import vmap as vmap
from ms_compat.ops import primitives
from ms_compat.ops.composite import HyperMap as HyperMap
from ms_compat.ops.composite import Map as Map
from ms_compat.ops.composite import MultitypeFuncGraph as MultitypeFuncGraph
from ms_compat.ops.primitives import *  # noqa: F403

absolute = abs
cat = concat
clip = clamp
divide = div
eq = equal
floor_div = floor_divide
floor_mod = remainder
ge = greater_equal
gt = greater
le = less_equal
lt = less
multiply = mul
ne = not_equal
negative = neg
pows = pow
size = numel
transpose = permute
unbind = unstack
unsqueeze = expand_dims
where = select

reduce_max = primitives.ReduceMax()
reduce_mean = primitives.ReduceMean()
reduce_min = primitives.ReduceMin()
reduce_prod = primitives.ReduceProd()
reduce_sum = primitives.ReduceSum()

partial = primitives.Partial()
print_ = primitives.Print()
