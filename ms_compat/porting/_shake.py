"""A second run on our side, from weights that differ by rounding, to see how far that moves each update."""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np

from ms_compat.porting._follow import Follower
from ms_compat.porting._measures import Change

_ROUNDING = 1e-6
"""About what separates two implementations of one float32 layer."""


class Shaken(Follower):
    """It compares its updates with those of our first run, and not with the reference's."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._random = np.random.default_rng(0)
        self._shifts: dict[str, np.ndarray] = {}

    def set_value(self, key: str, value: np.ndarray) -> None:
        parameter = self.parameters[key]
        if value.dtype == np.float32 and any(p is parameter for each in self.optimizers for p in each.parameters):
            shaken = np.asarray(value + value * _ROUNDING * self._random.standard_normal(value.shape, np.float32))
            self._shifts[key], value = shaken - value, shaken
        super().set_value(key, value)

    def on_changes(self, changes: dict[str, Change]) -> None:
        against_first = {}
        with np.load(self.folder.parent / "ours" / f"{self.step}.npz") as first:
            for name, (key, change) in zip(first.files, changes.items(), strict=True):
                ours = np.asarray(change.ours - self._shifts[key]) if key in self._shifts else change.ours
                against_first[key] = Change(change.before, ours, first[name])
        self.compare_changes(against_first)


if __name__ == "__main__":
    Shaken(Path(sys.argv[1])).run()
