"""Where transforms get their random numbers.

A pipeline gives each row of each operation a key of its own, so the draws do not depend on which process makes them.
"""

from __future__ import annotations

import random
import threading

import numpy as np
import torch

Key = tuple[int, ...]


class _Current(threading.local):
    key: Key | None = None
    generator: np.random.Generator | None = None


_current = _Current()
_eager = np.random.default_rng()


def generator() -> np.random.Generator:
    """The generator for a random transform. Ask at each call, and do not keep it.

    In a pipeline it belongs to the row at hand. Outside, it is one stream that `config.set_seed` restarts.
    """
    if _current.key is None:
        return _eager
    if _current.generator is None:
        _current.generator = np.random.default_rng(_current.key)
    return _current.generator


def restart(seed: int) -> None:
    """Seed what is drawn outside pipelines."""
    global _eager
    _eager = np.random.default_rng(seed)


class Keyed:
    """A block in which `generator` follows from `key`."""

    def __init__(self, key: Key) -> None:
        self._key = key

    def __enter__(self) -> None:
        self._outer = _current.key, _current.generator
        _current.key, _current.generator = self._key, None

    def __exit__(self, *error: object) -> None:
        _current.key, _current.generator = self._outer


def seed_libraries(key: Key) -> None:
    """Make the global generators that users' functions draw from follow from `key`."""
    words = np.random.SeedSequence((*key, 1)).generate_state(4)
    np.random.seed(words[:2])
    random.seed(int(words[2:].view(np.uint64)[0]))
    torch.default_generator.manual_seed(int(words[0] ^ words[3]))
