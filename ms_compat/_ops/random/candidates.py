"""Samplers of candidate classes, for losses over too many classes to score them all."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, TypeAlias

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.errors import op
from ms_compat._core.rng import Seed
from ms_compat._ops.random.distributions import draw, fixed_unless

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["log_uniform_candidate_sampler", "uniform_candidate_sampler"]

Candidates: TypeAlias = "tuple[Tensor, Tensor, Tensor]"
"""The sampled classes, and how often each true class and each sampled one was expected to come up."""


@dataclasses.dataclass
class Sampler:
    """Draws `num_sampled` of the classes below `range_max`, all equally likely."""

    num_true: int
    num_sampled: int
    unique: bool
    range_max: int
    remove_accidental_hits: bool = False

    def __post_init__(self) -> None:
        for name in ("num_true", "num_sampled", "range_max"):
            checks.integer(name, getattr(self, name), at_least=1)
        checks.flag("remove_accidental_hits", self.remove_accidental_hits)
        if checks.flag("unique", self.unique):
            self._check_enough(self.range_max)

    def probability(self, classes: torch.Tensor) -> torch.Tensor:
        return torch.full_like(classes, 1 / self.range_max, dtype=torch.float64)

    def quantile(self, fractions: torch.Tensor) -> torch.Tensor:
        return fractions * self.range_max

    def sample(self, true_classes: TensorBase, seed: Seed) -> Candidates:
        t = checks.rank("true_classes", unwrap(true_classes), 2)
        true = checks.shape_is("true_classes", checks.indices("true_classes", t), (len(t), self.num_true))
        if self.unique:
            sampled, tries = self._distinct(true.flatten() if self.remove_accidental_hits else true.new_empty(0), seed)
        else:
            sampled, tries = self._draw(self.num_sampled, seed, t.device), self.num_sampled
        return wrap(sampled.to(t.dtype)), self._expected(true, tries), self._expected(sampled, tries)

    def _draw(self, count: int, seed: Seed, where: torch.device) -> torch.Tensor:
        return (
            self.quantile(draw(torch.rand, (count,), seed, torch.float64, where)).long().clamp(max=self.range_max - 1)
        )

    def _distinct(self, barred: torch.Tensor, seed: Seed) -> tuple[torch.Tensor, int]:
        """The first distinct classes in a run of draws, and the length of the run."""
        self._check_enough(self.range_max - len(barred[(barred >= 0) & (barred < self.range_max)].unique()))
        run = firsts = barred.new_empty(0)
        while len(firsts) < self.num_sampled:
            run = torch.cat([run, self._draw(len(run) + 2 * self.num_sampled, seed, run.device)])
            ordered, places = run.sort(stable=True)
            is_first = (ordered.diff(prepend=ordered[:1] - 1) != 0) & ~torch.isin(ordered, barred)
            firsts = places[is_first].sort().values[: self.num_sampled]
        return run[firsts], int(firsts[-1]) + 1

    def _expected(self, classes: torch.Tensor, tries: int) -> Tensor:
        p = self.probability(classes)
        return wrap((p * tries if tries == self.num_sampled else -torch.expm1(tries * torch.log1p(-p))).float())

    def _check_enough(self, available: int) -> None:
        if self.num_sampled > available:
            raise ValueError(f"'num_sampled' must be at most {available} if 'unique', but got {self.num_sampled}.")


class LogSampler(Sampler):
    """Draws by Zipf's law, which suits classes that are sorted by falling frequency."""

    def probability(self, classes: torch.Tensor) -> torch.Tensor:
        return torch.log1p(1 / (classes.double() + 1)) / math.log1p(self.range_max)

    def quantile(self, fractions: torch.Tensor) -> torch.Tensor:
        return torch.expm1(fractions * math.log1p(self.range_max))


@op
@declare.no_effect("remove_accidental_hits", "Without `unique`, as in MindSpore")
def uniform_candidate_sampler(
    true_classes: TensorBase,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int = 0,
    remove_accidental_hits: bool = False,
) -> Candidates:
    """Sample classes uniformly. `remove_accidental_hits` keeps the true classes out of a `unique` sample."""
    sampler = Sampler(num_true, num_sampled, unique, range_max, remove_accidental_hits)
    return sampler.sample(true_classes, fixed_unless(0, checks.integer("seed", seed, at_least=0)))


@op
def log_uniform_candidate_sampler(
    true_classes: TensorBase,
    num_true: int = 1,
    num_sampled: int = 5,
    unique: bool = True,
    range_max: int = 5,
    seed: int = 0,
) -> Candidates:
    """Sample classes by Zipf's law."""
    sampler = LogSampler(num_true, num_sampled, unique, range_max)
    return sampler.sample(true_classes, fixed_unless(0, checks.integer("seed", seed, at_least=0)))


@op
def accidental_hits(true_classes: TensorBase, sampled_candidates: TensorBase, num_true: int) -> tuple[Tensor, ...]:
    """For each true class that was sampled: its row, its place in the sample, and a logit that rules it out."""
    t = checks.rank("true_classes", unwrap(true_classes), 2)
    true = checks.shape_is("true_classes", checks.indices("true_classes", t), (len(t), num_true))
    sampled = checks.indices("sampled_candidates", checks.rank("sampled_candidates", unwrap(sampled_candidates), 1))
    rows, _, places = (true[..., None] == sampled).nonzero(as_tuple=True)
    weights = torch.full(rows.shape, torch.finfo(torch.float32).min, dtype=torch.float32, device=t.device)
    return wrap_all((rows.to(t.dtype), places.to(t.dtype), weights))
