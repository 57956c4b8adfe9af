"""The generators behind the random functions of `mint`, and behind the in-place random methods."""

from __future__ import annotations

import secrets

import torch

from ms_compat._core import checks, device, rng
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat._core.errors import api, op
from ms_compat.common.tensor import Tensor

__all__ = ["Generator", "default_generator", "get_rng_state", "initial_seed", "manual_seed", "seed", "set_rng_state"]


class Generator(rng.Stream):
    """A stream of random numbers that can be seeded, saved and restored. A new one has the seed 0."""

    def __init__(self) -> None:
        super().__init__(0)

    @api
    def manual_seed(self, seed: int) -> Generator:
        """Start over from `seed`."""
        self._restart(checks.instance("seed", seed, int))
        return self

    def seed(self) -> int:
        """Start over from a random seed, and return it."""
        return self.manual_seed(secrets.randbits(31)).initial_seed()

    def initial_seed(self) -> int:
        """The seed that the stream started from."""
        return (self._current().initial_seed() + 2**63) % 2**64 - 2**63  # torch's is unsigned

    def get_state(self) -> Tensor:
        """The place in the stream, as bytes that `set_state` takes on the same kind of device."""
        return wrap(self._current().get_state().to(device.current()))

    @op
    def set_state(self, state: Tensor) -> None:
        """Go back to a place that `get_state` gave."""
        self._current().set_state(unwrap_exact(state).cpu().contiguous())

    def _step(self, step: Tensor | int) -> tuple[Tensor, Tensor]:
        """A seed and a new offset, for one draw of any size by a class of `ops.auto_generate`."""
        offset = torch.randint(2**62, (), generator=self._current(), device=device.current())
        return wrap(torch.full_like(offset, self.initial_seed())), wrap(offset)

    def _restart(self, seed: int) -> None:
        self._seed = seed
        self._generators.clear()

    def _current(self) -> torch.Generator:
        where = device.current()
        return self.on(where) or (
            torch.cuda.default_generators[where.index] if where.type == "cuda" else torch.default_generator
        )


class _DefaultGenerator(Generator):
    """torch's own generator, from which every operator without a seed draws."""

    def on(self, device: torch.device) -> None:
        return None

    def _restart(self, seed: int) -> None:
        torch.manual_seed(seed)


default_generator: Generator = _DefaultGenerator()

seed = default_generator.seed
manual_seed = default_generator.manual_seed
initial_seed = default_generator.initial_seed
get_rng_state = default_generator.get_state
set_rng_state = default_generator.set_state
