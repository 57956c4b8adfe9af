# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from typing import overload
from ms_compat._core.base import TensorBase
from ms_compat.common.tensor import Tensor
from mindspore.ops import adaptive_avg_pool2d as adaptive_avg_pool2d
from mindspore.ops import adaptive_avg_pool3d as adaptive_avg_pool3d
from mindspore.ops import adaptive_max_pool2d as adaptive_max_pool2d
from mindspore.ops import cross_entropy as cross_entropy
from mindspore.ops import gelu as gelu
from mindspore.ops import grid_sample as grid_sample
from mindspore.ops import hardshrink as hardshrink
from mindspore.ops import hardswish as hardswish
from mindspore.ops import logsigmoid as logsigmoid
from mindspore.ops import max_unpool2d as max_unpool2d
from mindspore.ops import mish as mish
from mindspore.ops import prelu as prelu
from mindspore.ops import relu as relu
@overload
def relu_(input: TensorBase, inplace: bool = False) -> Tensor: '`max(input, 0)`.'
@overload
def relu_(input: TensorBase = ..., inplace: bool = False, *, x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import selu as selu
from mindspore.mint import sigmoid as sigmoid
@overload
def sigmoid_(input: TensorBase) -> Tensor: '`1 / (1 + exp(-input))`.'
@overload
def sigmoid_(input: TensorBase = ..., *, input_x: TensorBase = ...) -> Tensor: ...
from mindspore.ops import softshrink as softshrink
from mindspore.mint import tanh as tanh
from ms_compat.mint.nn.functional import *
