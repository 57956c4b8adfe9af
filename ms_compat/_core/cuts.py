"""How one tensor is cut over processes, in MindSpore's terms: which piece each rank has."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

MAX_RANKS = 1 << 20

Part: TypeAlias = tuple[int, ...]
"""Which piece: its position along each axis of the tensor."""


@dataclasses.dataclass(frozen=True)
class Cut:
    matrix: tuple[int, ...] = (1,)
    """The ranks fill this grid, with the last axis fastest."""
    axes: tuple[tuple[int, ...], ...] = ()
    """For each axis of the tensor, the axes of the grid that cut it, outermost first."""
    parts: int = 1
    """The parallel optimizer cuts axis 0 of each piece again into this many, over the ranks that have copies of it."""
    rows: tuple[int, ...] = ()
    """The length of each piece along axis 0, if they differ."""
    fields: int = 0
    """Axis 0 is this many tables, and each piece has a share of every one."""

    @classmethod
    def of(
        cls,
        matrix: Iterable[int],
        maps: Iterable[Iterable[int]],
        parts: int = 0,
        rows: Iterable[int] = (),
        fields: int = 0,
    ) -> Cut:
        """MindSpore's `maps` count the grid's axes from the end, with -1 for no cut. -1 `parts` is one a copy."""
        grid, entries = tuple(matrix), [[entry for entry in each if entry != -1] for each in maps]
        used = [entry for each in entries for entry in each]
        if not 0 < len(grid) <= 32 or min(grid) < 1 or math.prod(grid) > MAX_RANKS:
            raise ValueError(f"the device matrix must have 1 to {MAX_RANKS} ranks, but is {list(grid[:32])}")
        if len(set(used)) < len(used) or not all(0 <= entry < len(grid) for entry in used) or len(entries) > 32:
            raise ValueError(f"the tensor map {entries[:32]} does not fit the device matrix {list(grid)}")
        cut = cls(grid, tuple(tuple(len(grid) - 1 - entry for entry in each) for each in entries))
        copies = math.prod(grid[i] for i in cut.spare)
        if parts < -1 or copies % max(parts, 1) or (parts not in (0, 1) and not entries):
            raise ValueError(f"the optimizer cannot cut it into {parts} over {copies} copies")
        cut = cls(grid, cut.axes, copies if parts == -1 else parts or 1, tuple(rows), max(fields, 0))
        if cut.rows and (min(cut.rows) < 0 or (len(cut.rows),) != cut.counts[:1]):
            raise ValueError(f"it gives the rows of {len(cut.rows)} pieces, where there are {cut.counts}")
        return cut

    @property
    def ranks(self) -> int:
        return math.prod(self.matrix)

    @functools.cached_property
    def spare(self) -> tuple[int, ...]:
        """The axes of the grid along which the ranks have copies."""
        return tuple(i for i in range(len(self.matrix)) if not any(i in each for each in self.axes))

    @functools.cached_property
    def counts(self) -> tuple[int, ...]:
        """The number of pieces along each axis of the tensor."""
        counts = [math.prod(self.matrix[i] for i in each) for each in self.axes]
        return (counts[0] * self.parts, *counts[1:]) if counts else ()

    @property
    def is_whole(self) -> bool:
        return math.prod(self.counts) == 1

    def coordinates(self, rank: int) -> list[int]:
        return [rank // math.prod(self.matrix[i + 1 :]) % length for i, length in enumerate(self.matrix)]

    def part(self, rank: int) -> Part:
        """The piece that `rank` has."""
        at = self.coordinates(rank)

        def position(axes: Iterable[int]) -> int:
            return functools.reduce(lambda outer, i: outer * self.matrix[i] + at[i], axes, 0)

        part = [position(each) for each in self.axes]
        return (part[0] * self.parts + position(self.spare) % self.parts, *part[1:]) if part else ()

    def all_parts(self) -> Iterable[Part]:
        return itertools.product(*map(range, self.counts))

    def whole_shape(self, piece: Sequence[int]) -> tuple[int, ...]:
        if self.is_whole:
            return tuple(piece)
        self._check_axes(piece)
        shape = tuple(length * count for length, count in zip(piece, self.counts, strict=True))
        return (sum(self.rows), *shape[1:]) if self.rows else shape

    def box(self, part: Part, shape: Sequence[int]) -> list[range]:
        """The positions that a piece has along each axis of the whole."""
        if self.is_whole:
            return [range(length) for length in shape]
        self._check_axes(shape)
        box = [
            range(i * n // count, (i + 1) * n // count) for i, n, count in zip(part, shape, self.counts, strict=True)
        ]
        if self.rows:
            box[0] = range(sum(self.rows[: part[0]]), sum(self.rows[: part[0] + 1]))
        if self.whole_shape([len(span) for span in box]) != tuple(shape) or len(box[0]) % (self.fields or 1):
            raise ValueError(f"its shape {list(shape)} cannot be cut into {list(self.rows or self.counts)}")
        return box

    def _check_axes(self, shape: Sequence[int]) -> None:
        if len(shape) != len(self.axes):
            raise ValueError(f"it has the shape {list(shape)}, where the strategy cuts {len(self.axes)} axes")
