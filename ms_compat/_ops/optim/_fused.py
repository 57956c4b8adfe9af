"""torch's fused kernels, which update a weight and its state in one pass, and do nothing in a step that is skipped."""

import functools
import itertools
import math
import operator
from typing import Any

import torch

from ms_compat._core.torch_internals import is_traced
from ms_compat._ops.optim._skipping import verdict
from ms_compat._ops.optim._update_rules import Scalar, Tensors

_dtype = operator.attrgetter("dtype")


def fits(*lists: Tensors) -> bool:
    """The kernels walk raw memory. A compiler does better with the plain formula, and no transform knows them."""
    if not (lists[0][0].is_cpu or lists[0][0].is_cuda) or is_traced():
        return False
    tensors = list(itertools.chain(*lists))
    return set(map(_dtype, tensors)) == {torch.float32} and all(map(torch.Tensor.is_contiguous, tensors))


def adam(
    weights: Tensors,
    gradients: Tensors,
    states: list[Tensors],
    lr: Scalar,
    betas: tuple[float, float],
    eps: float,
    decay: float,
    step: Scalar | None,
) -> None:
    """torch's AdamW. After infinitely many steps it corrects no bias, which is what a `step` of None asks for."""
    place = weights[0].device
    count = _infinity(place) if step is None else _single(step, place)
    means, squares, maxima = (*states, [])[:3]
    settings: Any = {"lr": _rate(lr, place), "beta1": betas[0], "beta2": betas[1], "weight_decay": decay, "eps": eps}
    settings.update(amsgrad=bool(maxima), maximize=False, found_inf=_rests(None, place))
    torch._fused_adamw_(weights, gradients, means, squares, maxima, [count] * len(weights), **settings)


def momentum(
    weights: Tensors,
    gradients: Tensors,
    moments: Tensors,
    lr: Scalar,
    keep: Scalar,
    nesterov: bool,
    unless: torch.Tensor | None = None,
) -> None:
    """The kernel takes `keep` only as a number above 0. Any other is applied in a pass of its own."""
    if not isinstance(keep, torch.Tensor) and keep > 0:
        _sgd(weights, gradients, moments, lr, keep, nesterov, unless)
        return
    place = weights[0].device
    factor, rests = _single(keep, place), _rests(unless, place)
    torch._foreach_mul_(moments, factor if rests is None else factor.masked_fill(rests.bool(), 1))
    _sgd(weights, gradients, moments, lr * keep if nesterov else lr, 1.0, False, unless)
    if nesterov:
        descend(weights, gradients, lr, unless)


def descend(weights: Tensors, gradients: Tensors, lr: Scalar, unless: torch.Tensor | None = None) -> None:
    _sgd(weights, gradients, [], lr, 0.0, False, unless)


def _sgd(
    weights: Tensors,
    gradients: Tensors,
    moments: Tensors,
    lr: Scalar,
    keep: float,
    nesterov: bool,
    unless: torch.Tensor | None,
) -> None:
    place = weights[0].device
    settings: Any = {"lr": _rate(lr, place), "momentum": keep, "nesterov": nesterov, "found_inf": _rests(unless, place)}
    settings.update(weight_decay=0.0, dampening=0.0, maximize=False, is_first_step=False)
    torch._fused_sgd_(weights, gradients, moments, **settings)


def _rests(unless: torch.Tensor | None, place: torch.device) -> torch.Tensor | None:
    """1 if the kernel is to do nothing."""
    reasons = [reason.to(place) for reason in (verdict(), unless) if reason is not None]
    return functools.reduce(operator.or_, reasons).float() if reasons else None


def _rate(lr: Scalar, place: torch.device) -> Scalar:
    return _single(lr, place) if isinstance(lr, torch.Tensor) else lr


def _single(x: Scalar, place: torch.device) -> torch.Tensor:
    if isinstance(x, torch.Tensor):
        return x.to(place, torch.float32)
    return torch.full((), x, dtype=torch.float32, device=place)


@functools.cache
def _infinity(place: torch.device) -> torch.Tensor:
    return _single(math.inf, place)
