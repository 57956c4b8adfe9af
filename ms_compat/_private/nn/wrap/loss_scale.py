"""`mindspore.nn.wrap.loss_scale`."""

from ms_compat import ops
from ms_compat.common.tensor import Tensor

__all__ = ["_grad_overflow"]

_grad_overflow = ops.MultitypeFuncGraph("_grad_overflow")


@_grad_overflow.register("Tensor")
def _status(gradient: Tensor) -> Tensor:
    return ops.FloatStatus()(gradient)
