"""Norms of vectors and matrices, and the distances and rescalings that come from them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import Type, is_inexact, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import promote
from ms_compat._ops.linalg._matrix import in_single, inexact, matrices
from ms_compat._ops.reduction import reduction

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cdist", "cosine_similarity", "dist", "matrix_norm", "norm", "pdist", "renorm", "vector_norm"]

MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)

LEAST_NORM = 1e-12
"""The floor of `LpNorm`, and so of what MindSpore builds on it. It keeps `x / norm` finite where `x` is zero."""


@op
@declare.departure("The gradient of a 2-norm at zero is 0, where that of `ops.norm(x)` is NaN in MindSpore")
@declare.refused(
    "An `ord` over more than two axes, where MindSpore returns None (ValueError). A float `ord` with no `dim` gives"
    " the norm of all elements"
)
def norm(
    A: TensorBase, ord: float | str | None = None, dim: Axes = None, keepdim: bool = False, *, dtype: Type | None = None
) -> Tensor:
    """The norm of vectors along one axis, or of matrices along two. With no `ord`, the root of the sum of squares."""
    t, keepdim = _converted(A, dtype), bool(keepdim)
    axes = checks.axes("dim", dim if dim is None else checks.instance("dim", dim, int, tuple), t.ndim)
    if isinstance(ord, TensorBase):
        ord = float(ord._t)
    if (ord is None and (dim is None or len(axes) <= 2)) or (ord == 2 and dim is None and t.ndim == 1):
        return wrap(_of_vectors(t, 2, axes, keepdim))
    if len(axes) == 2:
        checks.one_of("ord", ord, MATRIX_ORDERS)
        # MindSpore takes the finite orders only as ints. As floats, they all give the Frobenius norm.
        return wrap(_of_matrices(t, "fro" if isinstance(ord, float) and math.isfinite(ord) else ord, axes, keepdim))
    if len(axes) != 1 and not (dim is None and isinstance(ord, float)):  # MindNLP clips gradients with that call
        raise ValueError(f"'dim' must name 1 or 2 axes, but got {dim} for shape {tuple(t.shape)} and 'ord' {ord!r}.")
    p = checks.real("ord", ord)
    if isinstance(p, int) and p > 0 and not t.is_complex():
        return lp_norm(wrap(t), axes, p, keepdim)
    return wrap(_of_vectors(t, p, axes, keepdim))


@op
def vector_norm(
    x: TensorBase, ord: float = 2, axis: Axes = None, keepdims: bool = False, *, dtype: Type | None = None
) -> Tensor:
    """The norm of the vectors that span `axis`."""
    t = _converted(x, dtype)
    if not isinstance(ord, int | float):
        raise ValueError(f"'ord' must be a number, but got {ord!r}.")
    axes = checks.axes("axis", axis if axis is None else checks.instance("axis", axis, int, tuple), t.ndim)
    return wrap(_of_vectors(t, ord, axes, checks.flag("keepdims", keepdims)))


@op
def matrix_norm(
    A: TensorBase,
    ord: float | str = "fro",
    axis: Axes = (-2, -1),
    keepdims: bool = False,
    *,
    dtype: Type | None = None,
) -> Tensor:
    """The norm of the matrices whose rows and columns lie along `axis`."""
    t = matrices("A", _converted(A, dtype))
    if len(checks.integers("axis", checks.instance("axis", axis, tuple, list))) != 2:
        raise ValueError(f"'axis' must name 2 axes, but got {axis}.")
    ord = checks.one_of("ord", ord, MATRIX_ORDERS)
    return wrap(_of_matrices(t, ord, checks.axes("axis", axis, t.ndim), checks.flag("keepdims", keepdims)))


@op
def lp_norm(input: TensorBase, axis: Axes, p: int = 2, keep_dims: bool = False, epsilon: float = LEAST_NORM) -> Tensor:
    """The `p`-norm along `axis`, and at least `epsilon`."""
    t = checks.floating("input", unwrap(input))
    return wrap(torch.linalg.vector_norm(t, p, checks.axes("axis", axis, t.ndim), keep_dims).clamp(min=epsilon))


def _converted(x: TensorBase, dtype: Type | None) -> torch.Tensor:
    t = unwrap(x)
    return t if dtype is None else t.to(torch_dtype(dtype))


def _of_vectors(t: torch.Tensor, p: float, axes: tuple[int, ...], keepdim: bool) -> torch.Tensor:
    if p == 0:
        return reduction.sum(wrap((t != 0).to(t.dtype)), axes, keepdim)._t
    if math.isinf(p):
        return _extreme(t.abs(), p > 0, axes, keepdim)
    length = torch.linalg.vector_norm(t if is_inexact(t.dtype) else t.float(), p, axes, keepdim)
    return length.to(t.dtype) if t.is_complex() and p == 2 else length


def _of_matrices(t: torch.Tensor, ord: Any, axes: tuple[int, ...], keepdim: bool) -> torch.Tensor:
    if ord == "fro":
        return _of_vectors(t, 2, axes, keepdim)
    if ord in ("nuc", 2, -2):  # MindSpore gives these as float32, whatever the input
        wide = t if t.dtype is torch.float64 or t.is_complex() else t.float()
        return torch.linalg.matrix_norm(wide, ord, axes, keepdim).float()
    sums = reduction.sum(wrap(t.abs()), axes[math.isinf(ord)], True)._t
    return _extreme(sums, ord > 0, axes, keepdim)


def _extreme(t: torch.Tensor, largest: bool, axes: tuple[int, ...], keepdim: bool) -> torch.Tensor:
    """Unlike `amax`, this gives the whole gradient to the first of equal elements."""
    for axis in sorted(axes, reverse=True):
        t = (t.max if largest else t.min)(axis, keepdim).values
    return t


@op
def nuclear_norm(x: TensorBase, dim: Axes = None, keepdim: bool = False) -> Tensor:
    """The sum of the singular values. Without `dim`, `x` must be a matrix."""
    t = inexact("x", checks.rank("x", unwrap(x), 2) if dim is None else unwrap(x))
    return wrap(in_single(torch.linalg.matrix_norm, t, "nuc", checks.axes("dim", dim, t.ndim), keepdim))


@op
def euclidean_norm(x: TensorBase, axes: Axes, keep_dims: bool = False) -> Tensor:
    """The root of the sum of squares, in the type of `x`."""
    t = unwrap(x)
    wide = t if is_inexact(t.dtype) else t.double()
    return wrap(torch.linalg.vector_norm(wide, 2, checks.axes("axes", axes, t.ndim), keep_dims).to(t.dtype))


@op
def l2_normalize(x: TensorBase, axis: int = 0, epsilon: float = 1e-4) -> Tensor:
    """Scale to length 1 along `axis`. `epsilon` is a floor for the squared length."""
    t = checks.floating("x", unwrap(x))
    axis = checks.axis("axis", axis, t.ndim)
    return wrap(in_single(lambda v: v / v.square().sum(axis, keepdim=True).clamp(min=epsilon).sqrt(), t))


@op
def normalize(input: TensorBase, p: float = 2.0, dim: Axes = 1, eps: float = 1e-12) -> Tensor:
    """Scale to a `p`-norm of 1 along `dim`. `eps` is a floor for the norm."""
    t = inexact("input", unwrap(input))
    lengths = torch.linalg.vector_norm(t, checks.real("p", p), checks.axes("dim", dim, t.ndim), keepdim=True)
    return wrap(t / lengths.clamp(min=checks.real("eps", eps)))


@renamed(input_x="input", dim="axis")
@op
def renorm(input: TensorBase, p: int, axis: int, maxnorm: float) -> Tensor:
    """Scale down each slice along `axis` whose `p`-norm exceeds `maxnorm`."""
    t = inexact("input", unwrap(input))
    checks.integer("p", p, at_least=1)
    checks.real("maxnorm", checks.instance("maxnorm", maxnorm, float), low=0)
    # torch refuses vectors, so the slices get an axis to span.
    return wrap(torch.renorm(t.unsqueeze(-1), p, checks.axis("axis", axis, t.ndim), maxnorm).squeeze(-1))


@op
def cosine_similarity(x1: TensorBase, x2: TensorBase, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine between vectors along `dim`. `eps` is a floor for the product of their lengths, not for each."""
    a, b = promote(wrap(unwrap(x1)), wrap(unwrap(x2)))
    lengths = lp_norm(wrap(a), checks.integer("dim", dim))._t * lp_norm(wrap(b), dim)._t
    return wrap((a * b).sum(dim) / lengths.clamp(min=eps))


