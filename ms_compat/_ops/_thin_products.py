"""A few rows times large weights, as in each step of decoding.

Such a product should take as long as reading the weights. On AMD's processors MKL takes about twice that: one row
gets one thread, and more rows are slower still. It is quick if the weights are the left operand of a batched product,
with a band of them for each thread.
"""

from __future__ import annotations

import math

import torch

from ms_compat._core.torch_internals import wants_plain_kernels

PAYS = torch.backends.mkl.is_available() and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")
FEWEST_WEIGHTS = 1 << 18
MOST_ROWS = 32


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor | None:
    """`F.linear` for operands of one type, or None if that is as quick."""
    if not PAYS or weight.requires_grad or weight.numel() < FEWEST_WEIGHTS or not _is_plain(x, weight):
        return None
    (height, width), (*batch, depth) = weight.shape, x.shape
    rows = math.prod(batch)
    if depth != width or not 0 < rows <= MOST_ROWS or (bias is not None and bias.shape != (height,)):
        return None
    bands = math.gcd(height, torch.get_num_threads())
    columns = torch.bmm(weight.view(bands, -1, width), x.reshape(1, rows, width).mT.expand(bands, width, rows))
    y = (columns if rows == 1 else columns.view(height, rows).T.contiguous()).view(*batch, height)
    return y if bias is None else y + bias


def _is_plain(x: torch.Tensor, weight: torch.Tensor) -> bool:
    if type(x) is not torch.Tensor or type(weight) is not torch.Tensor or weight.dtype is not torch.float32:
        return False
    if x.requires_grad or not (weight.is_cpu and weight.ndim == 2 and weight.is_contiguous()):
        return False
    return not wants_plain_kernels() and not torch.is_autocast_enabled("cpu")
