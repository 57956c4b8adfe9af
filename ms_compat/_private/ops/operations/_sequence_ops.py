"""`mindspore.ops.operations._sequence_ops`."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.common import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["TensorToScalar"]


class TensorToScalar(Primitive):
    """The one element of a tensor, as a Python number."""

    @api
    def __call__(self, x: Tensor) -> float:
        return checks.instance("x", x, Tensor).item()
