"""What the named data sets share: a declared signature, and rows that are listed first and read later."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._sources import FileDataset, SourceDataset, StreamingDataset
from ms_compat.dataset._text_files import TextFileDataset
from ms_compat.dataset._values import Values, column
from ms_compat.dataset.samplers import Shuffle
from ms_compat.dataset.vision._decoding import decode
from ms_compat.formats import folders

Row = Sequence[Any]

_START = {"num_samples": None, "num_parallel_workers": None, "shuffle": None}
_SHARDS = {"num_shards": None, "shard_id": None, "cache": None}
SAMPLED: dict[str, Any] = {**_START, "sampler": None, **_SHARDS}
DECODED: dict[str, Any] = {**_START, "decode": False, "sampler": None, **_SHARDS}
STREAMED: dict[str, Any] = {**_START, "shuffle": Shuffle.GLOBAL, **_SHARDS}


def signature(required: str = "dataset_dir", /, **defaults: Any) -> inspect.Signature:
    parameter = functools.partial(inspect.Parameter, kind=inspect.Parameter.POSITIONAL_OR_KEYWORD)
    optional = [parameter(name, default=value) for name, value in defaults.items()]
    return inspect.Signature([*map(parameter, ["self", *required.split()]), *optional])


class Named(SourceDataset):
    """A subclass gets its constructor from `_SIGNATURE`. Each argument that is its own becomes an attribute."""

    _SIGNATURE: ClassVar[inspect.Signature]
    _CHOICES: ClassVar[dict[str, str]] = {}
    """The words that an argument may be. None stands for the first."""
    _COLUMNS: ClassVar[str]

    dataset_dir: str
    usage: str

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if (declared := vars(cls).get("_SIGNATURE")) is None:
            return

        def __init__(self: Named, *args: Any, **kwargs: Any) -> None:
            given = declared.bind(self, *args, **kwargs)
            given.apply_defaults()
            own = dict(list(given.arguments.items())[1:])
            sampling = {name: own.pop(name) for name in SAMPLED if name in own}
            vars(self).update({name: self._checked(name, value) for name, value in own.items()})
            self._check()
            self._start(**sampling)

        __init__.__signature__ = declared  # type: ignore[attr-defined]
        cls.__init__ = api(__init__)  # type: ignore[assignment,method-assign]

    def _checked(self, name: str, value: Any) -> Any:
        if choices := self._CHOICES.get(name):
            return choices.split()[0] if value is None else _arguments.choice(name, value, choices)
        if name == "decode":
            return value is not None and checks.flag(name, value)
        return _arguments.folder(name, value) if name == "dataset_dir" else value

    def _check(self) -> None:
        """Check the arguments that are no choice of words."""

    def _start(self, **sampling: Any) -> None:
        raise NotImplementedError

    @property
    def _root(self) -> Path:
        return Path(self.dataset_dir)

    def _parts(self, parts: str) -> list[str]:
        """The usage, or each of `parts` if that is "all"."""
        return parts.split() if self.usage == "all" else [self.usage]

    def _columns(self) -> list[str]:
        return self._COLUMNS.split()


class Listed(Named, FileDataset):
    """A subclass can `_list` its rows. In one, a Path stands for its image, and a function for its result."""

    decode = False

    def _start(self, **sampling: Any) -> None:
        self._location = self.dataset_dir
        FileDataset.__init__(self, **sampling)

    def _list(self) -> Iterable[Row]:
        raise NotImplementedError

    @functools.cached_property
    def _rows(self) -> list[Row]:
        with _files.reading(self.dataset_dir):
            return list(self._list())

    def _count(self) -> int:
        return len(self._rows)

    def _describe(self, index: int) -> str:
        return next((str(cell) for cell in self._rows[index] if isinstance(cell, Path)), f"row {index}")

    def _read(self, index: int) -> Values:
        return tuple([column(self._value(cell)) for cell in self._rows[index]])

    def _value(self, cell: Any) -> Any:
        if isinstance(cell, Path):
            return self._image(cell) if self.decode else np.fromfile(cell, np.uint8)
        return cell() if callable(cell) else cell

    def _image(self, path: Path) -> np.ndarray:
        return decode(np.fromfile(path, np.uint8))

    def _labels(self, column: str) -> Sequence[Any]:
        labels = [row[-1] for row in self._rows]
        return labels if all(isinstance(label, np.integer) for label in labels) else super()._labels(column)


class Streamed(Named, TextFileDataset):
    """A subclass names its `_FILES` for each usage, and can `_parse` one. "all" is all of them."""

    _FILES: ClassVar[dict[str, str]]
    _NEEDS_ALL = True
    """Whether the usage "all" needs every file, or takes those that are there."""
    _SORTS = True
    """Whether the files are read in the order of their names, or in that of `_FILES`."""

    def _start(self, shuffle: Any = None, **sampling: Any) -> None:
        self.dataset_files = list(map(str, self._paths()))
        StreamingDataset.__init__(self, shuffle=Shuffle.GLOBAL if shuffle is None else shuffle, **sampling)

    def _paths(self) -> Sequence[Path]:
        paths = [self._root / self._FILES[part] for part in self._parts(" ".join(self._FILES))]
        paths = sorted(paths) if self._SORTS else paths
        return paths if self._NEEDS_ALL else [path for path in paths if path.exists()] or paths

    def _parse(self, path: str) -> Iterable[Row]:
        return ((line,) for line in _files.lines(path))

    def _read_file(self, path: str) -> Iterator[Values]:
        with _files.reading(path):
            for row in self._parse(path):
                if len(row) != len(self._columns()):
                    raise ValueError(f"the row {str(row)[:80]} does not fit the columns {self._columns()}.")
                yield tuple(map(np.asarray, row))

    def _count_file(self, path: str) -> int:
        with _files.reading(path):
            return sum(1 for _ in self._parse(path))


def files(folder: Path, *suffixes: str) -> list[Path]:
    """The files directly in `folder`, by name. If `suffixes` are given, only those with one."""
    return [path for path in _entries(folder, False) if not suffixes or path.suffix.lower() in suffixes]


def subfolders(folder: Path) -> list[Path]:
    return _entries(folder, True)


def _entries(folder: Path, are_folders: bool) -> list[Path]:
    found = (entry for entry in folders.entries(str(folder)) if not folders.is_clutter(entry.name))
    return [Path(entry.path) for entry in found if entry.is_dir() == are_folders]


def lines(path: Path) -> Iterator[str]:
    """Those that are not blank, without the blanks at their ends."""
    return filter(None, map(str.strip, _files.lines(str(path))))


def words(path: Path) -> list[list[str]]:
    return [line.split() for line in lines(path)]


def matlab(path: Path) -> dict[str, Any]:
    from scipy import io

    with _files.reading(str(path)):
        try:
            return io.loadmat(str(path))
        except io.matlab.MatReadError as error:
            raise ValueError(error) from None
