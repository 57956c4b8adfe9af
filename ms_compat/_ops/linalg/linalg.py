"""Matrix products."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import changes, checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widened
from ms_compat._ops import _short_paths
from ms_compat._ops._short_paths import tried_first
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.linalg._matrix import matrices, multiply
from ms_compat._ops.reduction import reduction

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["addbmm", "addmm", "addmv", "addr", "baddbmm", "bias_add", "bidense", "bmm", "dense", "matmul", "mm", "mv"]


@tried_first(_short_paths.matmul)
@renamed(x1="input", x2="other")
@op
def matmul(input: TensorBase, other: TensorBase) -> Tensor:
    """`input @ other`, with NumPy's rules for vectors and batches."""
    a, b = unwrap(input), unwrap(other)
    if a.dtype is not b.dtype and not a.ndim == b.ndim > 1 and changes.matmul_converts_mixed_types:
        a, b = a.float(), b.float()
    checks.same_dtype("input", a, "other", b)
    return wrap(multiply(torch.matmul, a, b))


@op
def mm(input: TensorBase, mat2: TensorBase) -> Tensor:
    """The product of two matrices."""
    checks.rank("input", unwrap(input), 2)
    checks.rank("mat2", unwrap(mat2), 2)
    return matmul(input, mat2)


@tried_first(_short_paths.bmm)
@renamed(input_x="input")
@op
def bmm(input: TensorBase, mat2: TensorBase) -> Tensor:
    """The products of two batches of matrices. The batch axes broadcast."""
    matrices("input", unwrap(input))
    matrices("mat2", unwrap(mat2))
    return matmul(input, mat2)


@op
def mv(mat: TensorBase, vec: TensorBase) -> Tensor:
    """The product of a matrix and a vector."""
    checks.rank("mat", unwrap(mat), 2)
    checks.rank("vec", unwrap(vec), 1)
    return matmul(mat, vec)


@op
def addmm(input: TensorBase, mat1: TensorBase, mat2: TensorBase, *, beta: float = 1, alpha: float = 1) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`."""
    return _blend(input, mm(mat1, mat2), beta, alpha)


@renamed(x="input")
@op
def baddbmm(input: TensorBase, batch1: TensorBase, batch2: TensorBase, beta: float = 1, alpha: float = 1) -> Tensor:
    """`addmm` for batches of matrices."""
    x = unwrap(input)
    checks.same_dtype("input", x, "batch1", unwrap(batch1))
    if not is_inexact(x.dtype):
        beta, alpha = checks.instance("beta", beta, int, bool), checks.instance("alpha", alpha, int, bool)
    return _blend(input, bmm(batch1, batch2), beta, alpha)


@op
def addbmm(input: TensorBase, batch1: TensorBase, batch2: TensorBase, *, beta: float = 1, alpha: float = 1) -> Tensor:
    """`beta * input + alpha * (batch1 @ batch2).sum(0)`."""
    return _blend(input, reduction.sum(bmm(batch1, batch2), 0), beta, alpha)


@renamed(x="input")
@op
def addmv(input: TensorBase, mat: TensorBase, vec: TensorBase, beta: float = 1, alpha: float = 1) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`. For an integer `input`, the factors are truncated."""
    return _blend(input, mv(mat, vec), beta, alpha, truncate=True)


@op
def addr(x: TensorBase, vec1: TensorBase, vec2: TensorBase, beta: float = 1, alpha: float = 1) -> Tensor:
    """`beta * x + alpha * outer(vec1, vec2)`. For an integer `x`, the factors are truncated."""
    a, b = checks.rank("vec1", unwrap(vec1), 1), checks.rank("vec2", unwrap(vec2), 1)
    checks.same_dtype("vec1", a, "vec2", b)
    return _blend(x, wrap(torch.outer(a, b)), beta, alpha, truncate=True)


def _blend(input: TensorBase, product: Tensor, beta: float, alpha: float, truncate: bool = False) -> Tensor:
    """With a `beta` of 0, `input` gives only its shape and type: it may be uninitialized."""
    x = unwrap(input)
    beta, alpha = checks.instance("beta", beta, int, float, bool), checks.instance("alpha", alpha, int, float, bool)
    if truncate and not is_inexact(x.dtype):
        beta, alpha = int(beta), int(alpha)
    terms = ((wrap(torch.zeros_like(x)) if beta == 0 else input, beta), (product, alpha))
    return arithmetic.add(*[t if type(scale) is int and scale == 1 else arithmetic.mul(t, scale) for t, scale in terms])


@tried_first(_short_paths.dense)
@op
def dense(input: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    x, w, b = unwrap(input), unwrap(weight), unwrap_optional(bias)
    checks.same_dtype("input", x, "weight", w)
    checks.same_dtype("input", x, "bias", b)
    if is_inexact(x.dtype):
        return wrap(F.linear(x, w, b))
    y = multiply(torch.matmul, x, w.t())
    return wrap(y if b is None else y + b)


@op
def bidense(input1: TensorBase, input2: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` for each output channel `k`."""
    x, y, w, b = unwrap(input1), unwrap(input2), checks.rank("weight", unwrap(weight), 3), unwrap_optional(bias)
    for name, t in (("input2", y), ("weight", w), ("bias", b)):
        checks.same_dtype("input1", x, name, t)
    checks.shape_is("input1", x, (*x.shape[:-1], w.shape[1]))
    checks.shape_is("input2", y, (*x.shape[:-1], w.shape[2]))
    z = multiply(partial(torch.einsum, "...i,kij,...j->...k"), x, w, y)
    return wrap(z if b is None else z + checks.shape_is("bias", b, w.shape[:1]))


@op
def bias_add(input_x: TensorBase, bias: TensorBase, *, data_format: str = "NCHW") -> Tensor:
    """Add one value to each channel."""
    x, b = checks.rank("input_x", unwrap(input_x), 2, 3, 4, 5), unwrap(bias)
    checks.same_dtype("input_x", x, "bias", b)
    channel = x.ndim - 1 if data_format == "NHWC" else 1
    checks.shape_is("bias", b, x.shape[channel : channel + 1])
    return wrap(widened(torch.add, x, b.reshape(-1, *[1] * (x.ndim - 1 - channel)), modular=True))
