"""Primitives for loss functions."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import activation, creation, effects, loss
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits"]


class SoftmaxCrossEntropyWithLogits(Primitive):
    """The cross entropy of each row, and its gradient with respect to the logits."""

    def __call__(self, logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        losses = loss.softmax_cross_entropy(logits, labels)
        return losses, effects.stop_gradient(activation.softmax(logits) - labels)


class SparseSoftmaxCrossEntropyWithLogits(Primitive):
    """The mean cross entropy with class indices or, with `is_grad`, its gradient with respect to the logits."""

    @api
    def __init__(self, is_grad: bool = False) -> None:
        super().__init__()
        self.is_grad = checks.flag("is_grad", is_grad)

    def __call__(self, logits: Tensor, labels: Tensor) -> Tensor:
        mean_loss = loss.sparse_softmax_cross_entropy(logits, labels)
        if not self.is_grad:
            return mean_loss
        rows, classes = logits.shape
        return effects.stop_gradient((activation.softmax(logits) - creation.one_hot(labels, classes)) / rows)
