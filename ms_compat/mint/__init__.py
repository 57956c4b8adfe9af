"""`mindspore.mint`: the operators under torch's names and defaults."""

from ms_compat._ops import arithmetic, comparison, gathering, joining, shaping
from ms_compat._ops.activation import sigmoid as sigmoid
from ms_compat._ops.activation import tanh as tanh
from ms_compat._ops.arithmetic import bitwise_and as bitwise_and
from ms_compat._ops.arithmetic import bitwise_or as bitwise_or
from ms_compat._ops.arithmetic import bitwise_xor as bitwise_xor
from ms_compat._ops.arithmetic import clamp as clamp
from ms_compat._ops.arithmetic import div as div
from ms_compat._ops.arithmetic import floor_divide as floor_divide
from ms_compat._ops.arithmetic import maximum as maximum
from ms_compat._ops.arithmetic import minimum as minimum
from ms_compat._ops.arithmetic import mul as mul
from ms_compat._ops.arithmetic import pow as pow
from ms_compat._ops.arithmetic import remainder as remainder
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
from ms_compat._ops.comparison import not_equal as not_equal
from ms_compat._ops.creation import arange as arange
from ms_compat._ops.creation import eye as eye
from ms_compat._ops.creation import ones as ones
from ms_compat._ops.creation import ones_like as ones_like
from ms_compat._ops.creation import zeros as zeros
from ms_compat._ops.creation import zeros_like as zeros_like
from ms_compat._ops.joining import tile as tile
from ms_compat._ops.linalg import bmm as bmm
from ms_compat._ops.linalg import matmul as matmul
from ms_compat._ops.linalg import mm as mm
from ms_compat._ops.reduction import sum as sum
from ms_compat._ops.shaping import broadcast_to as broadcast_to
from ms_compat._ops.shaping import permute as permute
from ms_compat._ops.shaping import ravel as ravel
from ms_compat._ops.shaping import reshape as reshape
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
from ms_compat.mint import nn as nn
from ms_compat.mint._reduction import all as all
from ms_compat.mint._reduction import amax as amax
from ms_compat.mint._reduction import amin as amin
from ms_compat.mint._reduction import any as any
from ms_compat.mint._reduction import argmax as argmax
from ms_compat.mint._reduction import argmin as argmin
from ms_compat.mint._reduction import cumsum as cumsum
from ms_compat.mint._reduction import equal as equal
from ms_compat.mint._reduction import max as max
from ms_compat.mint._reduction import mean as mean
from ms_compat.mint._reduction import min as min
from ms_compat.mint._reduction import prod as prod
from ms_compat.mint._reduction import std as std
from ms_compat.mint._reduction import var as var
from ms_compat.mint._shaping import cat as cat
from ms_compat.mint._shaping import chunk as chunk
from ms_compat.mint._shaping import flatten as flatten
from ms_compat.mint._shaping import full as full
from ms_compat.mint._shaping import index_select as index_select
from ms_compat.mint._shaping import repeat_interleave as repeat_interleave
from ms_compat.mint._shaping import split as split
from ms_compat.mint._shaping import squeeze as squeeze
from ms_compat.mint._shaping import stack as stack
from ms_compat.mint._shaping import transpose as transpose
from ms_compat.mint._shaping import where as where
from ms_compat.mint.nn.functional import softmax as softmax

add = arithmetic.add_scaled
sub = arithmetic.subtract
divide = div
negative = neg
eq = comparison.equal
ne = not_equal
gt = greater
ge = greater_equal
lt = less
le = less_equal
concat = cat
unbind = joining.unstack
unsqueeze = shaping.expand_dims
gather = gathering.gather_elements
