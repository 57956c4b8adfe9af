"""The random streams of the initializers.

MindSpore seeds a Philox4x32-10 generator from `numpy.random` for each tensor. Doing the same gives a seeded script
the weights that it has there, and leaves `numpy.random` in the same state for whatever the script draws next. Each
block of four values follows from the seed and its number alone, so any piece of a tensor can be drawn, at any time.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import torch

from ms_compat._core.slot import Box

_CHUNK = 1 << 16  # values drawn at a time, few enough to stay in the cache
_MULTIPLIERS = (np.uint64(0xD2511F53), np.uint64(0xCD9E8D57))
_KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
_HALF = np.uint64(32)
_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


class Stream:
    """The values of one tensor, in row-major order. `transform` makes them of random words."""

    def __init__(self, transform: Callable[[np.ndarray], np.ndarray]) -> None:
        self._seed = int(np.random.randint(1, 1 << 63, dtype=np.int64))
        self._transform = transform

    def fill(self, array: np.ndarray) -> None:
        flat = array.reshape(-1) if array.flags.c_contiguous else array.flat
        for start in range(0, array.size, _CHUNK):
            stop = min(start + _CHUNK, array.size)
            flat[start:stop] = self._values(np.arange(start // 4, (stop + 3) // 4))[: stop - start]

    def fill_piece(self, array: np.ndarray, shape: tuple[int, ...], box: Box) -> None:
        """Give the contiguous `array` what lies in `box`, of a tensor of `shape`."""
        if array.shape == shape:
            return self.fill(array)
        for start in range(0, array.size, _CHUNK):
            stop = min(start + _CHUNK, array.size)
            inside = np.unravel_index(np.arange(start, stop), array.shape)
            places = np.ravel_multi_index([s.start + s.step * i for s, i in zip(box, inside, strict=True)], shape)
            blocks, order = np.unique(places // 4, return_inverse=True)
            array.reshape(-1)[start:stop] = self._values(blocks)[4 * order + places % 4]
        return None

    def _values(self, blocks: np.ndarray) -> np.ndarray:
        return self._transform(_words(self._seed, blocks.astype(np.uint64)))


def uniform(low: float, high: float) -> Stream:
    width, start = np.float32(high - low), np.float32(low)
    return Stream(lambda words: width * _unit_interval(words) + start)


def normal(mean: float, sigma: float) -> Stream:
    if sigma < 0:
        raise ValueError(f"'sigma' must not be negative, but got {sigma}.")
    centre, scale = np.float32(mean), np.float32(sigma)

    def box_muller(words: np.ndarray) -> np.ndarray:
        fractions = np.maximum((words & 0x7FFFFF).astype(np.float32) / np.float32(1 << 23), np.float32(1e-7))
        radius = np.sqrt(-2 * np.log(fractions[::2])) * scale
        angle = np.float32(2 * math.pi) * fractions[1::2]
        return centre + np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).ravel()

    return Stream(box_muller)


def truncated_normal(mean: float, sigma: float, low: float, high: float) -> Stream:
    if sigma <= 0:
        raise ValueError(f"'sigma' must be positive, but got {sigma}.")
    first, last = (math.erfc((mean - bound) / sigma / math.sqrt(2)) / 2 for bound in (low, high))

    def inverse_transform(words: np.ndarray) -> np.ndarray:
        quantiles = first + words / 2**32 * (last - first)  # in float64, which the upper tail needs
        return np.clip(mean + sigma * torch.special.ndtri(torch.from_numpy(quantiles)).numpy(), low, high)

    return Stream(inverse_transform)


def _words(seed: int, counter: np.ndarray) -> np.ndarray:
    """Four random 32-bit words for each block. The seed is both the key and the upper half of the counter."""
    key = [seed & 0xFFFFFFFF, seed >> 32]
    a, b = counter.astype(np.uint32), (counter >> _HALF).astype(np.uint32)
    c, d = (np.full(len(counter), half, np.uint32) for half in key)
    for _ in range(10):
        left, right = a.astype(np.uint64) * _MULTIPLIERS[0], c.astype(np.uint64) * _MULTIPLIERS[1]
        a, b = (right >> _HALF).astype(np.uint32) ^ b ^ np.uint32(key[0]), right.astype(np.uint32)
        c, d = (left >> _HALF).astype(np.uint32) ^ d ^ np.uint32(key[1]), left.astype(np.uint32)
        key = [(half + step) & 0xFFFFFFFF for half, step in zip(key, _KEY_STEPS, strict=True)]
    return np.stack([a, b, c, d], 1).ravel()


def _unit_interval(words: np.ndarray) -> np.ndarray:
    return np.minimum(words.astype(np.float32) / np.float32(1 << 32), _BELOW_ONE)
