"""`scipy.linalg` on Tensors. As in MindSpore, `overwrite_*`, `check_finite`, `turbo` and `debug` have no effect."""

from typing import Any

import torch

from ms_compat._core import checks, declare, device
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.errors import api, op
from ms_compat._ops.linalg import decomposition, diagonals, matrix_functions, solving
from ms_compat._ops.linalg._matrix import inexact, matrices, square
from ms_compat._ops.linalg._matrix import pivots as checked_pivots
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitives._linalg.matrices import Cholesky as Cholesky
from ms_compat.ops.primitives._linalg.matrices import Eigh as Eigh
from ms_compat.scipy.ops import LU, SolveTriangular, transposition

__all__ = [
    "block_diag",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "eigh",
    "inv",
    "lstsq",
    "lu",
    "lu_factor",
    "solve_triangular",
]


def _operand(name: str, x: Tensor, **flags: bool) -> Tensor:
    """`x`, with integers as float64, after checking that each of `flags` is a bool."""
    for flag, value in flags.items():
        checks.flag(flag, value)
    t = unwrap(x)
    if t.dtype not in (torch.int32, torch.int64, torch.float32, torch.float64) and not t.is_complex():
        raise TypeError(f"'{name}' must have a type of at least 32 bits, but got {from_torch_dtype(t.dtype)}.")
    return wrap(t.double() if t.dtype in (torch.int32, torch.int64) else t)


def _square(name: str, x: Tensor, **flags: bool) -> Tensor:
    return wrap(square(name, checks.rank(name, _operand(name, x, **flags)._t, 2)))


@op
def block_diag(*arrs: Tensor) -> Tensor:
    """The matrix with `arrs` along its diagonal."""
    return diagonals.block_diag(*arrs) if arrs else wrap(torch.zeros(1, 0, device=device.current()))


@api
@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def inv(a: Tensor, overwrite_a: bool = False, check_finite: bool = True) -> Tensor:
    """The inverse."""
    return matrix_functions.inverse(_square("a", a, overwrite_a=overwrite_a, check_finite=check_finite))


@api
@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def det(a: Tensor, overwrite_a: bool = False, check_finite: bool = True) -> Tensor:
    """The determinant."""
    return matrix_functions.det(_square("a", a, overwrite_a=overwrite_a, check_finite=check_finite))


@api
@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def cholesky(a: Tensor, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True) -> Tensor:
    """The upper or lower Cholesky factor. Either is read from the lower triangle of `a`."""
    factor = decomposition.cholesky(_square("a", a, lower=lower, overwrite_a=overwrite_a, check_finite=check_finite))
    return factor if lower else wrap(factor._t.mH.resolve_conj())


@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def cho_factor(
    a: Tensor, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Tensor, bool]:
    """What `cho_solve` takes: the Cholesky factor, and `lower`."""
    return cholesky(a, lower, overwrite_a, check_finite), lower


@api
@declare.no_effect("overwrite_b check_finite", "As in MindSpore")
def cho_solve(
    c_and_lower: tuple[Tensor, bool], b: Tensor, overwrite_b: bool = False, check_finite: bool = True
) -> Tensor:
    """The `x` in `a @ x = b`, from `cho_factor(a)`."""
    c, lower = c_and_lower
    factor = _square("c", c, lower=lower, overwrite_b=overwrite_b, check_finite=check_finite)
    return wrap(solving.cholesky_solve(_columns(b), factor, not lower)._t.reshape(b.shape))


def _columns(b: Tensor) -> Tensor:
    t = checks.rank("b", _operand("b", b)._t, 1, 2)
    return wrap(t[:, None] if t.ndim == 1 else t)


@declare.no_effect("overwrite_b check_finite debug", "As in MindSpore")
def solve_triangular(
    a: Tensor,
    b: Tensor,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    debug: Any = None,
    check_finite: bool = True,
) -> Tensor:
    """The `x` in `a @ x = b` for a triangular `a`, which `trans` may transpose or adjoin."""
    return SolveTriangular(lower, unit_diagonal, trans)(a, b)


