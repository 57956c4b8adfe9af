"""Operators that choose or shuffle at random."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare, device, rng
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import (
    Type,
    int16,
    int32,
    int64,
    torch_dtype,
)
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.rng import Seed
from ms_compat._core.unsigned import widened
from ms_compat._ops.random.distributions import draw, fixed_unless

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "choice_with_mask",
    "multinomial",
    "multinomial_with_replacement",
    "random_categorical",
    "randperm",
    "shuffle",
]


@op
def randperm(n: int | TensorBase, seed: int = 0, offset: int = 0, dtype: Type = int64) -> Tensor:
    """0 to `n - 1` in a random order. Every call with one seed gives the same order, unless that seed is -1."""
    return permutation(n, fixed_unless(-1, seed, offset), dtype)


def permutation(n: int | TensorBase, seed: Seed, dtype: Type) -> Tensor:
    count, target = checks.integer("n", n, at_least=0), torch_dtype(dtype)
    largest = 2 / torch.finfo(target).eps if target.is_floating_point else torch.iinfo(target).max
    if count - 1 > largest:
        raise ValueError(f"'n' must be at most {int(largest) + 1} for the type {dtype}, but got {count}.")
    return wrap(_order(count, seed, device.current()).to(target))


def _order(count: int, seed: Seed, where: torch.device) -> torch.Tensor:
    return torch.randperm(count, generator=rng.stream(seed, where), device=where)


@op
def shuffle(x: TensorBase, seed: Seed = None) -> Tensor:
    """The slices along the first axis, in a random order."""
    t = unwrap(x)
    if t.ndim == 0:
        return wrap(t.clone())
    return wrap(widened(torch.index_select, t, 0, _order(len(t), seed, t.device), modular=True))


@renamed(inputs="input", num_sample="num_samples")
@op
@declare.refused(
    "Negative weights, or all zeros with replacement, where MindSpore gives arbitrary positions (ValueError)"
)
def multinomial(input: TensorBase, num_samples: int, replacement: bool = True, seed: Seed = None) -> Tensor:
    """Positions along the last axis, drawn in proportion to the weights in `input`, in int32.

    Without `replacement`, those of weight 0 follow when the others have run out.
    """
    weights = _weights(input)
    if not checks.flag("replacement", replacement):
        weights = weights + 1e-6
    return wrap(weighted_choice(weights, num_samples, replacement, seed).int())


@op
def multinomial_with_replacement(
    x: TensorBase, seed: int | TensorBase, offset: int | TensorBase, numsamples: int, replacement: bool = False
) -> Tensor:
    """`multinomial` in int64. A `seed` or an `offset` other than 0 fixes the result."""
    return wrap(weighted_choice(_weights(x), numsamples, replacement, fixed_unless(0, seed, offset)))


@op
def random_categorical(logits: TensorBase, num_sample: int, seed: int = 0, dtype: Type = int64) -> Tensor:
    """For each row, classes drawn with the probabilities `softmax(logits)`. A seed other than 0 fixes the result."""
    t = checks.floating("logits", checks.rank("logits", unwrap(logits), 2))
    if dtype not in (int16, int32, int64):
        raise TypeError(f"'dtype' must be Int16, Int32 or Int64, but got {dtype}.")
    chosen = weighted_choice(t.detach().double().softmax(1), num_sample, True, fixed_unless(0, seed))
    return wrap(chosen.to(torch_dtype(dtype)))


def _weights(x: TensorBase) -> torch.Tensor:
    t = untaped(unwrap(x)).detach()
    return t if t.dtype is torch.float64 else t.float()


def weighted_choice(weights: torch.Tensor, num_samples: int, replacement: bool, seed: Seed) -> torch.Tensor:
    checks.rank("input", weights, 1, 2)
    count = checks.integer("num_samples", num_samples, at_least=1)
    if not checks.flag("replacement", replacement) and count > weights.shape[-1]:
        raise ValueError(f"'num_samples' must be at most {weights.shape[-1]} without replacement, but got {count}.")
    return torch.multinomial(weights, count, replacement, generator=rng.stream(seed, weights.device))


@op
def choice_with_mask(input_x: TensorBase, count: int = 256, seed: Seed = None) -> tuple[Tensor, Tensor]:
    """The coordinates of `count` elements that are True, and which of those rows are real. The others are zeros."""
    mask = checks.rank("input_x", checks.boolean("input_x", unwrap(input_x)), 1, 2, 3, 4, 5)
    missing = max(checks.integer("count", count, at_least=1) - mask.numel(), 0)
    scores = torch.where(mask.flatten(), draw(torch.rand, (mask.numel(),), seed, where=mask.device), -1)
    best, places = torch.constant_pad_nd(scores, (0, missing), -1).topk(count)
    real = best >= 0
    return wrap(torch.stack(torch.unravel_index(places * real, mask.shape), 1).int()), wrap(real)
