"""A file of weights in any format, and the part of it that a job is to take."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ms_compat.formats import archives, ckpt, mindir, safetensors, sliced, strategy, torch_files
from ms_compat.formats.kinds import kind_of
from ms_compat.formats.stored import Contents, Section, Stored
from ms_compat.porting._jobs import StrPath, existing

EVERYTHING = "."
"""The key of the whole file."""

_FLAT_FORMATS = {
    "ckpt": ckpt.index,
    "safetensors": safetensors.index,
    "npz": archives.index_npz,
    "mindir": mindir.index,
}


@dataclasses.dataclass
class Part:
    key: str | None
    contents: Contents
    """Named from `key` on."""
    left_out: list[str]
    unreadable: dict[str, str]


class Ranks(NamedTuple):
    """How to read a folder that has a checkpoint for each rank."""

    strategy: StrPath
    ending: str


class Source:
    """The sections of an open file. Only torch's files nest, and so have more than one, whose path is empty."""

    def __init__(self, sections: dict[str, Section], warnings: Sequence[str] = ()) -> None:
        self._sections, self.warnings = sections, warnings

    @classmethod
    def of_file(cls, file: BinaryIO) -> Source:
        if (kind := kind_of(file)) == "torch":
            return cls(torch_files.index(file))
        if not (contents := _FLAT_FORMATS[kind](file)):
            raise ValueError("it is empty")
        return cls({"": Section([*contents])})

    @classmethod
    def of_ranks(cls, folder: Path, strategy_file: Path, ending: str) -> Source:
        """The whole tensors, from the pieces in the folders `rank_N`."""
        plan, files = strategy.read(strategy_file), sliced.files_by_rank(folder, ending)
        for paths in files.values():
            if len(paths) > 1:
                names = listed([path.name for path in paths])
                raise ValueError(f"{paths[0].parent} holds {names}. Pass --suffix with the end of the one to take")
        run = sliced.Run.of_files({rank: paths[0] for rank, paths in files.items()}, plan)
        warnings = [
            f"the strategy omits {name!r}, so it counts as whole, but it has the shape of a piece of {other!r}"
            for name, other in run.suspects().items()
        ]
        return cls({"": Section(run.contents())}, warnings)

    def under(self, key: str) -> Part:
        """All whose dotted path begins with `key`, in whichever section."""
        prefix = f"{key.strip('.')}.".lstrip(".")
        contents, left_out, unreadable = [], [], dict[str, str]()
        for path, section in self._sections.items():
            named = [(_joined(path, name), value) for name, value in section.contents]
            contents += [(name.removeprefix(prefix), value) for name, value in named if name.startswith(prefix)]
            left_out += [_joined(path, name) for name in section.others]
            faults = {_joined(path, name): fault for name, fault in section.unreadable.items()}
            left_out += [name for name in (*dict(named), *faults) if not name.startswith(prefix)]
            unreadable |= {name: fault for name, fault in faults.items() if name.startswith(prefix)}
        if not contents and not unreadable:
            tops = dict.fromkeys(name.partition(".")[0] for name in left_out)
            raise ValueError(f"it holds nothing under the key {key!r}. Its keys are {listed([*tops])}")
        return Part(key, contents, _in_short(left_out, prefix), unreadable)

    def weights(self, lack: Callable[[Contents], int] | None) -> Part:
        """The one section that holds weights. Of several, that with the least `lack`, or all together."""
        paths = [path for path, section in self._sections.items() if _holds_weights(section)]
        nested = [path for path, section in self._sections.items() if path and (section.contents or section.unreadable)]
        paths = paths or nested or [""]
        if len(paths) > 1 and lack is not None:
            lacks = {path: lack(self._sections[path].contents) for path in paths}
            if (least := min(lacks.values())) and lack((everything := self.under(EVERYTHING)).contents) < least:
                return everything
            paths = [path for path in paths if lacks[path] == least]
        if len(paths) > 1:
            raise several([path for path in paths if path])
        return self._section(paths[0])

    def _section(self, key: str) -> Part:
        left_out = []
        for path, section in self._sections.items():
            names = [] if path == key else [*(name for name, _ in section.contents), *section.unreadable]
            left_out += [_joined(path, name) for name in names + section.others]
        section = self._sections[key]
        return Part(key or None, section.contents, _in_short(left_out, key and f"{key}."), section.unreadable)


@contextlib.contextmanager
def opened(source: StrPath, ranks: Ranks | None = None) -> Iterator[Source]:
    if (path := existing(source)).is_dir() and ranks is not None:
        yield Source.of_ranks(path, existing(ranks.strategy), ranks.ending)
        return
    if ranks is not None:
        raise ValueError(f"with a strategy, {path} must be the folder that holds rank_0, rank_1 and so on")
    if not path.is_file():
        hint = ". To merge the checkpoints of its ranks, pass --strategy to `ms-compat ckpt`"
        raise ValueError(f"{path} is not a regular file{hint * any(path.glob('rank_*'))}")
    with path.open("rb") as file:
        with reading(path):
            found = Source.of_file(file)
        yield found


@contextlib.contextmanager
def reading(source: StrPath) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot read {source}: {error}") from error


def several(keys: list[str]) -> ValueError:
    return ValueError(f"it holds several sets of weights. Pass --key with one of {listed(keys)}, or '.' for all")


def listed(names: list[str], most: int = 12) -> str:
    return ", ".join(map(repr, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _holds_weights(section: Section) -> bool:
    """A loss is a scalar, and the state of a random generator is whole numbers."""
    arrays = (value for _, value in section.contents if isinstance(value, Stored))
    return any(value.shape and value.dtype.kind not in "biu" for value in arrays)


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _in_short(names: list[str], kept: str) -> list[str]:
    """Each name up to its first part that `kept`, the prefix of what was taken, does not share."""

    def shortened(name: str) -> str:
        parts = name.split(".")
        shared = sum(kept.startswith(".".join(parts[:depth]) + ".") for depth in range(1, len(parts)))
        return ".".join(parts[: shared + 1])

    return list(dict.fromkeys(map(shortened, names)))
