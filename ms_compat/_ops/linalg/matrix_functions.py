"""Determinants, inverses, powers and other functions of a square matrix. Each takes a batch of them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.dtypes import from_torch_dtype, is_inexact
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import operand
from ms_compat._ops.linalg import norms
from ms_compat._ops.linalg._matrix import in_single, inexact, matrices, multiply, refusing_singular, square

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "cholesky_inverse",
    "cond",
    "det",
    "inverse",
    "log_matrix_determinant",
    "logdet",
    "matrix_determinant",
    "matrix_exp",
    "matrix_power",
    "pinv",
    "slogdet",
]

_MOST_ROOTS = 64
_MOST_NEWTON_STEPS = 100
_LOGARITHM_TERMS = 12


@renamed(x="input")
@op
def det(input: TensorBase) -> Tensor:
    """The determinant."""
    return wrap(in_single(torch.linalg.det, square("input", unwrap(input))))


@op
def logdet(input: TensorBase) -> Tensor:
    """The logarithm of the determinant, which is NaN if that is negative."""
    return wrap(in_single(torch.logdet, square("input", unwrap(input))))


@renamed(x="input")
@op
def slogdet(input: TensorBase) -> tuple[Tensor, ...]:
    """The sign of the determinant, and the logarithm of its size."""
    t = square("input", unwrap(input))
    return wrap_all(part.to(t.dtype) for part in in_single(torch.linalg.slogdet, t))


@op
@declare.departure(
    "The inverse of a singular matrix is not finite, and its `cond` is infinite. MindSpore's CPU gives finite "
    "numbers that mean nothing"
)
def inverse(input: TensorBase, *, adjoint: bool = False) -> Tensor:
    """The inverse. That of a singular matrix is not finite, and raises nothing."""
    t = square("input", unwrap(input))
    return wrap(in_single(torch.linalg.inv_ex, t.mH if adjoint else t)[0])


@op
def cholesky_inverse(input_x: TensorBase, upper: bool = False) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is `input_x`. Unlike torch, this reads both triangles."""
    root = inverse(input_x, adjoint=checks.flag("upper", upper))._t
    return wrap(root.mH @ root)


@op
def pinv(
    x: TensorBase,
    *,
    atol: float | TensorBase | None = None,
    rtol: float | TensorBase | None = None,
    hermitian: bool = False,
) -> Tensor:
    """The pseudoinverse. A singular value counts as zero up to `max(atol, rtol * the largest)`."""
    t = inexact("x", matrices("x", unwrap(x)))
    if rtol is None:
        rtol = max(t.shape) * torch.finfo(t.dtype).eps if atol is None else 0.0
    floor, ratio = (
        torch.as_tensor(operand(tol), device=t.device).double() for tol in (0 if atol is None else atol, rtol)
    )
    return wrap(in_single(torch.linalg.pinv, t, atol=floor, rtol=ratio, hermitian=checks.flag("hermitian", hermitian)))


@op
@declare.departure(
    "The inverse of a singular matrix is not finite, and its `cond` is infinite. MindSpore's CPU gives finite "
    "numbers that mean nothing"
)
def cond(A: TensorBase, p: float | str | None = None) -> Tensor:
    """The `p`-norm of a matrix times that of its inverse. It is infinite for a singular matrix."""
    t, p = inexact("A", matrices("A", unwrap(A))), 2 if p is None else p
    if isinstance(p, int) and abs(p) == 2:
        ratio = in_single(torch.linalg.cond, t, p).float()
    else:
        reciprocal = inverse(A)._t
        sizes = [norms.norm(wrap(m), p, (-2, -1))._t for m in (t, reciprocal.nan_to_num(0, 0, 0))]
        ratio = torch.where(reciprocal.isfinite().all((-2, -1)), sizes[0] * sizes[1], torch.nan)
    return wrap(ratio.masked_fill(ratio.isnan() & ~t.isnan().any((-2, -1)), torch.inf))


@op
def matrix_power(input: TensorBase, n: int) -> Tensor:
    """The product of `n` copies, or of `-n` copies of the inverse."""
    t, n = matrices("input", unwrap(input)), checks.integer("n", n)
    if is_inexact(t.dtype):
        with refusing_singular("input"):
            return wrap(in_single(torch.linalg.matrix_power, t, n))
    if n < 0:
        raise ValueError(f"'n' must be at least 0 for a matrix of type {from_torch_dtype(t.dtype)}, but got {n}.")
    return wrap(multiply(lambda m: torch.linalg.matrix_power(m, n), t))


@op
def matrix_exp(input: TensorBase) -> Tensor:
    """The matrix exponential."""
    return wrap(in_single(torch.linalg.matrix_exp, square("input", unwrap(input)).contiguous()))


@op
def matrix_logarithm(x: TensorBase) -> Tensor:
    """The principal logarithm of a complex matrix.

    Square roots bring the matrix near the identity, where a series converges fast. Unlike the way through
    eigenvectors, that holds for a matrix which has too few of them.
    """
    t = square("x", unwrap(x))
    if not t.is_complex():
        raise TypeError(f"'x' must have a complex type, but got {from_torch_dtype(t.dtype)}.")
    m, eye = t.to(torch.complex128), torch.eye(t.shape[-1], dtype=torch.complex128, device=t.device)
    turn = _turn_off_the_cut(m.detach())
    m, roots = m * torch.exp(-turn), 0
    with refusing_singular("x"):
        while roots < _MOST_ROOTS and (torch.linalg.matrix_norm(m - eye) > 0.25).any():
            m, roots = _square_root(m), roots + 1
    z = torch.linalg.solve(m + eye, m - eye)  # log(m) = 2 atanh(z)
    series = torch.zeros_like(z)
    for k in reversed(range(_LOGARITHM_TERMS)):
        series = eye / (2 * k + 1) + z @ z @ series
    return wrap((2.0 ** (roots + 1) * z @ series + turn * eye).to(t.dtype))


def _turn_off_the_cut(m: torch.Tensor) -> torch.Tensor:
    """`1j * angle` for a rotation that centres the eigenvalues. Newton's method finds no root of a negative one."""
    angles = torch.linalg.eigvals(m).angle()
    angles = torch.where(angles < 1e-12 - torch.pi, torch.pi, angles)
    return 0.5j * (angles.amax(-1) + angles.amin(-1))[..., None, None]


def _square_root(m: torch.Tensor) -> torch.Tensor:
    """The Denman-Beavers iteration."""
    root, reciprocal = m, torch.eye(m.shape[-1], dtype=m.dtype, device=m.device)
    for _ in range(_MOST_NEWTON_STEPS):
        last = root
        root, reciprocal = (root + torch.linalg.inv(reciprocal)) / 2, (reciprocal + torch.linalg.inv(root)) / 2
        if (torch.linalg.matrix_norm(root - last) <= 1e-12 * torch.linalg.matrix_norm(root)).all():
            break
    return root


matrix_determinant = det
log_matrix_determinant = slogdet
