"""Primitives that factorize matrices, solve systems, or are functions of a matrix."""

from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat._ops.linalg import decomposition, matrix_functions, solving
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "Cholesky",
    "CholeskyInverse",
    "CholeskySolve",
    "Eig",
    "Eigh",
    "Geqrf",
    "LogMatrixDeterminant",
    "Lstsq",
    "LuSolve",
    "LuUnpack",
    "MatrixDeterminant",
    "MatrixExp",
    "MatrixInverse",
    "MatrixLogarithm",
    "MatrixPower",
    "MatrixSolve",
    "MatrixSolveLs",
    "MatrixTriangularSolve",
    "Orgqr",
    "Ormqr",
    "Qr",
    "Svd",
    "TridiagonalMatMul",
]


class _OfTriangle(Primitive):
    @api
    def __init__(self, upper: bool = False) -> None:
        super().__init__()
        self.upper = checks.flag("upper", upper)


class Cholesky(_OfTriangle):
    """Primitive form of `ops.cholesky`."""

    def __call__(self, input_x: Tensor) -> Tensor:
        return decomposition.cholesky(input_x, self.upper)


class CholeskyInverse(_OfTriangle):
    """Primitive form of `ops.cholesky_inverse`."""

    def __call__(self, x: Tensor) -> Tensor:
        return matrix_functions.cholesky_inverse(x, self.upper)


class CholeskySolve(_OfTriangle):
    """Primitive form of `ops.cholesky_solve`."""

    def __call__(self, x1: Tensor, x2: Tensor) -> Tensor:
        return solving.cholesky_solve(x1, x2, self.upper)


class Qr(Primitive):
    """Primitive form of `ops.qr`."""

    @api
    def __init__(self, full_matrices: bool = False) -> None:
        super().__init__()
        self.full_matrices = checks.flag("full_matrices", full_matrices)

    def __call__(self, x: Tensor) -> tuple[Tensor, ...]:
        return decomposition.qr(x, "complete" if self.full_matrices else "reduced")


class Geqrf(Primitive):
    """Primitive form of `ops.geqrf`."""

    __call__ = staticmethod(decomposition.geqrf)


class Orgqr(Primitive):
    """Primitive form of `ops.orgqr`."""

    __call__ = staticmethod(decomposition.orgqr)


class Ormqr(Primitive):
    """Primitive form of `ops.ormqr`."""

    @api
    def __init__(self, left: bool = True, transpose: bool = False) -> None:
        super().__init__()
        self.left = checks.flag("left", left)
        self.transpose = checks.flag("transpose", transpose)

    def __call__(self, x: Tensor, tau: Tensor, other: Tensor) -> Tensor:
        return decomposition.ormqr(x, tau, other, self.left, self.transpose)


class Svd(Primitive):
    """Primitive form of `ops.svd`. Without `compute_uv`, `u` and `v` are single zeros."""

    @api
    def __init__(self, full_matrices: bool = False, compute_uv: bool = True) -> None:
        super().__init__()
        self.full_matrices = checks.flag("full_matrices", full_matrices)
        self.compute_uv = checks.flag("compute_uv", compute_uv)

    def __call__(self, input: Tensor) -> tuple[Tensor, ...]:
        result = decomposition.svd(input, self.full_matrices, self.compute_uv)
        if isinstance(result, tuple):
            return result
        return result, wrap(result._t.new_zeros(1)), wrap(result._t.new_zeros(1))


class Eig(Primitive):
    """Primitive form of `ops.eig`. Without `compute_v`, the vectors are a scalar zero."""

    @api
    def __init__(self, compute_v: bool = False) -> None:
        super().__init__()
        self.compute_v = checks.flag("compute_v", compute_v)

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if self.compute_v:
            return decomposition.eig(x)
        values = decomposition.eigvals(x)
        return values, wrap(values._t.new_zeros(()))


class Eigh(Primitive):
    """The ascending eigenvalues of a Hermitian matrix, and its eigenvectors if asked."""

    @api
    def __init__(self, compute_eigenvectors: bool = True, lower: bool = True) -> None:
        super().__init__()
        self.compute_eigenvectors = checks.flag("compute_eigenvectors", compute_eigenvectors)
        self.lower = checks.flag("lower", lower)

    def __call__(self, A: Tensor) -> Any:
        return decomposition.eigh(A, self.lower, self.compute_eigenvectors)


