"""The checkpoints of a run that cut its Parameters over processes: one file for each rank, and a strategy.

Nothing is read until it is needed, and then only the pieces that are needed, so memory holds one tensor at most.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ms_compat._core.cuts import Cut, Part
from ms_compat.formats import ckpt, safetensors
from ms_compat.formats.kinds import kind_of
from ms_compat.formats.stored import Contents, Stored
from ms_compat.formats.strategy import WHOLE, Strategy

_UNCUT = Cut()


def files_by_rank(folder: Path, ending: str = "") -> dict[int, list[Path]]:
    """The checkpoints in each `rank_N` of `folder` whose names, but for the suffix, have that `ending`."""
    found, wanted = {}, re.compile(("(?<![0-9])" if ending[:1].isdigit() else "") + re.escape(ending) + "$")
    for child in sorted(folder.iterdir()):
        if (rank := re.fullmatch(r"rank_([0-9]+)", child.name, re.IGNORECASE)) and child.is_dir():
            files = [path for path in sorted(child.iterdir()) if path.suffix.lower() in (".ckpt", ".safetensors")]
            found[int(rank[1])] = [path for path in files if wanted.search(path.stem) and path.name[0] != "."]
    if not any(found.values()):
        named = f" whose name ends in {ending!r}" if ending else ""
        raise ValueError(f"{folder} has no folder such as rank_0 with a checkpoint{named}")
    return {rank: files for rank, files in sorted(found.items()) if files}


class _ClosedFile:
    """A file that is open only while it is read, since there may be more ranks than a process may have files."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    @contextlib.contextmanager
    def opened(self) -> Iterator[Any]:
        with open(self.name, "rb") as self._file:
            yield self


def index(path: Path) -> dict[str, Stored | str]:
    """What a checkpoint of either format holds, even if that is one process's share."""
    closed = _ClosedFile(path)

    def chunks(value: Stored) -> Iterator[bytes]:
        with closed.opened():
            yield from value.chunks()

    try:
        with closed.opened() as file:
            contents = _index(file)
    except (ValueError, OSError) as error:
        raise ValueError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    return {
        name: dataclasses.replace(x, chunks=functools.partial(chunks, x)) if isinstance(x, Stored) else x
        for name, x in contents
    }


def _index(file: BinaryIO) -> Contents:
    if (kind := kind_of(file)) not in ("ckpt", "safetensors"):
        raise ValueError(f"it is a {kind} file")
    return ckpt.index(file) if kind == "ckpt" else safetensors.index(file, may_be_a_share=True)


