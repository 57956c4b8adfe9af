"""The step of an optimizer."""

from __future__ import annotations

import torch
from torch import Tensor as T

from ms_compat._core.errors import op
from ms_compat._ops._naming import known_as
from ms_compat._ops.optim import updates
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Table


def _rule(var: T, m: T, v: T, grad: T, step: T, lr: T, beta1: T, beta2: T, decay: T, eps: T) -> tuple[T, ...]:
    return _with_maximum(var, m, v, torch.zeros_like(v), grad, step, lr, beta1, beta2, decay, eps)[:3]


def _with_maximum(
    var: T, m: T, v: T, max_v: T, grad: T, step: T, lr: T, beta1: T, beta2: T, decay: T, eps: T
) -> tuple[T, ...]:
    m, v = grad.lerp(m, beta1), grad.square().lerp(v, beta2)
    max_v = max_v.maximum(v)
    root = (max_v / (1 - beta2 ** (step + 1))).sqrt()
    return var * (1 - lr * decay) - lr / (1 - beta1 ** (step + 1)) * m / (root + eps), m, v, max_v


@op
@known_as("AdamW")
def _adamw(
    var: Tensor,
    m: Tensor,
    v: Tensor,
    max_v: Tensor,
    gradient: Tensor,
    step: Tensor,
    lr: float,
    beta1: float,
    beta2: float,
    decay: float,
    eps: float,
    amsgrad: bool = False,
    maximize: bool = False,
) -> tuple[Tensor, ...]:
    """torch's AdamW, in place. `step` counts the earlier steps."""
    rest = -gradient if maximize else gradient, step, lr, beta1, beta2, decay, eps
    if amsgrad:
        return updates.whole(_with_maximum, (var, m, v, max_v), *rest)[:3]
    return updates.whole(_rule, (var, m, v), *rest)


TABLE: Table = {"AdamW": _adamw}
