"""The draws of GCC's C++ library from its generators, so that a seed gives the order that it gives in MindSpore."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

_BLOCK = 1024


class Twister:
    """`std::mt19937`, with the distributions and the shuffle that samplers use."""

    _LARGEST = 2**32 - 1

    def __init__(self, seed: int) -> None:
        self._words = self._generate(seed % 2**32)

    def _generate(self, seed: int) -> Iterator[int]:
        state = np.random.RandomState(seed)
        while True:
            yield from state.randint(2**32, size=_BLOCK, dtype=np.uint32).tolist()

    def below(self, bound: int) -> int:
        """An int in `[0, bound)`, where `bound` is at most the generator's largest word."""
        width = self._LARGEST // bound
        while (value := next(self._words) // width) >= bound:
            pass
        return value

    def fraction(self) -> float:
        """A float in `[0, 1)`."""
        return (next(self._words) + (next(self._words) << 32)) / 2**64

    def shuffle(self, items: list[Any]) -> list[Any]:
        """Shuffle `items` in place. Where it can, C++ cuts one draw into the partners of two items."""
        size, i = len(items), 1
        paired = size * size <= self._LARGEST
        while i < size:
            pair = paired and (size - i) % 2 == 0
            for j in divmod(self.below((i + 1) * (i + 2)), i + 2) if pair else (self.below(i + 1),):
                items[i], items[j] = items[j], items[i]
                i += 1
        return items


class Congruential(Twister):
    """`std::default_random_engine`, which shuffles MindRecord files."""

    _LARGEST = 2**31 - 3

    def _generate(self, seed: int) -> Iterator[int]:
        state = seed % (2**31 - 1) or 1
        while True:
            state = state * 16807 % (2**31 - 1)
            yield state - 1


def wide_words(seed: int) -> Iterator[int]:
    """The output of `std::mt19937_64`."""
    seeds = [seed]
    for i in range(1, 312):
        seeds.append((6364136223846793005 * (seeds[-1] ^ seeds[-1] >> 62) + i) % 2**64)
    state = np.array(seeds, np.uint64)
    while True:
        for half in np.arange(312).reshape(2, -1):  # the second reads the new words of the first
            x = state[half] >> 31 << 31 | state[(half + 1) % 312] & 0x7FFFFFFF
            state[half] = state[(half + 156) % 312] ^ x >> 1 ^ (x & 1) * 0xB5026F5AA96619E9
        x = state ^ state >> 29 & 0x5555555555555555
        x ^= x << 17 & 0x71D67FFFEDA60000
        x ^= x << 37 & 0xFFF7EEE000000000
        yield from (x ^ x >> 43).tolist()