class Run:
    """The values of each rank, and the `strategy` by which they were cut. What that omits is whole."""

    def __init__(self, ranks: Mapping[int, Mapping[str, Stored | str]], strategy: Strategy) -> None:
        self._strategy = strategy
        self._holders: dict[str, dict[int, Stored | str]] = {}
        for rank, values in sorted(ranks.items()):
            for name, value in values.items():
                if rank < strategy.ranks:
                    self._holders.setdefault(name, {})[rank] = value
                elif name not in self._holders:
                    raise ValueError(
                        f"rank {rank} holds {name!r}, but the strategy is for {strategy.ranks} ranks. For a pipeline, "
                        "give the strategies of all its stages"
                    )
        stages = {stage for cuts in strategy.cuts.values() for stage in cuts}
        self._absent_stages = sorted(stages - {rank // strategy.ranks_of_a_stage for rank in ranks})

    @classmethod
    def of_files(cls, files: Mapping[int, Path], strategy: Strategy) -> Run:
        steps = {found[0]: path for path in files.values() if (found := re.search(r"-[0-9]+_[0-9]+$", path.stem))}
        if len(steps) > 1:
            raise ValueError("{} and {} are from different steps of training".format(*steps.values()))
        return cls({rank: index(path) for rank, path in files.items()}, strategy)

    def contents(self, target: Strategy = WHOLE, rank: int = 0) -> list[tuple[str, Stored | str]]:
        """What `rank` has under the strategy `target`. Each piece is checked now, and read later."""
        stage, size = rank // target.ranks_of_a_stage, self._strategy.ranks_of_a_stage
        for name, cuts in self._strategy.cuts.items():
            if set(cuts) <= set(self._absent_stages) and stage in target.cuts.get(name, [stage]):
                raise ValueError(f"there is no checkpoint of rank {min(cuts) * size}, which has a piece of {name!r}")
        contents = []
        for name in self._holders:
            if (wanted := target.cuts.get(name, {stage: _UNCUT}).get(stage)) is not None:
                try:
                    contents.append((name, self._value(name, wanted, rank)))
                except ValueError as error:
                    raise ValueError(f"cannot put {name!r} together: {error}") from None
        return contents

    def suspects(self) -> dict[str, str]:
        """Names that the strategy omits, such as "adam_m.w", and that look like the pieces of one that it cuts."""
        found = {}
        for name in self._holders.keys() - self._strategy.cuts.keys():
            other = name.partition(".")[2]
            if other in self._holders and not all(x.is_whole for x in self._strategy.cuts.get(other, {}).values()):
                first, second = (next(iter(self._holders[each].values())) for each in (name, other))
                if getattr(first, "shape", 0) == getattr(second, "shape", 1):
                    found[name] = other
        return dict(sorted(found.items()))

    def _value(self, name: str, wanted: Cut, rank: int) -> Stored | str:
        size, holders = self._strategy.ranks_of_a_stage, self._holders[name]
        cuts = self._strategy.cuts.get(name, {min(holders) // size: _UNCUT})
        stage = min(cuts, key=lambda stage: (all(holder // size != stage for holder in holders), stage))
        cut, first = cuts[stage], stage * size
        local = {holder - first: x for holder, x in holders.items() if holder // size == stage}
        if cut.is_whole and local:
            value = local.get(rank % size, next(iter(local.values())))
            if isinstance(value, str) or wanted.is_whole:
                return value
            return piece(Pieces(_UNCUT, {0: value}), wanted, rank)
        return piece(Pieces(cut, {r: x for r, x in local.items() if isinstance(x, Stored)}, rank, first), wanted, rank)


class Pieces:
    """One tensor, as the ranks hold it. Copies of a piece may differ, and that nearest the rank `near` is taken."""

    def __init__(self, cut: Cut, values: Mapping[int, Stored], near: int = 0, first_rank: int = 0) -> None:
        self.cut, self._first_rank = cut, first_rank
        if not values:
            raise ValueError(f"there is no piece of it from rank {first_rank}")
        sample_rank, sample = next(iter(values.items()))
        self.dtype, self.shape = sample.dtype, cut.whole_shape(sample.shape)
        self._values: dict[Part, Stored] = {}
        for rank, part in _nearest_first(cut, tuple(values), near):
            value = values[rank]
            expected = (cut.rows[part[0]], *sample.shape[1:]) if cut.rows else sample.shape
            if (value.shape, value.dtype) != (expected, self.dtype):
                raise ValueError(
                    f"the piece of rank {first_rank + rank} is {value.dtype}{list(value.shape)}, where the strategy "
                    f"and rank {first_rank + sample_rank} call for {self.dtype}{list(expected)}"
                )
            self._values.setdefault(part, value)

    def overlapping(self, box: Sequence[range]) -> list[tuple[list[range], Stored]]:
        """The pieces that reach into `box`, each with its place."""
        found = []
        for part in self.cut.all_parts():
            place = self.cut.box(part, self.shape)
            if all(max(a.start, b.start) < min(a.stop, b.stop) for a, b in zip(place, box, strict=True)):
                if part not in self._values:
                    rank = self._first_rank + next(r for r in range(self.cut.ranks) if self.cut.part(r) == part)
                    raise ValueError(f"there is no piece of it from rank {rank}, nor from a rank that has a copy")
                found.append((place, self._values[part]))
        return found


@functools.lru_cache(256)
def _nearest_first(cut: Cut, ranks: tuple[int, ...], near: int) -> list[tuple[int, Part]]:
    home = cut.coordinates(near)

    def distance(rank: int) -> int:
        return sum(a != b for a, b in zip(cut.coordinates(rank), home, strict=True))

    return [(rank, cut.part(rank)) for rank in sorted(ranks, key=distance)]


def piece(source: Pieces, cut: Cut = _UNCUT, rank: int = 0) -> Stored:
    """What `rank` has of the tensor under `cut`."""
    box = cut.box(cut.part(rank), source.shape)
    has_fields = any(each.fields and not each.is_whole for each in (source.cut, cut))
    everything = [range(length) for length in source.shape]
    needed = source.overlapping(everything if has_fields else box)

    def chunks() -> Iterator[bytes]:
        if has_fields:
            whole = _regrouped(_assembled(needed, everything, source.dtype), source.cut.counts, source.cut.fields, True)
            yield from Stored.of(_regrouped(whole, cut.counts, cut.fields, False)[_slices(box, everything)]).chunks()
            return
        for rows in dict.fromkeys(place[0] for place, _ in needed):  # one band of pieces at a time
            band = [(place, value) for place, value in needed if place[0] == rows]
            span = [range(max(rows.start, box[0].start), min(rows.stop, box[0].stop)), *box[1:]]
            yield from (band[0][1] if band[0][0] == span else Stored.of(_assembled(band, span, source.dtype))).chunks()

    return Stored(source.dtype, tuple(map(len, box)), chunks) if source.shape else needed[0][1]


def _assembled(pieces: Sequence[tuple[list[range], Stored]], box: Sequence[range], dtype: np.dtype) -> np.ndarray:
    array = np.empty([len(span) for span in box], dtype)
    for place, value in pieces:
        array[_slices(place, box)] = value.array()[_slices(box, place)]
    return array


def _slices(box: Sequence[range], within: Sequence[range]) -> tuple[slice, ...]:
    """Where `box` lies in an array that covers `within`."""
    return tuple(slice(max(a.start - b.start, 0), a.stop - b.start) for a, b in zip(box, within, strict=True))


def _regrouped(array: np.ndarray, counts: Sequence[int], fields: int, by_field: bool) -> np.ndarray:
    """The rows of each piece together, or with `by_field` those of each field, from the other order."""
    if not fields or not counts:
        return array
    groups = (counts[0], fields) if by_field else (fields, counts[0])
    return array.reshape(*groups, -1, *array.shape[1:]).swapaxes(0, 1).reshape(array.shape)


def ranks_needed(source: Strategy, target: Strategy, rank: int) -> set[int]:
    """Ranks whose checkpoints under `source` are enough to make that of `rank` under `target`."""
    stage, size, needed = rank // target.ranks_of_a_stage, source.ranks_of_a_stage, set()
    pairs = {
        (min(cuts), cuts[min(cuts)], wanted)
        for name, cuts in source.cuts.items()
        if (wanted := target.cuts.get(name, {stage: _UNCUT}).get(stage)) is not None
    }
    for source_stage, cut, wanted in pairs:
        is_even = len(cut.axes) == len(wanted.axes) and not (cut.rows or cut.fields or wanted.rows or wanted.fields)
        spans = list(zip(cut.counts, wanted.part(rank), wanted.counts, strict=True)) if is_even else []
        nearest = {part: holder for holder, part in reversed(_nearest_first(cut, tuple(range(cut.ranks)), rank))}
        needed |= {source_stage * size + rank % size}
        needed |= {
            source_stage * size + holder
            for part, holder in nearest.items()
            if all(i * m < (j + 1) * n and j * n < (i + 1) * m for i, (n, j, m) in zip(part, spans, strict=False))
        }
    return needed or {0}
