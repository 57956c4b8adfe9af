"""Factorizations of matrices. Each takes a batch of them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.linalg._matrix import LinAlgError, in_single, inexact, matrices, pivots, square

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cholesky", "eig", "eigvals", "geqrf", "lu_unpack", "orgqr", "ormqr", "qr", "svd"]


@op
@declare.departure("The Cholesky factor is read from one triangle, without a test of symmetry")
def cholesky(input_x: TensorBase, upper: bool = False) -> Tensor:
    """The triangular factor of a positive definite matrix."""
    t, upper = square("input_x", unwrap(input_x)), checks.flag("upper", upper)
    try:
        return wrap(in_single(torch.linalg.cholesky, t, upper=upper))
    except LinAlgError as error:
        raise RuntimeError(f"For 'cholesky', 'input_x' must be positive definite: {error}") from None


@op
def qr(input: TensorBase, mode: str = "reduced") -> tuple[Tensor, ...]:
    """An orthogonal matrix and an upper triangular one, whose product is `input`."""
    if mode not in ("reduced", "complete"):
        raise TypeError(f"'mode' must be 'reduced' or 'complete', but got {mode!r}.")
    return wrap_all(in_single(torch.linalg.qr, inexact("input", matrices("input", unwrap(input))), mode))


@op
def geqrf(input: TensorBase) -> tuple[Tensor, ...]:
    """The QR factorization as R over Householder vectors, and their scales."""
    return wrap_all(in_single(torch.geqrf, inexact("input", matrices("input", unwrap(input)))))


@op
def orgqr(input: TensorBase, input2: TensorBase) -> Tensor:
    """The first columns of Q, from the results of `geqrf`."""
    t, tau = inexact("input", matrices("input", unwrap(input))), unwrap(input2)
    checks.same_dtype("input", t, "input2", tau)
    return wrap(in_single(torch.linalg.householder_product, t, tau))


@op
def ormqr(input: TensorBase, tau: TensorBase, other: TensorBase, left: bool = True, transpose: bool = False) -> Tensor:
    """The product of Q, given by the results of `geqrf`, and `other`."""
    t = inexact("input", matrices("input", unwrap(input)))
    checks.same_dtype("input", t, "tau", unwrap(tau))
    checks.same_dtype("input", t, "other", unwrap(other))
    flags = checks.flag("left", left), checks.flag("transpose", transpose)
    return wrap(in_single(torch.ormqr, t, unwrap(tau), unwrap(other), *flags))


@renamed(a="input")
@op
@declare.departure("The signs and phases of the vectors are LAPACK's. MindSpore's own differ between its back ends")
def svd(input: TensorBase, full_matrices: bool = False, compute_uv: bool = True) -> Tensor | tuple[Tensor, ...]:
    """`s`, `u` and `v`, in that order, such that `input = u @ diag(s) @ v.H`. Without `compute_uv`, `s` alone."""
    t = inexact("input", matrices("input", unwrap(input)))
    checks.flag("full_matrices", full_matrices)
    if not checks.flag("compute_uv", compute_uv):
        return wrap(in_single(torch.linalg.svdvals, t))
    u, s, vh = in_single(torch.linalg.svd, t, full_matrices)
    return wrap_all((s, *[_following(basis, s.shape[-1]) for basis in (u, vh.mH.resolve_conj())]))


def _following(basis: torch.Tensor, count: int) -> torch.Tensor:
    """torch gives the columns past the first `count` no gradient. Here they turn to stay orthogonal to those."""
    if not basis.requires_grad or basis.shape[-1] == count:
        return basis
    leading, rest = basis[..., :count], basis[..., count:].detach()
    overlap = leading @ (leading.mH @ rest)
    return torch.cat([leading, rest - (overlap - overlap.detach())], -1)


@op
@declare.departure("The signs and phases of the vectors are LAPACK's. MindSpore's own differ between its back ends")
def eig(A: TensorBase) -> tuple[Tensor, Tensor]:
    """The complex eigenvalues from the smallest in size, and the eigenvectors as columns."""
    values, vectors = torch.linalg.eig(square("A", unwrap(A)))
    order = values.abs().argsort(stable=True)
    return wrap(values.gather(-1, order)), wrap(vectors.take_along_dim(order.unsqueeze(-2), -1))


@op
def eigvals(A: TensorBase) -> Tensor:
    """The complex eigenvalues, from the smallest in size."""
    values = torch.linalg.eigvals(square("A", unwrap(A)))
    return wrap(values.gather(-1, values.abs().argsort(stable=True)))


@op
def eigh(a: TensorBase, lower: bool = True, vectors: bool = True) -> Tensor | tuple[Tensor, ...]:
    """The ascending eigenvalues of a Hermitian matrix, in its own type, and its eigenvectors as columns."""
    t = square("a", unwrap(a))
    t = t if lower else t.mH
    t = t.tril() + t.tril(-1).mH  # so that the gradient goes to the triangle that is read
    if not vectors:
        return wrap(torch.linalg.eigvalsh(t).to(t.dtype))
    values, columns = torch.linalg.eigh(t)
    return wrap_all((values.to(t.dtype), columns))


@op
def lu_unpack(
    LU_data: TensorBase, LU_pivots: TensorBase, unpack_data: bool = True, unpack_pivots: bool = True
) -> tuple[Tensor | None, ...]:
    """P, L and U from their packed form, whose pivots count from 1. Those not asked for are None."""
    t = matrices("LU_data", unwrap(LU_data))
    swaps = checks.shape_is("LU_pivots", unwrap(LU_pivots), (*t.shape[:-2], min(t.shape[-2:])))
    factors = torch.lu_unpack(t if is_inexact(t.dtype) else t.double(), pivots("LU_pivots", swaps, t.shape[-2]))
    wanted = (unpack_pivots, unpack_data, unpack_data)
    return tuple(wrap(factor.to(t.dtype)) if keep else None for factor, keep in zip(factors, wanted, strict=True))