@op
def dist(input: TensorBase, other: TensorBase, p: int = 2) -> Tensor:
    """The `p`-norm of `input - other`."""
    difference = torch.sub(*promote(wrap(unwrap(input)), wrap(unwrap(other))))
    if not difference.ndim:
        return wrap(difference.abs())
    return lp_norm(wrap(difference), None, checks.integer("p", p, at_least=0))


@renamed(x="x1", y="x2")
@op
def cdist(x1: TensorBase, x2: TensorBase, p: float = 2.0) -> Tensor:
    """The distance from each row of `x1` to each row of `x2`."""
    a, b = checks.floating("x1", matrices("x1", unwrap(x1))), matrices("x2", unwrap(x2))
    checks.same_dtype("x1", a, "x2", b)
    # By default torch expands the square, which loses the small distances.
    return wrap(in_single(torch.cdist, a, b, distance_order(p), "donot_use_mm_for_euclid_dist"))


@renamed(x="input")
@op
def pdist(input: TensorBase, p: float = 2.0) -> Tensor:
    """The distance between each two rows."""
    t = checks.floating("input", checks.rank("input", unwrap(input), 2))
    return wrap(in_single(torch.pdist, t, distance_order(p)))


def distance_order(p: float) -> float:
    return checks.real("p", checks.instance("p", p, float), low=0)
