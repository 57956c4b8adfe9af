"""The random streams of the initializers.

MindSpore seeds a Philox4x32-10 generator from `numpy.random` for each tensor. Doing the same gives a seeded script
the weights that it has there, and leaves `numpy.random` in the same state for whatever the script draws next.
"""

import math
from collections.abc import Callable

import numpy as np
import torch

_CHUNK = 1 << 16  # values drawn at a time, few enough to stay in the cache
_MULTIPLIERS = (np.uint64(0xD2511F53), np.uint64(0xCD9E8D57))
_KEY_STEPS = (0x9E3779B9, 0xBB67AE85)
_HALF = np.uint64(32)
_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


def fill_uniform(array: np.ndarray, low: float, high: float) -> None:
    _fill(array, lambda words: np.float32(high - low) * _unit_interval(words) + np.float32(low))


def fill_normal(array: np.ndarray, mean: float, sigma: float) -> None:
    if sigma < 0:
        raise ValueError(f"'sigma' must not be negative, but got {sigma}.")

    def box_muller(words: np.ndarray) -> np.ndarray:
        fractions = np.maximum((words & 0x7FFFFF).astype(np.float32) / np.float32(1 << 23), np.float32(1e-7))
        radius = np.sqrt(-2 * np.log(fractions[::2])) * np.float32(sigma)
        angle = np.float32(2 * math.pi) * fractions[1::2]
        return np.float32(mean) + np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).ravel()

    _fill(array, box_muller)


def fill_truncated_normal(array: np.ndarray, mean: float, sigma: float, low: float, high: float) -> None:
    if sigma <= 0:
        raise ValueError(f"'sigma' must be positive, but got {sigma}.")
    first, last = (math.erfc((mean - bound) / sigma / math.sqrt(2)) / 2 for bound in (low, high))

    def inverse_transform(words: np.ndarray) -> np.ndarray:
        quantiles = first + words / 2**32 * (last - first)  # in float64, which the upper tail needs
        return np.clip(mean + sigma * torch.special.ndtri(torch.from_numpy(quantiles)).numpy(), low, high)

    _fill(array, inverse_transform)


def _fill(array: np.ndarray, transform: Callable[[np.ndarray], np.ndarray]) -> None:
    seed = int(np.random.randint(1, 1 << 63, dtype=np.int64))
    flat = array.reshape(-1) if array.flags.c_contiguous else array.flat
    for start in range(0, array.size, _CHUNK):
        count = min(_CHUNK, array.size - start)
        flat[start : start + count] = transform(_words(seed, start // 4, (count + 3) // 4))[:count]


def _words(seed: int, first_block: int, blocks: int) -> np.ndarray:
    """Four random 32-bit words for each block. The seed is both the key and the upper half of the counter."""
    key = [seed & 0xFFFFFFFF, seed >> 32]
    counter = np.arange(first_block, first_block + blocks, dtype=np.uint64)
    a, b = counter.astype(np.uint32), (counter >> _HALF).astype(np.uint32)
    c, d = (np.full(blocks, half, np.uint32) for half in key)
    for _ in range(10):
        left, right = a.astype(np.uint64) * _MULTIPLIERS[0], c.astype(np.uint64) * _MULTIPLIERS[1]
        a, b = (right >> _HALF).astype(np.uint32) ^ b ^ np.uint32(key[0]), right.astype(np.uint32)
        c, d = (left >> _HALF).astype(np.uint32) ^ d ^ np.uint32(key[1]), left.astype(np.uint32)
        key = [(half + step) & 0xFFFFFFFF for half, step in zip(key, _KEY_STEPS, strict=True)]
    return np.stack([a, b, c, d], 1).ravel()


def _unit_interval(words: np.ndarray) -> np.ndarray:
    return np.minimum(words.astype(np.float32) / np.float32(1 << 32), _BELOW_ONE)
