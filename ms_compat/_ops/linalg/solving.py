"""Solvers for linear systems. Each takes a batch of them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._ops.linalg._matrix import in_single, inexact, matrices, pivots, refusing_singular, square

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cholesky_solve", "lstsq", "lu_solve", "matrix_solve"]


def _right_side(name: str, x: TensorBase, matrix: torch.Tensor) -> torch.Tensor:
    t = matrices(name, unwrap(x))
    checks.same_dtype("the matrix", matrix, name, t)
    return checks.shape_is(name, t, (*t.shape[:-2], matrix.shape[-2], t.shape[-1]))


@op
def matrix_solve(matrix: TensorBase, rhs: TensorBase, adjoint: bool = False) -> Tensor:
    """The `x` in `matrix @ x = rhs`, or in `matrix.H @ x = rhs`."""
    a = square("matrix", unwrap(matrix))
    b = _right_side("rhs", rhs, a)
    checks.shape_is("rhs", b, (*a.shape[:-1], b.shape[-1]))
    with refusing_singular("matrix"):
        return wrap(in_single(torch.linalg.solve, a.mH if checks.flag("adjoint", adjoint) else a, b))


@op
def solve_triangular(
    matrix: TensorBase, rhs: TensorBase, lower: bool, trans: str = "N", unit_diagonal: bool = False
) -> Tensor:
    """The `x` in `matrix @ x = rhs`, reading one triangle. `trans` is "T" to transpose that, or "C" to adjoin it."""
    a = square("matrix", unwrap(matrix))
    b = _right_side("rhs", rhs, a)
    a, upper = (a, not lower) if trans == "N" else (a.mT if trans == "T" else a.mH, lower)
    return wrap(in_single(torch.linalg.solve_triangular, a, b, upper=upper, unitriangular=unit_diagonal).resolve_conj())


@op
def triangular_solve(
    b: TensorBase, A: TensorBase, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> tuple[Tensor, Tensor]:
    """The `x` in `A @ x = b` for a triangular `A`, and a copy of `A`."""
    trans = "T" if checks.flag("transpose", transpose) else "N"
    x = solve_triangular(A, b, not checks.flag("upper", upper), trans, checks.flag("unitriangular", unitriangular))
    return x, wrap(unwrap(A).expand(*x.shape[:-1], -1).clone())


@op
def cholesky_solve(input: TensorBase, input2: TensorBase, upper: bool = False) -> Tensor:
    """The `x` in `a @ x = input`, where `input2` is the Cholesky factor of `a`."""
    factor = square("input2", unwrap(input2))
    b = _right_side("input", input, factor)
    return wrap(in_single(torch.cholesky_solve, b, factor, checks.flag("upper", upper)))


@op
def lu_solve(b: TensorBase, LU_data: TensorBase, LU_pivots: TensorBase, *, adjoint: bool = False) -> Tensor:
    """The `x` in `a @ x = b`, from the packed LU factors of `a` and their pivots, which count from 1."""
    lu = square("LU_data", unwrap(LU_data))
    swaps = pivots("LU_pivots", unwrap(LU_pivots), lu.shape[-1])
    return wrap(in_single(torch.linalg.lu_solve, lu, swaps, _right_side("b", b, lu), adjoint=adjoint))


@op
@declare.departure("`lstsq` of a matrix that lacks full rank gives the shortest solution, and MindSpore another one")
def lstsq(input: TensorBase, A: TensorBase) -> Tensor:
    """The shortest `x` that minimizes `|input @ x - A|`, always as a matrix."""
    checks.rank("input", unwrap(input), 2)
    b = checks.rank("A", unwrap(A), 1, 2)
    return least_squares(input, wrap(b[:, None] if b.ndim == 1 else b))


@op
def least_squares(matrix: TensorBase, rhs: TensorBase, l2_regularizer: TensorBase | None = None) -> Tensor:
    """The shortest `x` that minimizes `|matrix @ x - rhs|**2 + l2_regularizer * |x|**2`."""
    a = inexact("matrix", matrices("matrix", unwrap(matrix)))
    b = _right_side("rhs", rhs, a)
    if l2_regularizer is not None:
        columns = a.shape[-1]
        weight = checks.rank("l2_regularizer", unwrap(l2_regularizer), 0).detach().sqrt().to(a.dtype)
        ridge = weight * torch.eye(columns, dtype=a.dtype, device=a.device)
        a, b = torch.cat([a, ridge.expand(*a.shape[:-2], -1, -1)], -2), F.pad(b, (0, 0, 0, columns))
    # On CUDA, `torch.linalg.lstsq` assumes full rank. The double precision keeps small singular values in play.
    wide = torch.promote_types(a.dtype, torch.float64)
    reciprocal = torch.linalg.pinv(a.to(wide), rtol=torch.finfo(torch.promote_types(a.dtype, torch.float32)).eps)
    return wrap((reciprocal @ b.to(wide)).to(a.dtype))


@op
def tridiagonal_matmul(superdiag: TensorBase, maindiag: TensorBase, subdiag: TensorBase, rhs: TensorBase) -> Tensor:
    """The product of a tridiagonal matrix and `rhs`. The last of `superdiag` and the first of `subdiag` are unused."""
    t, columns = matrices("rhs", unwrap(rhs)), []
    for name, x in (("superdiag", superdiag), ("maindiag", maindiag), ("subdiag", subdiag)):
        checks.same_dtype(name, unwrap(x), "rhs", t)
        columns.append(checks.shape_is(name, unwrap(x), (*t.shape[:-2], 1, t.shape[-2])).mT)
    above, main, below = columns
    from_next = F.pad(above[..., :-1, :] * t[..., 1:, :], (0, 0, 0, 1))
    from_previous = F.pad(below[..., 1:, :] * t[..., :-1, :], (0, 0, 1, 0))
    return wrap(main * t + from_next + from_previous)
