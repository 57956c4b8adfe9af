"""Sources that read each image from a file of its own, and give it a class or attributes."""

from __future__ import annotations

import functools
import itertools
import json
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._sources import DatasetCache, FileDataset
from ms_compat.dataset._values import Values, column
from ms_compat.dataset.vision._decoding import decode as decode_image
from ms_compat.formats import folders

Decrypt = Callable[[str], bytes]


class Entry(NamedTuple):
    path: str
    notes: Any


class ImageFileDataset(FileDataset):
    """A subclass lists its `_entries` and calls `_set_reader`."""

    def _set_reader(self, decode: bool, decrypt: Decrypt | None = None) -> None:
        self.decode = bool(_arguments.optional("decode", decode, bool))
        self.decrypt = None if decrypt is None else _arguments.function("decrypt", decrypt)
        self._runs_user_code = decrypt is not None

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        raise NotImplementedError

    def _count(self) -> int:
        return len(self._entries)

    def _describe(self, index: int) -> str:
        return self._entries[index].path

    def _image(self, path: str) -> np.ndarray:
        data = np.frombuffer(bytearray((self.decrypt or _files.content)(path)), np.uint8)
        return decode_image(data) if self.decode else data

    def _read(self, index: int) -> Values:
        path, notes = self._entries[index]
        return self._image(path), *self._annotations(notes)

    def _annotations(self, notes: Any) -> Values:
        return (column(notes),)


def checked_indexing(class_indexing: dict[str, int] | None) -> dict[str, int]:
    given = _arguments.optional("class_indexing", class_indexing, dict) or {}
    for name, label in given.items():
        checks.instance("a key of class_indexing", name, str)
        _arguments.bounded("a value of class_indexing", label, -(2**31))
    return dict(given)


def is_chosen(name: str, class_indexing: dict[str, int]) -> bool:
    """Whether a class is read. One that `class_indexing` seems to mean, but spells otherwise, is not just left out."""
    if not class_indexing or name in class_indexing:
        return True
    for key in class_indexing:
        if key.strip().lower() == name.strip().lower():
            raise ValueError(f"it has the class {name!r}, which 'class_indexing' spells {key!r}.")
    return False


def numbered(names: Any) -> dict[str, int]:
    return {name: label for label, name in enumerate(sorted(set(names), key=os.fsencode))}


def _with_extensions(paths: list[str], extensions: list[str]) -> list[str]:
    if not extensions:
        return paths
    wanted = {extension.lower() for extension in extensions}
    kept = [path for path in paths if os.path.splitext(path)[1].lower() in wanted]
    recased = [path for path in kept if os.path.splitext(path)[1] not in extensions]
    _files.warn_of("Unlike MindSpore, reading files that match 'extensions' in another letter case", recased)
    return kept


def _checked_extensions(extensions: list[str] | None) -> list[str]:
    return [
        checks.instance("extensions", item, str) for item in _arguments.optional("extensions", extensions, list) or ()
    ]


class ImageFolderDataset(ImageFileDataset):
    """The columns "image" and "label", from a folder of images for each class. Classes are numbered by name."""

    @api
    def __init__(
        self,
        dataset_dir: str,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        extensions: list[str] | None = None,
        class_indexing: dict[str, int] | None = None,
        decode: bool = False,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
        decrypt: Decrypt | None = None,
    ) -> None:
        self.dataset_dir = self._location = _arguments.folder("dataset_dir", dataset_dir)
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.extensions, self.class_indexing = _checked_extensions(extensions), checked_indexing(class_indexing)
        self._set_reader(decode, decrypt)

    @functools.cached_property
    def _classes(self) -> dict[str, int]:
        """The label of each folder that is read, in order."""
        found = folders.entries(self.dataset_dir)
        with _files.reading(self.dataset_dir):
            if self.class_indexing:
                names = [entry.name for entry in found if not entry.is_file()]
                return {name: self.class_indexing[name] for name in names if is_chosen(name, self.class_indexing)}
            hidden = [entry.path for entry in found if entry.is_dir() and folders.is_clutter(entry.name)]
            _files.warn_of("Unlike MindSpore, giving no label to a hidden folder", hidden)
            found = [entry for entry in found if not folders.is_clutter(entry.name)]
            for path in _with_extensions([entry.path for entry in found if entry.is_file()], self.extensions):
                if _files.has_image_suffix(path):
                    raise ValueError(f"the image {path} has no class. It must lie in the folder of one.")
            return numbered(entry.name for entry in found if not entry.is_file())

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        labels = {os.path.join(self.dataset_dir, name): label for name, label in self._classes.items()}
        with _files.reading(self.dataset_dir):
            paths = _with_extensions([path for folder in labels for path in folders.files(folder)], self.extensions)
            notes = [] if self.extensions else [path for path in paths if folders.is_note(os.path.basename(path))]
            if len(notes) < len(paths):  # folders of texts alone are read whole
                _files.warn_of("Leaving out a text among the images", notes)
                paths = list(itertools.filterfalse(set(notes).__contains__, paths))
            if deep := next((path for path in paths if os.path.dirname(path) not in labels), None):
                raise ValueError(f"{deep} lies in a subfolder. It must lie directly in the folder of its class.")
        return [Entry(path, np.int32(labels[os.path.dirname(path)])) for path in paths]

    def _columns(self) -> list[str]:
        return ["image", "label"]

    def _labels(self, column: str) -> Sequence[Any]:
        return [entry.notes for entry in self._entries]

    def num_classes(self) -> int:
        return len(self._classes)

    def get_class_indexing(self) -> dict[str, int]:
        return dict(self.class_indexing or self._classes)


