"""Products of vectors and matrices, and norms."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import api, op, summarize
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.linalg import contraction, linalg
from ms_compat._ops.linalg._matrix import multiply
from ms_compat._ops.reduction import reduction
from ms_compat._ops.shape import shaping
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, DTypeLike, as_tensor, as_torch, at_least_single, converted, promoted

__all__ = ["cross", "dot", "inner", "kron", "matmul", "matrix_power", "multi_dot", "norm", "outer", "tensordot"]


@api
def matmul(x1: TensorBase, x2: TensorBase, dtype: DTypeLike = None) -> Tensor:
    """`x1 @ x2`."""
    return converted(linalg.matmul(x1, x2), dtype)


def tensordot(a: TensorBase, b: TensorBase, axes: Any = 2) -> Tensor:
    """Sum products over pairs of axes: those in two lists, or so many at the end of `a` and the start of `b`."""
    return contraction.tensor_dot(a, b, axes)


@api
def dot(a: TensorBase, b: TensorBase) -> Tensor:
    """Sum products over the last axis of `a` and the last but one of `b`. A scalar multiplies."""
    ndim = unwrap(b).ndim
    return contraction.tensor_dot(a, b, (-1, max(ndim - 2, 0))) if unwrap(a).ndim and ndim else arithmetic.mul(a, b)


@api
def inner(a: TensorBase, b: TensorBase) -> Tensor:
    """Sum products over the last axis of each. A scalar multiplies."""
    return contraction.inner(a, b) if unwrap(a).ndim and unwrap(b).ndim else arithmetic.mul(a, b)


@api
def outer(a: TensorBase, b: TensorBase) -> Tensor:
    """The matrix of every element of `a` times every element of `b`."""
    return contraction.outer(a, shaping.ravel(b))


@op
def multi_dot(arrays: Sequence[ArrayLike]) -> Tensor:
    """The product of a chain of matrices, in the cheapest order. The first and the last may be vectors."""
    factors = [as_tensor(x) for x in arrays]
    if len(factors) < 2:
        raise ValueError(f"'arrays' must have at least 2 items, but got {summarize(arrays)}.")
    if len(factors) == 2 or not is_inexact(factors[0]._t.dtype):
        return functools.reduce(dot, factors)
    return wrap(torch.linalg.multi_dot([unwrap(x) for x in factors]))


@op
def matrix_power(a: ArrayLike, n: int) -> Tensor:
    """Each square matrix, multiplied by itself `n` times."""
    t, n = as_torch(a), checks.integer("n", n, at_least=0)
    if t.ndim < 2 or t.shape[-1] != t.shape[-2]:
        raise ValueError(f"'a' must hold square matrices, but got shape {tuple(t.shape)}.")
    return wrap(multiply(functools.partial(torch.linalg.matrix_power, n=n), t))


@api
def kron(a: ArrayLike, b: ArrayLike) -> Tensor:
    """A copy of `b` for each element of `a`, scaled by that element."""
    return contraction.kron(*map(wrap, promoted(as_torch(a), as_torch(b))))


@op
def cross(
    a: ArrayLike, b: ArrayLike, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Tensor:
    """Cross products of vectors with 2 or 3 components. For two plane vectors, the third component alone."""
    if axis is not None:
        axisa = axisb = axisc = axis
    s, t = promoted(as_torch(a), as_torch(b))
    s, t = s.movedim(checks.axis("axisa", axisa, s.ndim), -1), t.movedim(checks.axis("axisb", axisb, t.ndim), -1)
    lengths = s.shape[-1], t.shape[-1]
    if not set(lengths) <= {2, 3}:
        raise ValueError(f"the vectors in 'a' and 'b' must have 2 or 3 components, but have {lengths}.")
    spatial = torch.broadcast_tensors(*[torch.nn.functional.pad(v, (0, 3 - v.shape[-1])) for v in (s, t)])
    product = contraction.cross(wrap(spatial[0]), wrap(spatial[1]), -1)._t
    return wrap(
        product[..., 2] if lengths == (2, 2) else product.movedim(-1, checks.axis("axisc", axisc, product.ndim))
    )


@op
@declare.departure("`numpy.norm` of float16 sums in float32. Its gradient at a zero vector is 0")
def norm(x: ArrayLike, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """The vector norm over one axis, or the matrix norm over two. By default the 2-norm of all elements."""
    t, keep = as_torch(x), checks.flag("keepdims", keepdims)
    axes = checks.axes("axis", axis, t.ndim)
    if len(axes) == 1 or (axis is None and ord is None):
        return wrap(_vector_norm(t, 2 if ord is None else ord, axes, keep))
    if len(axes) != 2:
        raise ValueError(f"'axis' must name one axis or two, but got {axis} for shape {tuple(t.shape)}.")
    if ord in ("nuc", 2, -2):
        raise NotImplementedError(f"'ord' cannot be {ord!r} for matrices, which no MindSpore release has.")
    if checks.one_of("ord", ord, (None, "fro", 1, -1, math.inf, -math.inf)) in (None, "fro"):
        return wrap(torch.linalg.vector_norm(t if is_inexact(t.dtype) else t.float(), 2, axes, keep))
    summed, compared = axes if ord in (1, -1) else axes[::-1]
    magnitudes = _magnitudes(t)
    sums = reduction.sum(magnitudes, summed, True, dtype=magnitudes.dtype)
    result = (reduction.amax if ord in (1, math.inf) else reduction.amin)(sums, compared, True)._t
    return wrap(result if keep else result.squeeze(axes))


def _magnitudes(t: torch.Tensor) -> Tensor:
    return wrap(t.abs() if t.is_signed() else t)


def _vector_norm(t: torch.Tensor, ord: Any, axes: tuple[int, ...], keep: bool) -> torch.Tensor:
    if not isinstance(ord, int | float):
        raise ValueError(f"'ord' must be a number for vectors, but got {ord!r}.")
    if math.isinf(ord):
        return (reduction.amax if ord > 0 else reduction.amin)(_magnitudes(t), axes, keep)._t
    if ord == 0:
        return (t != 0).sum(axes, keep).float()
    return torch.linalg.vector_norm(at_least_single(t), ord, axes, keep)
