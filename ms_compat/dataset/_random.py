"""Where transforms get their random numbers.

A pipeline gives each row of each operation a key of its own, so the draws do not depend on which worker makes them.
A key ends with the number of its iterator. Under a seed MindSpore's C++ transforms draw the same for each new iterator,
so a transform that `repeats` leaves that number out. Whatever is written in Python there goes on drawing.
"""

from __future__ import annotations

import functools
import itertools
import random
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
import torch

Key = tuple[int, ...]
T = TypeVar("T")


class _Current(threading.local):
    block: Keyed | None = None


_current = _Current()
_eager = np.random.default_rng()
_iterators = itertools.count(1)


def generator() -> np.random.Generator:
    """The generator for a random transform. Ask at each call, and do not keep it.

    In a pipeline it belongs to the row at hand. Outside, it is one stream that `config.set_seed` restarts.
    """
    if (block := _current.block) is None:
        return _eager
    key = block.key[:-1] if block.repeats else block.key
    if key not in block.generators:
        words = np.array(key).astype(np.uint32)  # NumPy would convert a tuple word by word, at the cost of many draws
        block.generators[key] = np.random.Generator(np.random.PCG64(words))
    return block.generators[key]


def restart(seed: int) -> None:
    """Seed what is drawn outside pipelines, and count iterators from the start."""
    global _eager, _iterators
    _eager, _iterators = np.random.default_rng(seed), itertools.count(1)


def count_iterator() -> int:
    return next(_iterators)


class Keyed:
    """A block in which `generator` follows from `key`."""

    def __init__(self, key: Key, repeats: bool) -> None:
        self.key, self.repeats = key, repeats
        self.generators: dict[Key, np.random.Generator] = {}

    def __enter__(self) -> None:
        self._outer, _current.block = _current.block, self

    def __exit__(self, *error: object) -> None:
        _current.block = self._outer


class Rows:
    """The streams of one stage for the rows of a batch. Each goes on from one call of `each` to the next."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._keys = keys

    @functools.cached_property
    def _blocks(self) -> list[Keyed]:
        return [Keyed(key, repeats=True) for key in self._keys]

    def each(self, function: Callable[..., T], *arguments: Iterable[Any]) -> Iterator[T]:
        """Like `map`, with one call for each row, in which `generator` is that row's."""
        for block, *given in zip(self._blocks, *arguments, strict=True):
            block.repeats = True
            with block:
                result = function(*given)
            yield result


def set_repeats(repeats: bool) -> None:
    """For the rest of this `Keyed` block."""
    if _current.block is not None:
        _current.block.repeats = repeats


def seed_libraries(key: Key) -> None:
    """Make the global generators that users' functions draw from follow from `key`."""
    words = np.random.SeedSequence((*key, 1)).generate_state(4)
    np.random.seed(words[:2])
    random.seed(int(words[2:].view(np.uint64)[0]))
    torch.default_generator.manual_seed(int(words[0] ^ words[3]))
