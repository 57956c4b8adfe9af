"""The global seed, and the streams of operators that have a seed of their own."""

import numpy as np
import torch

from ms_compat._core import checks
from ms_compat._core.errors import api

_seed: int | None = None
_streams: dict[tuple[int, torch.device], torch.Generator] = {}


@api
def set_seed(seed: int) -> None:
    """Seed the initializers, the random operators and, as MindSpore does, `numpy.random`."""
    global _seed
    np.random.seed(checks.integer("seed", seed, at_least=0))
    torch.manual_seed(seed)
    _streams.clear()
    _seed = seed


def get_seed() -> int | None:
    """The seed last given to `set_seed`, or None."""
    return _seed


def new_stream(seed: int, device: torch.device) -> torch.Generator:
    """A generator that depends on an operator's `seed` and on the global one."""
    entropy = np.random.SeedSequence([seed, _seed or 0])
    return torch.Generator(device).manual_seed(int(entropy.generate_state(1, np.uint64)[0]))


def stream(seed: int | None, device: torch.device) -> torch.Generator | None:
    """The generator behind a function's `seed` argument. It goes on from call to call, until `set_seed`."""
    if seed is None:
        return None
    key = (checks.integer("seed", seed, at_least=0), device)
    if key not in _streams:
        _streams[key] = new_stream(*key)
    return _streams[key]
