"""Lists of learning rates, with one for each step. Within an epoch the rate is constant."""

import math
from collections.abc import Callable, Sequence

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn._settings import non_negative, ordered, positive, within

__all__ = [
    "cosine_decay_lr",
    "exponential_decay_lr",
    "inverse_decay_lr",
    "natural_exp_decay_lr",
    "piecewise_constant_lr",
    "polynomial_decay_lr",
    "warmup_lr",
]


@api
def piecewise_constant_lr(milestone: Sequence[int], learning_rates: Sequence[float]) -> list[float]:
    """Each rate until its milestone, which counts steps from the start."""
    checks.instance("milestone", milestone, tuple, list)
    if len(checks.instance("learning_rates", learning_rates, tuple, list)) != len(milestone):
        raise ValueError(f"'learning_rates' must hold {len(milestone)} rates, but got {len(learning_rates)}.")
    rates: list[float] = []
    for index, (end, rate) in enumerate(zip(milestone, learning_rates, strict=True)):
        steps = checks.integer(f"milestone[{index}]", end, max(len(rates), 1)) - len(rates)
        rates += [within(f"learning_rates[{index}]", rate)] * steps
    return rates


@api
def exponential_decay_lr(
    learning_rate: float,
    decay_rate: float,
    total_step: int,
    step_per_epoch: int,
    decay_epoch: int,
    is_stair: bool = False,
) -> list[float]:
    """`learning_rate * decay_rate ** (epoch / decay_epoch)`. `is_stair` rounds the quotient down."""
    start = _stairs(learning_rate, decay_rate, decay_epoch, is_stair)
    return _by_epoch(lambda e: learning_rate * decay_rate ** (start(e) / decay_epoch), total_step, step_per_epoch)


@api
def natural_exp_decay_lr(
    learning_rate: float,
    decay_rate: float,
    total_step: int,
    step_per_epoch: int,
    decay_epoch: int,
    is_stair: bool = False,
) -> list[float]:
    """`learning_rate * exp(-decay_rate * epoch)`. `is_stair` rounds the epoch down to a multiple of `decay_epoch`."""
    start = _stairs(learning_rate, decay_rate, decay_epoch, is_stair)
    # `math.exp` differs in the last digit, which shows when the list is printed.
    return _by_epoch(lambda e: learning_rate * math.e ** (-decay_rate * start(e)), total_step, step_per_epoch)


@api
def inverse_decay_lr(
    learning_rate: float,
    decay_rate: float,
    total_step: int,
    step_per_epoch: int,
    decay_epoch: int,
    is_stair: bool = False,
) -> list[float]:
    """`learning_rate / (1 + decay_rate * epoch / decay_epoch)`. `is_stair` rounds the quotient down."""
    start = _stairs(learning_rate, decay_rate, decay_epoch, is_stair)
    return _by_epoch(lambda e: learning_rate / (1 + decay_rate * start(e) / decay_epoch), total_step, step_per_epoch)


@api
def cosine_decay_lr(
    min_lr: float, max_lr: float, total_step: int, step_per_epoch: int, decay_epoch: int
) -> list[float]:
    """Half a cosine from `max_lr` to `min_lr`, where it stays."""
    ordered(min_lr=non_negative("min_lr", min_lr), max_lr=positive("max_lr", max_lr))
    checks.integer("decay_epoch", decay_epoch, 1)

    def rate(epoch: int) -> float:
        return min_lr + (max_lr - min_lr) / 2 * (1 + math.cos(math.pi * min(epoch, decay_epoch) / decay_epoch))

    return _by_epoch(rate, total_step, step_per_epoch)


@api
def polynomial_decay_lr(
    learning_rate: float,
    end_learning_rate: float,
    total_step: int,
    step_per_epoch: int,
    decay_epoch: int,
    power: float,
    update_decay_epoch: bool = False,
) -> list[float]:
    """A power of the share of `decay_epoch` that is left. `update_decay_epoch` adds another period when one ends."""
    drop = positive("learning_rate", learning_rate) - non_negative("end_learning_rate", end_learning_rate)
    positive("power", power)
    checks.integer("decay_epoch", decay_epoch, 1)
    checks.flag("update_decay_epoch", update_decay_epoch)

    def rate(epoch: int) -> float:
        end = decay_epoch * (math.ceil(epoch / decay_epoch) if update_decay_epoch and epoch else 1)
        return drop * math.pow(1 - min(epoch / end, 1), power) + end_learning_rate

    return _by_epoch(rate, total_step, step_per_epoch)


@api
def warmup_lr(learning_rate: float, total_step: int, step_per_epoch: int, warmup_epoch: int) -> list[float]:
    """A line from 0 to `learning_rate`, where it stays."""
    non_negative("learning_rate", learning_rate)
    checks.integer("warmup_epoch", warmup_epoch, 1)
    return _by_epoch(lambda e: learning_rate * min(e, warmup_epoch) / warmup_epoch, total_step, step_per_epoch)


def _by_epoch(rate: Callable[[int], float], total_step: int, step_per_epoch: int) -> list[float]:
    steps, length = checks.integer("total_step", total_step, 1), checks.integer("step_per_epoch", step_per_epoch, 1)
    rates = [rate(epoch) for epoch in range(math.ceil(steps / length))]
    return [rates[step // length] for step in range(steps)]


def _stairs(learning_rate: float, decay_rate: float, decay_epoch: int, is_stair: bool) -> Callable[[int], int]:
    """Check the settings of a decay, and map each epoch to the first of its stair."""
    checks.integer("decay_epoch", decay_epoch, 1)
    positive("learning_rate", learning_rate)
    positive("decay_rate", decay_rate)
    width = decay_epoch if checks.flag("is_stair", is_stair) else 1
    return lambda epoch: epoch - epoch % width
