"""The operator classes behind `scipy.linalg` and `scipy.optimize`."""

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.linalg import decomposition, solving
from ms_compat._ops.linalg._matrix import inexact, matrices
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["LU", "Eig", "LinearSumAssignment", "SolveTriangular"]

_TRANSPOSITIONS = ("N", "T", "C")


def transposition(trans: int | str) -> str:
    """The letter for `trans`, which may also be 0, 1 or 2."""
    checks.one_of("trans", checks.instance("trans", trans, int, str), (0, 1, 2, *_TRANSPOSITIONS))
    return trans if isinstance(trans, str) else _TRANSPOSITIONS[trans]


class SolveTriangular(Primitive):
    """The `x` in `a @ x = b` for a triangular `a`. `b` holds matrices, or vectors if it has an axis less than `a`."""

    @api
    def __init__(self, lower: bool = False, unit_diagonal: bool = False, trans: int | str = "N") -> None:
        super().__init__()
        self.lower = checks.flag("lower", lower)
        self.unit_diagonal = checks.flag("unit_diagonal", unit_diagonal)
        self.trans = transposition(trans)

    @op
    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        matrix, rhs = unwrap(a), unwrap(b)
        checks.same_dtype("a", matrix, "b", rhs)
        dtype = torch.float64 if matrix.dtype is torch.int64 else torch.result_type(matrix, 1.0)
        vectors = rhs.ndim == matrix.ndim - 1
        system = wrap_all([matrix.to(dtype), (rhs[..., None] if vectors else rhs).to(dtype)])
        x = solving.solve_triangular(system[0], system[1], self.lower, self.trans, self.unit_diagonal)
        return wrap(x._t[..., 0]) if vectors else x


class LU(Primitive):
    """The packed LU factors, the row swaps counted from 0, and the permutation matrix `p` in `x = p @ l @ u`."""

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, ...]:
        packed, swaps, _ = torch.linalg.lu_factor_ex(inexact("x", matrices("x", unwrap(x))))
        permutation = torch.lu_unpack(packed.detach(), swaps, unpack_data=False)[0]
        return wrap_all([packed, swaps - 1, permutation.real.int()])


class Eig(Primitive):
    """`ops.eig`, or `ops.eigvals` without `compute_v`."""

    @api
    def __init__(self, compute_v: bool = True) -> None:
        super().__init__()
        self.compute_v = checks.flag("compute_v", compute_v)

    def __call__(self, a: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        return decomposition.eig(a) if self.compute_v else decomposition.eigvals(a)


class LinearSumAssignment(Primitive):
    """The rows and the columns of the cheapest matching among the first `dimension_limit` columns, padded with -1."""

    @op
    def __call__(self, cost_matrix: Tensor, dimension_limit: Tensor | int, maximize: bool) -> tuple[Tensor, ...]:
        from scipy.optimize import linear_sum_assignment  # slow to import

        costs = checks.rank("cost_matrix", unwrap(cost_matrix), 2).detach()
        allowed = costs[:, : checks.integer("dimension_limit", dimension_limit, at_least=1)].cpu().double().numpy()
        pairs = [torch.from_numpy(found) for found in linear_sum_assignment(allowed, checks.flag("maximize", maximize))]
        return wrap_all(F.pad(found, (0, min(costs.shape) - len(found)), value=-1).to(costs.device) for found in pairs)
