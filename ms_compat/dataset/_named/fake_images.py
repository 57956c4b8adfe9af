"""Made-up images, for trying a pipeline without data."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments
from ms_compat.dataset._sources import DatasetCache, MappableDataset
from ms_compat.dataset._twister import Twister
from ms_compat.dataset._values import Values

__all__ = ["FakeImageDataset"]


class FakeImageDataset(MappableDataset):
    """The columns "image" and "label". Row `i` is drawn from the seed `base_seed + i`, and has MindSpore's values."""

    @api
    def __init__(
        self,
        num_images: int = 1000,
        image_size: Sequence[int] = (224, 224, 3),
        num_classes: int = 10,
        base_seed: int = 0,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.num_images = _arguments.bounded("num_images", num_images, 1)
        self.image_size = checks.integers("image_size", checks.instance("image_size", image_size, tuple, list), 1)
        if len(self.image_size) != 3:
            raise ValueError(f"'image_size' must be a height, a width and a number of channels, but got {image_size}.")
        self._classes = _arguments.bounded("num_classes", num_classes, 1)
        self.base_seed = checks.integer("base_seed", base_seed)

    def _columns(self) -> list[str]:
        return ["image", "label"]

    def _count(self) -> int:
        return self.num_images

    def _label(self, index: int) -> int:
        return Twister(self.base_seed + index).below(self._classes)

    def _labels(self, column: str) -> Sequence[Any]:
        return list(map(self._label, range(self.num_images)))

    def num_classes(self) -> int:
        return self._classes

    def _read(self, index: int) -> Values:
        """MindSpore's pixels are the bytes of normal draws in float64, with zeros for the negative ones."""
        size = math.prod(self.image_size)
        draws = np.maximum(_normal(self.base_seed + index, -(-size // 8)), 0)
        return draws.view(np.uint8)[:size].reshape(self.image_size), np.array(self._label(index), np.uint32)


def _normal(seed: int, count: int) -> np.ndarray:
    """At least `count` draws of GCC's `std::normal_distribution`, which uses Marsaglia's polar method."""
    state, found = np.random.RandomState(seed % 2**32), np.empty(0)
    while len(found) < count:
        low, high = state.randint(2**32, size=(count // 2 + 8, 2, 2), dtype=np.uint32).T.astype(float)
        x, y = 2 * ((low + high * 2**32) / 2**64) - 1
        inside = (squares := x * x + y * y) <= 1
        logs = np.array(list(map(math.log, squares[inside].tolist())))  # NumPy's own may differ in the last bit
        found = np.append(found, (np.stack([y, x])[:, inside] * np.sqrt(-2 * logs / squares[inside])).T)
    return found