@declare.no_effect("unpack_data unpack_pivots", "As in MindSpore")
class LuUnpack(Primitive):
    """Primitive form of `ops.lu_unpack`. As in MindSpore, it gives all three factors whatever its flags say."""

    @api
    def __init__(self, unpack_data: bool = True, unpack_pivots: bool = True) -> None:
        super().__init__()
        self.unpack_data = checks.flag("unpack_data", unpack_data)
        self.unpack_pivots = checks.flag("unpack_pivots", unpack_pivots)

    def __call__(self, LU_data: Tensor, LU_pivots: Tensor) -> tuple[Tensor | None, ...]:
        return decomposition.lu_unpack(LU_data, LU_pivots)


class LuSolve(Primitive):
    """Primitive form of `ops.lu_solve`."""

    __call__ = staticmethod(solving.lu_solve)


class MatrixDeterminant(Primitive):
    """Primitive form of `ops.det`."""

    __call__ = staticmethod(matrix_functions.det)


class LogMatrixDeterminant(Primitive):
    """Primitive form of `ops.slogdet`."""

    __call__ = staticmethod(matrix_functions.slogdet)


class MatrixExp(Primitive):
    """Primitive form of `ops.matrix_exp`."""

    __call__ = staticmethod(matrix_functions.matrix_exp)


class MatrixLogarithm(Primitive):
    """The principal logarithm of a complex matrix."""

    __call__ = staticmethod(matrix_functions.matrix_logarithm)


class MatrixPower(Primitive):
    """Primitive form of `ops.matrix_power`."""

    @api
    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = checks.integer("n", n)

    def __call__(self, x: Tensor) -> Tensor:
        return matrix_functions.matrix_power(x, self.n)


class _MaybeAdjoint(Primitive):
    @api
    def __init__(self, adjoint: bool = False) -> None:
        super().__init__()
        self.adjoint = checks.flag("adjoint", adjoint)


class MatrixInverse(_MaybeAdjoint):
    """The inverse of a matrix, or of its adjoint."""

    def __call__(self, x: Tensor) -> Tensor:
        return matrix_functions.inverse(x, adjoint=self.adjoint)


class MatrixSolve(_MaybeAdjoint):
    """Primitive form of `ops.matrix_solve`."""

    def __call__(self, matrix: Tensor, rhs: Tensor) -> Tensor:
        return solving.matrix_solve(matrix, rhs, self.adjoint)


class MatrixTriangularSolve(_MaybeAdjoint):
    """`MatrixSolve` for the lower or the upper triangle of a matrix."""

    @api
    def __init__(self, lower: bool = True, adjoint: bool = False) -> None:
        super().__init__(adjoint)
        self.lower = checks.flag("lower", lower)

    def __call__(self, matrix: Tensor, rhs: Tensor) -> Tensor:
        return solving.solve_triangular(matrix, rhs, self.lower, "C" if self.adjoint else "N")


class MatrixSolveLs(Primitive):
    """The least-squares solution. As in MindSpore, `l2_regularizer` counts only if `fast` is set."""

    @api
    def __init__(self, fast: bool = True) -> None:
        super().__init__()
        self.fast = checks.flag("fast", fast)

    def __call__(self, matrix: Tensor, rhs: Tensor, l2_regularizer: Tensor) -> Tensor:
        return solving.least_squares(matrix, rhs, l2_regularizer if self.fast else None)


class Lstsq(Primitive):
    """Primitive form of `ops.lstsq`. MindSpore takes only the default settings."""

    @api
    def __init__(self, fast: bool = True, l2_regularizer: float = 0.0) -> None:
        super().__init__()
        if fast is not True or l2_regularizer != 0:
            raise TypeError(f"'fast' must be True and 'l2_regularizer' 0.0, but got {fast!r} and {l2_regularizer!r}.")
        self.fast, self.l2_regularizer = fast, l2_regularizer

    def __call__(self, x: Tensor, a: Tensor) -> Tensor:
        return solving.lstsq(x, a)


class TridiagonalMatMul(Primitive):
    """The product of a tridiagonal matrix, given by its three diagonals, and a dense one."""

    __call__ = staticmethod(solving.tridiagonal_matmul)
