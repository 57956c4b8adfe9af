"""Dropout."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, rng
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_view
from ms_compat._core.errors import op

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["dropout"]


@op
def dropout(input: TensorBase, p: float = 0.5, training: bool = True, seed: int | None = None) -> Tensor:
    """Zero each element with probability `p`, and scale the rest by `1 / (1 - p)`."""
    t = unwrap(input)
    checks.real("p", p, 0, 1)
    if not checks.flag("training", training):
        return wrap_view(t, input)
    if seed is None:
        return wrap(torch.dropout(checks.floating("input", t), p, True))  # one fused kernel on CUDA
    return dropout_with_mask(t, 1 - p, rng.stream(seed, t.device))[0]


def dropout_with_mask(t: torch.Tensor, keep_prob: float, generator: torch.Generator | None) -> tuple[Tensor, Tensor]:
    """The result, and ones where an element was kept."""
    mask = torch.empty_like(checks.floating("input", t)).bernoulli_(keep_prob, generator=generator)
    return wrap(t * (mask / (keep_prob or 1))), wrap(mask)
