"""A few rows times large weights, as in each step of decoding.

Such a product should take as long as reading the weights. On AMD's processors MKL takes about twice that, unless the
weights are its left operand. For one row they must also be cut into a batch, with a band for each thread.
"""

from __future__ import annotations

import functools
import math

import torch

from ms_compat._core.torch_internals import wants_plain_kernels

PAYS = torch.backends.mkl.is_available() and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")
FEWEST_WEIGHTS = 1 << 18
SHORTEST_SIDE = 256
MOST_ROWS = 32


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor | None:
    """`F.linear` for operands of one type, or None if that is as quick."""
    return _product(x, weight, bias) if _are_plain(x, weight) and weight.is_contiguous() else None


def matmul(x: torch.Tensor, other: torch.Tensor) -> torch.Tensor | None:
    """Likewise `x @ other`, where that is the transpose of such weights."""
    return _product(x, other.T, None) if _are_plain(x, other) and other.stride() == (1, len(other)) else None


def _product(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor | None:
    (height, width), (*batch, depth), threads = weight.shape, x.shape, torch.get_num_threads()
    rows = math.prod(batch)
    is_thin = 0 < rows <= MOST_ROWS and min(height, width) >= SHORTEST_SIDE and threads > 1
    if not is_thin or depth != width or (bias is not None and bias.shape != (height,)):
        return None
    if rows > 1:
        y = torch.mm(weight, x.reshape(rows, width).T).T.contiguous()
    elif bands := _bands(height, threads):
        # The strides choose MKL's kernel, even that of the axis of length 1.
        y = torch.bmm(weight.view(bands, -1, width), x.contiguous().as_strided((bands, width, 1), (0, 1, width)))
    else:
        return None
    return y.view(*batch, height) if bias is None else y.view(*batch, height) + bias


@functools.cache
def _bands(height: int, threads: int) -> int | None:
    """A number of equal bands that keeps most of the threads busy, if there is one."""
    return next((count for count in range(threads, threads // 2, -1) if height % count == 0), None)


def _are_plain(x: torch.Tensor, weight: torch.Tensor) -> bool:
    """This calls no kernel, which a subclass or a tracer would see."""
    if not PAYS or type(x) is not torch.Tensor or type(weight) is not torch.Tensor or weight.requires_grad:
        return False
    if weight.numel() < FEWEST_WEIGHTS or weight.ndim != 2 or weight.dtype is not torch.float32:
        return False
    if x.requires_grad or not weight.is_cpu:
        return False
    return not wants_plain_kernels() and not torch.is_autocast_enabled("cpu")
