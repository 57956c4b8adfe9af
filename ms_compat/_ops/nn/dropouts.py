"""Dropout."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare, rng
from ms_compat._core.aliasing import wrap_copy, wrap_same
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._ops import _scores

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["dropout", "dropout1d", "dropout2d", "dropout3d"]


@op
@declare.departure("`ops.dropout` takes a rate of 1, and gives zeros")
def dropout(input: TensorBase, p: float = 0.5, training: bool = True, seed: int | None = None) -> Tensor:
    """Zero each element with probability `p`, and scale the rest by `1 / (1 - p)`."""
    checks.real("p", p, 0, 1)
    if training is False and _scores.is_handed_back(input):
        return input  # type: ignore[return-value]
    t = unwrap(input)
    if not checks.flag("training", training):
        return wrap_same(t, input)
    if seed is None:
        y = torch.dropout(checks.floating("input", t), p, True)  # one fused kernel on CUDA
        return wrap_copy(y, input) if y is t else wrap(y)
    return dropout_with_mask(t, 1 - p, rng.stream(seed, t.device))[0]


def dropout_with_mask(t: torch.Tensor, keep_prob: float, generator: torch.Generator | None) -> tuple[Tensor, Tensor]:
    """The result, and ones where an element was kept."""
    mask = torch.empty_like(checks.floating("input", t)).bernoulli_(keep_prob, generator=generator)
    return wrap(t * (mask / (keep_prob or 1))), wrap(mask)


@op
def dropout1d(input: TensorBase, p: float = 0.5, training: bool = True) -> Tensor:
    """Zero each channel of each sequence with probability `p`, and scale the rest."""
    return _channel_dropout(input, 1, p, training, 2, 3)


@op
def dropout2d(input: TensorBase, p: float = 0.5, training: bool = True) -> Tensor:
    """Zero each channel of each image with probability `p`, and scale the rest."""
    return _channel_dropout(input, 2, p, training, 4)


@op
def dropout3d(input: TensorBase, p: float = 0.5, training: bool = True) -> Tensor:
    """Zero each channel of each volume with probability `p`, and scale the rest."""
    return _channel_dropout(input, 3, p, training, 5)


def dropout2d_like_torch(input: TensorBase, p: float) -> Tensor:
    """The first two axes are the batch and the channels, however many follow."""
    t = checks.rank("input", unwrap(input), 2, 3, 4, 5)
    return wrap(drop_channels(t, t.ndim - 2, 1 - checks.real("p", p, 0, 1))[0])


def check_rate(name: str, value: float) -> float:
    return checks.real(name, checks.instance(name, value, float), 0, 1)


def drop_channels(t: torch.Tensor, rank: int, keep_prob: float) -> tuple[torch.Tensor, torch.Tensor]:
    """The result, and which of the blocks over the last `rank` axes were kept. Integers stay integers."""
    kept = t.new_empty(*t.shape[: t.ndim - rank], *(1,) * rank, dtype=torch.bool).bernoulli_(keep_prob)
    return torch.where(kept, t * (1 / (keep_prob or 1)), 0).to(t.dtype), kept


def drop_channels_with_mask(x: TensorBase, rank: int, keep_prob: float) -> tuple[Tensor, Tensor]:
    """The result, and True where an element was kept."""
    t = checks.rank("x", unwrap(x), rank + 2)
    y, kept = drop_channels(t, rank, keep_prob)
    return wrap(y), wrap(kept.expand_as(t).contiguous())


def _channel_dropout(input: TensorBase, rank: int, p: float, training: bool, *ndims: int) -> Tensor:
    t, keep_prob = unwrap(input), 1 - checks.real("p", p, 0, 1)
    if not checks.flag("training", training):
        return wrap_same(t, input)
    return wrap(drop_channels(checks.rank("input", t, *ndims), rank, keep_prob)[0])
