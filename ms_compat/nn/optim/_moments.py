"""Moving averages of gradients, and the step that they give."""

from collections.abc import Sequence

import torch

from ms_compat.nn.optim._batch import Tensors


def track_squares(squares: Tensors, gradients: Tensors, keep: float) -> None:
    torch._foreach_mul_(squares, keep)
    torch._foreach_addcmul_(squares, gradients, gradients, value=1 - keep)


def track(means: Tensors, squares: Tensors, gradients: Tensors, beta1: float, beta2: float) -> None:
    torch._foreach_lerp_(means, gradients, 1 - beta1)
    track_squares(squares, gradients, beta2)


def roots(squares: Sequence[torch.Tensor], eps: float) -> Tensors:
    """`sqrt(squares) + eps`."""
    denominators = list(torch._foreach_sqrt(list(squares)))
    torch._foreach_add_(denominators, eps)
    return denominators


def descend(weights: Tensors, means: Tensors, squares: Tensors, lr: float, eps: float) -> None:
    torch._foreach_addcdiv_(weights, means, roots(squares, eps), value=-lr)