class ManifestDataset(ImageFileDataset):
    """The columns "image" and "label", from a file with a line of JSON for each image."""

    _USAGES = ("train", "eval", "inference", "test", "val", "valid", "validation")

    @api
    def __init__(
        self,
        dataset_file: str,
        usage: str = "train",
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        class_indexing: dict[str, int] | None = None,
        decode: bool = False,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        self.dataset_file = self._location = _arguments.file("dataset_file", dataset_file)
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.usage = checks.instance("usage", "train" if usage is None else usage, str).lower()
        self.class_indexing = checked_indexing(class_indexing)
        self._set_reader(decode)

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        entries = []
        for number, line in enumerate(_files.raw_lines(self.dataset_file), 1):
            with _files.reading(self.dataset_file, lambda: f", line {number}"):  # noqa: B023
                if line.strip() and self._is_used(record := json.loads(line)):
                    entries.append(self._entry(record))
        return [entry for entry in entries if entry.notes]

    def _is_used(self, record: dict[str, Any]) -> bool:
        if (usage := record["usage"].strip().lower()) not in (self.usage, *self._USAGES):
            raise ValueError(f"its 'usage' must be one of {self._USAGES}, but is {record['usage']!r}.")
        return usage == self.usage

    def _entry(self, record: dict[str, Any]) -> Entry:
        source, names = record["source"], [note["name"] for note in record["annotation"]]
        if not names or not all(isinstance(name, str) and name for name in names):
            raise ValueError(f"{source} must have the name of a class in its 'annotation', but has {names}.")
        if not _files.is_image(source):
            raise ValueError(f"{source} is no image.")
        return Entry(source, [name for name in names if is_chosen(name, self.class_indexing)])

    @functools.cached_property
    def _classes(self) -> dict[str, int]:
        found = numbered(name for entry in self._entries for name in entry.notes)
        return {name: self.class_indexing.get(name, label) for name, label in found.items()}

    def _annotations(self, notes: list[str]) -> Values:
        return (np.array([self._classes[name] for name in notes], np.int32).squeeze(),)

    def _columns(self) -> list[str]:
        return ["image", "label"]

    def _labels(self, column: str) -> Sequence[Any]:
        return [self._classes[entry.notes[0]] for entry in self._entries]

    def num_classes(self) -> int:
        return len(self._classes)

    def get_class_indexing(self) -> dict[str, int]:
        return dict(self.class_indexing or self._classes)


class CelebADataset(ImageFileDataset):
    """The columns "image" and "attr", from the images that `list_attr_celeba.txt` names."""

    _PARTS = ("train", "valid", "test")

    @api
    def __init__(
        self,
        dataset_dir: str,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        usage: str = "all",
        sampler: Any = None,
        decode: bool = False,
        extensions: list[str] | None = None,
        num_samples: int | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
        decrypt: Decrypt | None = None,
    ) -> None:
        self.dataset_dir = self._location = _arguments.folder("dataset_dir", dataset_dir)
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.usage = _arguments.usage(usage, *self._PARTS)
        self.extensions = _checked_extensions(extensions)
        self._set_reader(decode, decrypt)

    def _table(self, name: str, allowed: tuple[int, ...], has_header: bool = False) -> list[Entry]:
        """The numbers that follow the name of each image."""
        path = os.path.join(self.dataset_dir, name)
        rows, texts = [line.split() for line in _files.lines(path) if line.strip()], set(map(str, allowed))
        with _files.reading(path):
            if has_header:
                if len(rows) < 2 or not "".join(rows[0]).isdigit() or rows[1][-1] in texts:
                    raise ValueError("it must begin with a line for the count of images, and one for the attributes.")
                rows = rows[2:]
            if len(set(map(len, rows))) > 1:
                raise ValueError(f"the line of {min(rows, key=len)[0]} is shorter than others.")
            if wrong := next((row for row in rows if not row[1:] or not texts.issuperset(row[1:])), None):
                raise ValueError(f"the numbers of {wrong[0]} must be among {allowed}, but are {wrong[1:]}.")
            return [Entry(os.path.join(self.dataset_dir, row[0]), np.array(row[1:], np.int8)) for row in rows]

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        entries = self._table("list_attr_celeba.txt", (-1, 0, 1), has_header=True)
        paths = set(_with_extensions([entry.path for entry in entries], self.extensions))
        if self.usage != "all":
            parts, wanted = dict(self._table("list_eval_partition.txt", (0, 1, 2))), self._PARTS.index(self.usage)
            with _files.reading(os.path.join(self.dataset_dir, "list_eval_partition.txt")):
                paths = {path for path in paths if parts[path][0] == wanted}
        return [entry for entry in entries if entry.path in paths]

    def _annotations(self, notes: np.ndarray) -> Values:
        return ((notes == 1).astype(np.uint32),)

    def _columns(self) -> list[str]:
        return ["image", "attr"]