@api
@declare.no_effect("overwrite_a overwrite_b check_finite turbo", "As in MindSpore")
@declare.no_effect("type", "As in MindSpore")
@declare.refused("`b` and `eigvals`, as in MindSpore (ValueError)")
def eigh(
    a: Tensor,
    b: None = None,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    turbo: bool = True,
    eigvals: None = None,
    type: int = 1,
    check_finite: bool = True,
) -> Any:
    """The ascending eigenvalues of a Hermitian matrix, and its eigenvectors. `type` would matter only with `b`."""
    t = _square("a", a, overwrite_a=overwrite_a, overwrite_b=overwrite_b, turbo=turbo, check_finite=check_finite)
    checks.instance("type", type, int)
    if b is not None or eigvals is not None:
        raise ValueError(
            f"'{'eigvals' if b is None else 'b'}' must be None: only the whole standard problem is solved."
        )
    return decomposition.eigh(t, checks.flag("lower", lower), not checks.flag("eigvals_only", eigvals_only))


@api
@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def lu_factor(a: Tensor, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Tensor, ...]:
    """What `lu_solve` takes: the packed LU factors, and the row swaps counted from 0."""
    return LU()(_square("a", a, overwrite_a=overwrite_a, check_finite=check_finite))[:2]


@op
@declare.no_effect("overwrite_a check_finite", "As in MindSpore")
def lu(a: Tensor, permute_l: bool = False, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Tensor, ...]:
    """`p`, `l` and `u`, whose product is `a`. With `permute_l`, `p @ l` and `u`."""
    t = _operand("a", a, permute_l=permute_l, overwrite_a=overwrite_a, check_finite=check_finite)._t
    p, lower, upper = torch.linalg.lu(checks.rank("a", t, 2))
    return wrap_all([p @ lower, upper] if permute_l else [p.real.int(), lower, upper])


@api
@declare.no_effect("overwrite_b check_finite", "As in MindSpore")
def lu_solve(
    lu_and_piv: tuple[Tensor, Tensor], b: Tensor, trans: int = 0, overwrite_b: bool = False, check_finite: bool = True
) -> Tensor:
    """The `x` in `a @ x = b`, from `lu_factor(a)`. A `trans` of 1 transposes `a`, and 2 adjoins it."""
    packed = _square("lu", lu_and_piv[0], overwrite_b=overwrite_b, check_finite=check_finite)._t
    letter, swaps = transposition(trans), wrap(unwrap(lu_and_piv[1]) + 1)
    x = solving.lu_solve(_columns(b), wrap(packed.conj() if letter == "T" else packed), swaps, adjoint=letter != "N")
    return wrap(x._t.reshape(b.shape))


@op
def lu_pivots_to_permutation(pivots: Tensor, permutation_size: int) -> Tensor:
    """The order of the rows after the swaps of `lu_factor`."""
    swaps = checked_pivots("pivots", unwrap(pivots) + 1, permutation_size)
    shape = (*swaps.shape[:-1], permutation_size, swaps.shape[-1])
    return wrap(torch.lu_unpack(torch.zeros(shape, device=swaps.device), swaps, False)[0].argmax(-2).int())


@op
@declare.no_effect("rcond", "As in MindSpore")
@declare.departure("`lstsq` of a matrix that lacks full rank gives the shortest solution, and MindSpore another one")
def lstsq(A: Tensor, B: Tensor, rcond: float | None = None, driver: str | None = None) -> tuple[Tensor, ...]:
    """The least-squares solution, the squared residuals, the rank and the singular values.

    `driver` decides which of the last three are filled in. As in MindSpore, `rcond` has no effect.
    """
    a, b = inexact("A", matrices("A", unwrap(A))), unwrap(B)
    checks.one_of("driver", driver, (None, "gels", "gelsy", "gelsd", "gelss"))
    vectors = b.ndim == a.ndim - 1
    b = b[..., None] if vectors else b
    x = solving.least_squares(A, wrap(b))._t
    values = torch.linalg.svdvals(a.detach())
    rank = (values > values[..., :1] * torch.finfo(values.dtype).eps * max(a.shape[-2:])).sum(-1)
    has_residuals = driver not in (None, "gelsy") and a.shape[-2] > a.shape[-1]
    return wrap_all(
        [
            x[..., 0] if vectors else x,
            (a @ x - b).detach().abs().square().sum(-2) if has_residuals else values.new_empty(0),
            rank.new_empty(0) if driver == "gels" else rank,
            values if driver in ("gelsd", "gelss") else values.new_empty(0),
        ]
    )
