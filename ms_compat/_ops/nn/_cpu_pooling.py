"""Max pooling of large images on a CPU, where torch's kernel for NCHW takes one element at a time."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat._core import torch_internals
from ms_compat._ops.nn import _window

_MIN_ELEMENTS = 1 << 15
_LANES = 16


def max_pool2d(
    x: torch.Tensor,
    kernel: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int] | int,
    dilation: Sequence[int],
    ceil_mode: bool,
) -> torch.Tensor:
    """`torch.max_pool2d`, with the same values and gradients."""
    window: tuple[Any, ...] = kernel, stride, padding, dilation, ceil_mode
    is_plain = x.is_cpu and x.ndim == 4 and x.dtype is torch.float32 and not torch_internals.wants_plain_kernels()
    if is_plain and x.numel() >= _MIN_ELEMENTS and x.is_contiguous() and min(kernel) > 1:
        if not x.requires_grad and not ceil_mode:
            return _axis_by_axis(x, kernel, stride, padding or (0, 0), dilation)  # type: ignore[arg-type]
        images = math.gcd(len(x), _LANES) if x.shape[1] < _LANES else 1
        if images * x.shape[1] >= _LANES:
            # The kernel for NHWC is vectorized over channels, of which several images can bring more.
            stacked = x.detach().view(len(x) // images, -1, *x.shape[2:]).contiguous(memory_format=torch.channels_last)
            places = F.max_pool2d_with_indices(stacked, *window)[1]
            return x.flatten(2).gather(2, places.reshape(*x.shape[:2], -1)).unflatten(2, places.shape[2:])
    return torch.max_pool2d(x, *window)


def _axis_by_axis(
    x: torch.Tensor, kernel: Sequence[int], stride: Sequence[int], padding: Sequence[int], dilation: Sequence[int]
) -> torch.Tensor:
    if any(padding):
        x = _window.pad(x, tuple((cells, cells) for cells in padding), -math.inf)
    for axis, span, step, spacing in zip((2, 3), _window.spans(kernel, dilation), stride, dilation, strict=True):
        x = functools.reduce(torch.maximum, x.unfold(axis, span, step).unbind(-1)[::spacing])
    return x
