"""Matrix products."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.errors import keywords, op
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["bias_add", "bmm", "dense", "matmul", "mm"]


@op
def matmul(input: TensorBase, other: TensorBase) -> Tensor:
    """`input @ other`, with NumPy's rules for vectors and batches."""
    a, b = unwrap(input), unwrap(other)
    checks.same_dtype("input", a, "other", b)
    if not a.is_cpu and not (a.is_floating_point() or a.is_complex()):
        # CUDA has no integer product.
        return wrap(widened(torch.matmul, a.cpu(), b.cpu(), modular=True).to(a.device))
    return wrap(widened(torch.matmul, a, b, modular=True))


@op
def mm(input: TensorBase, mat2: TensorBase) -> Tensor:
    """The product of two matrices."""
    checks.rank("input", unwrap(input), 2)
    checks.rank("mat2", unwrap(mat2), 2)
    return matmul(input, mat2)


@keywords(input_x="input")
@op
def bmm(input: TensorBase, mat2: TensorBase) -> Tensor:
    """The products of two batches of matrices. The batch axes broadcast."""
    for name, t in (("input", unwrap(input)), ("mat2", unwrap(mat2))):
        if t.ndim < 2:
            raise ValueError(f"'{name}' must have at least 2 axes, but got shape {tuple(t.shape)}.")
    return matmul(input, mat2)


@op
def dense(input: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    x, w, b = unwrap(input), unwrap(weight), unwrap_optional(bias)
    checks.same_dtype("input", x, "weight", w)
    checks.same_dtype("input", x, "bias", b)
    return wrap(F.linear(x, w, b))


@op
def bias_add(input_x: TensorBase, bias: TensorBase, *, data_format: str = "NCHW") -> Tensor:
    """Add one value to each channel."""
    x, b = checks.rank("input_x", unwrap(input_x), 2, 3, 4, 5), unwrap(bias)
    checks.same_dtype("input_x", x, "bias", b)
    channel = x.ndim - 1 if data_format == "NHWC" else 1
    checks.shape_is("bias", b, x.shape[channel : channel + 1])
    return wrap(widened(torch.add, x, b.reshape(-1, *[1] * (x.ndim - 1 - channel)), modular=True))
