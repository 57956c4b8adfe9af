"""Primitives for matrix products."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import linalg, shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["BatchMatMul", "BiasAdd", "Dense", "MatMul"]


class _Product(Primitive):
    @api
    def __init__(self, transpose_a: bool = False, transpose_b: bool = False) -> None:
        super().__init__()
        self.transpose_a = checks.flag("transpose_a", transpose_a)
        self.transpose_b = checks.flag("transpose_b", transpose_b)

    def _oriented(self, a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
        return (
            shaping.swapaxes(a, -1, -2) if self.transpose_a else a,
            shaping.swapaxes(b, -1, -2) if self.transpose_b else b,
        )


class MatMul(_Product):
    """The product of two matrices, either of which may be transposed first."""

    def __call__(self, input: Tensor, mat2: Tensor) -> Tensor:
        return linalg.mm(*self._oriented(input, mat2))


class BatchMatMul(_Product):
    """`MatMul` for batches of matrices."""

    def __call__(self, x: Tensor, y: Tensor) -> Tensor:
        return linalg.bmm(*self._oriented(x, y))


class Dense(Primitive):
    """Primitive form of `ops.dense`."""

    __call__ = staticmethod(linalg.dense)


class BiasAdd(Primitive):
    """Primitive form of `ops.bias_add`."""

    @api
    def __init__(self, data_format: str = "NCHW") -> None:
        super().__init__()
        self.format = checks.one_of("data_format", data_format, ("NCHW", "NHWC", "NCDHW"))

    def __call__(self, input_x: Tensor, bias: Tensor) -> Tensor:
        return linalg.bias_add(input_x, bias, data_format=self.format)
