"""Convolutions whose result is a few cells an image, as at the end of a network for small images, as one product.

oneDNN's kernels reuse a weight along a row of the result. With so short a row they take two to five times as long.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
import torch.nn.functional as F

from ms_compat._core.torch_internals import wants_plain_kernels

FEWEST_WEIGHTS = 1 << 18
MOST_CELLS = 4


def fits(x: torch.Tensor, weight: torch.Tensor, stride: Sequence[int], padding: Sequence[int]) -> bool:
    if weight.numel() < FEWEST_WEIGHTS or x.ndim != 4 or not x.is_cpu or x.dtype is not torch.float32:
        return False
    if type(x) is not torch.Tensor or type(weight) is not torch.Tensor or wants_plain_kernels():
        return False
    axes = zip(x.shape[2:], weight.shape[2:], stride, padding, strict=True)
    counts = [max((size + 2 * pad - span) // step + 1, 0) for size, span, step, pad in axes]
    if not 0 < math.prod(counts) <= MOST_CELLS or x.shape[0] < 2 or not x.numel():
        return False
    return x.is_contiguous() and weight.is_contiguous() and not torch.is_autocast_enabled("cpu")


def conv2d(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, stride: Sequence[int], padding: Sequence[int]
) -> torch.Tensor:
    """`F.conv2d` without groups or dilation. The batch goes last, so that the windows are copied in long runs."""
    windows = F.pad(x.movedim(0, -1), (0, 0, padding[1], padding[1], padding[0], padding[0]))
    windows = windows.unfold(1, weight.shape[2], stride[0]).unfold(2, weight.shape[3], stride[1])
    rows, columns = weight.flatten(1), windows.permute(0, 4, 5, 1, 2, 3).flatten(3).flatten(0, 2)
    y = torch.mm(rows, columns) if bias is None else torch.addmm(bias[:, None], rows, columns)
    return y.unflatten(1, windows.shape[1:4]).movedim(-1, 0).contiguous()
