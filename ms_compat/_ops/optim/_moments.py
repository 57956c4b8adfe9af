"""Moving averages of gradients, and the step that they give.

`adam`, `momentum`, `descent` and `sgd` are whole steps, and leave all as it was in one that is skipped.
"""

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._ops.optim import _fused
from ms_compat._ops.optim._skipping import undone_if_skipped, verdict
from ms_compat._ops.optim._update_rules import Scalar, Tensors


def times(tensors: Tensors, scale: Scalar) -> Tensors:
    return list(torch._foreach_mul(tensors, _like(tensors, scale)))


def multiply(targets: Tensors, scale: Scalar) -> None:
    torch._foreach_mul_(targets, _like(targets, scale))


def _like(tensors: Tensors, scale: Scalar) -> Any:
    """A GPU takes all the tensors in one launch only if a scale has their type."""
    if isinstance(scale, torch.Tensor) and all(t.dtype is torch.float32 for t in tensors):
        return scale.float()
    return scale


def add_scaled(targets: Tensors, others: Tensors, scale: Scalar) -> None:
    if isinstance(scale, torch.Tensor):
        torch._foreach_add_(targets, times(others, scale))
    else:
        torch._foreach_add_(targets, others, alpha=scale)


def plus_scaled(tensors: Tensors, others: Tensors, scale: Scalar) -> Tensors:
    if isinstance(scale, torch.Tensor):
        return list(torch._foreach_add(tensors, times(others, scale)))
    return list(torch._foreach_add(tensors, others, alpha=scale))


def add_ratios(targets: Tensors, numerators: Tensors, denominators: Sequence[torch.Tensor], scale: Scalar) -> None:
    if isinstance(scale, torch.Tensor):
        numerators, scale = times(numerators, scale), 1
    torch._foreach_addcdiv_(targets, numerators, list(denominators), value=scale)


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


def descend(weights: Tensors, means: Tensors, squares: Tensors, lr: Scalar, eps: float) -> None:
    add_ratios(weights, means, roots(squares, eps), -lr)


def corrections(betas: tuple[float, float], step: Scalar) -> tuple[Scalar, Scalar]:
    """The factors by which the mean and the root mean square fall short, for having started at 0."""
    return 1 - betas[0] ** step, (1 - betas[1] ** step) ** 0.5


def descend_corrected(
    weights: Tensors, means: Tensors, squares: Tensors, lr: Scalar, eps: float, root_share: Scalar
) -> None:
    """`descend`, in which the root is first divided by `root_share`."""
    denominators = list(torch._foreach_sqrt(squares))
    multiply(denominators, 1 / root_share)
    torch._foreach_add_(denominators, eps)
    add_ratios(weights, means, denominators, -lr)


def adam(
    weights: Tensors,
    gradients: Tensors,
    states: list[Tensors],
    lr: Scalar,
    betas: tuple[float, float],
    eps: float,
    *,
    decay: Scalar | None = None,
    step: Scalar | None = None,
    nesterov: bool = False,
) -> None:
    """`states` are the means, the mean squares, and for AMSGrad their maxima. `decay` is decoupled.

    With a `step`, the bias is corrected as in torch, and `eps` is added to the corrected root.
    """
    if not nesterov and not isinstance(decay, torch.Tensor) and _fused.fits(weights, gradients, *states):
        _fused.adam(weights, gradients, states, lr, betas, eps, decay or 0.0, step)
        return
    with undone_if_skipped(weights, *states):
        means, squares = states[:2]
        track(means, squares, gradients, *betas)
        if len(states) > 2:
            torch._foreach_maximum_(states[2], squares)
        if nesterov:
            means = list(torch._foreach_lerp(means, gradients, 1 - betas[0]))
        if decay is not None:
            multiply(weights, 1 - lr * decay)
        if step is None:
            descend(weights, means, states[-1], lr, eps)
        else:
            first, second = corrections(betas, step)
            descend_corrected(weights, means, states[-1], lr / first, eps, second)


def follow(weights: Tensors, gradients: Tensors, moments: Tensors, lr: Scalar, keep: Scalar, nesterov: bool) -> None:
    add_scaled(weights, plus_scaled(gradients, moments, keep) if nesterov else moments, -lr)


def descent(weights: Tensors, gradients: Tensors, lr: Scalar) -> None:
    if _fused.fits(weights, gradients):
        _fused.descend(weights, gradients, lr)
        return
    with undone_if_skipped(weights):
        add_scaled(weights, gradients, -lr)


def momentum(weights: Tensors, gradients: Tensors, moments: Tensors, lr: Scalar, keep: Scalar, nesterov: bool) -> None:
    if _fused.fits(weights, gradients, moments):
        _fused.momentum(weights, gradients, moments, lr, keep, nesterov)
        return
    with undone_if_skipped(weights, moments):
        multiply(moments, keep)
        torch._foreach_add_(moments, gradients)
        follow(weights, gradients, moments, lr, keep, nesterov)


def sgd(
    weights: Tensors,
    gradients: Tensors,
    moments: Tensors,
    is_first: Tensors,
    lr: Scalar,
    keep: Scalar,
    dampening: float,
    nesterov: bool,
) -> None:
    """`is_first` holds ones until the first step with momentum, which is not damped. Without it the state rests."""
    rests = keep == 0
    if rests is True:
        descent(weights, gradients, lr)
        return
    damped = gradients
    if dampening:
        damped = times(gradients, 1 - dampening)
        torch._foreach_addcmul_(damped, gradients, is_first, value=dampening)
    stays_first = rests if (skip := verdict()) is None else skip | rests
    multiply(is_first, stays_first.float() if isinstance(stays_first, torch.Tensor) else 0.0)
    if not isinstance(rests, torch.Tensor):
        momentum(weights, damped, moments, lr, keep, nesterov)
    elif _fused.fits(weights, gradients, damped, moments):
        _fused.momentum(weights, damped, moments, lr, keep, nesterov, unless=rests)
        _fused.descend(weights, gradients, lr, unless=~rests)
    else:
        off = rests.float()
        with undone_if_skipped(weights, moments):
            multiply(moments, keep + off)
            add_scaled(moments, damped, 1 - off)
            follow(weights, damped, moments, lr * (1 - off), keep, nesterov)
            add_scaled(weights, gradients, -lr * off)
