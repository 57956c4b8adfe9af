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


def follow(weights: Tensors, gradients: Tensors, moments: Tensors, lr: float, keep: float, nesterov: bool) -> None:
    steps = torch._foreach_add(gradients, moments, alpha=keep) if nesterov else moments
    torch._foreach_add_(weights, steps, alpha=-lr)


def momentum(weights: Tensors, gradients: Tensors, moments: Tensors, lr: float, keep: float, nesterov: bool) -> None:
    torch._foreach_mul_(moments, keep)
    torch._foreach_add_(moments, gradients)
    follow(weights, gradients, moments, lr, keep, nesterov)


def sgd(
    weights: Tensors,
    gradients: Tensors,
    moments: Tensors,
    is_first: Tensors,
    lr: float,
    keep: float,
    dampening: float,
    nesterov: bool,
) -> None:
    """`is_first` holds ones until the first step with momentum, which is not damped."""
    if not keep:
        torch._foreach_add_(weights, gradients, alpha=-lr)
        return
    if dampening:
        damped = torch._foreach_mul(gradients, 1 - dampening)
        gradients = list(torch._foreach_addcmul(damped, gradients, is_first, value=dampening))
    torch._foreach_zero_(is_first)
    momentum(weights, gradients, moments, lr, keep, nesterov)
