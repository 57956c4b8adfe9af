"""Sources of small images that are packed into a few files, and held in memory."""

from __future__ import annotations

import functools
import math
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files, _random, _stacks
from ms_compat.dataset._sources import DatasetCache, FileDataset
from ms_compat.dataset._values import Values
from ms_compat.formats import folders


class PackedDataset(FileDataset):
    """A subclass gives the `_PATTERNS` of its files' names for each usage, and can `_load` one."""

    _PATTERNS: ClassVar[dict[str, str]]

    @api
    def __init__(
        self,
        dataset_dir: str,
        usage: str | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        self.dataset_dir = self._location = _arguments.folder("dataset_dir", dataset_dir)
        self.usage = _arguments.usage(usage, *(name for name in self._PATTERNS if name != "all"))
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)

    def _load(self, path: str) -> Values:
        """An array for each column."""
        raise NotImplementedError

    def _named(self, pattern: str) -> list[str]:
        entries = (entry for entry in folders.entries(self.dataset_dir) if not folders.is_clutter(entry.name))
        return [entry.path for entry in entries if not entry.is_dir() and re.fullmatch(pattern, entry.name, re.I)]

    def _paths(self) -> list[str]:
        return self._named(self._pattern())

    def _pattern(self) -> str:
        return self._PATTERNS[self.usage]

    @functools.cached_property
    def _arrays(self) -> Values:
        if not (paths := self._paths()):
            wanted = f"no unpacked file for usage {self.usage!r}, whose name matches {self._pattern()!r}"
            raise RuntimeError(f"For '{type(self).__name__}', {self.dataset_dir} has {wanted}.")
        return tuple(map(np.concatenate, zip(*map(self._load, paths), strict=True)))

    def _count(self) -> int:
        return len(self._arrays[0])

    def _read(self, index: int) -> Values:
        return tuple([array[index, ...].copy() for array in self._arrays])

    def _compute_batch(self, rows: _random.Rows, arguments: Sequence[int], *inputs: Values) -> Values:
        indices = np.array(arguments)
        return tuple([_stacks.checked(array[indices]) for array in self._arrays])

    def _columns(self) -> list[str]:
        return ["image", "label"]

    def _labels(self, column: str) -> Sequence[Any]:
        return self._arrays[1].reshape(self._count(), -1)[:, 0].tolist()


def _read_idx(path: str) -> np.ndarray:
    with _files.reading(path):
        data = Path(path).read_bytes()
        zero, code, rank = struct.unpack_from(">HBB", data)
        if zero or code not in (8, 12):
            raise ValueError("it is not in the IDX format. Is it still compressed?")
        shape, dtype = struct.unpack_from(f">{rank}I", data, 4), np.dtype("u1" if code == 8 else ">i4")
        if len(data) != (size := 4 + 4 * rank + math.prod(shape) * dtype.itemsize):
            raise ValueError(f"it is cut or damaged: it has {len(data)} bytes, and its shape {shape} needs {size}.")
        return np.frombuffer(data, dtype, math.prod(shape), 4 + 4 * rank).reshape(shape)


def _prefix(path: str) -> str:
    return re.split("-(?:images|labels).idx", Path(path).name.lower())[0]


def _idx_patterns(**prefixes: str) -> dict[str, str]:
    return {usage: rf".*(?:{prefix})-images.idx3-ubyte" for usage, prefix in prefixes.items()}


class MnistDataset(PackedDataset):
    """The columns "image", of [28, 28, 1], and "label", from IDX files. The test rows come first."""

    _PATTERNS = _idx_patterns(train="train", test="t10k", all="t10k|train")

    def _paths(self) -> list[str]:
        paths = super()._paths()
        labels = self._named(self._pattern().replace("images.idx3-ubyte", f"labels.{self._label_suffix}"))
        for path in labels:
            if paths and _prefix(path) not in map(_prefix, paths):
                raise RuntimeError(f"For '{type(self).__name__}', no file {_prefix(path)}-images-* lies beside {path}.")
        return paths

    def _load(self, path: str) -> Values:
        prefix = _prefix(path)
        if not (beside := self._named(rf"{re.escape(prefix)}-labels.{self._label_suffix}")):
            raise RuntimeError(f"For '{type(self).__name__}', no file {prefix}-labels-* lies beside {path}.")
        images, labels = _read_idx(path), _read_idx(beside[0])
        if images.ndim != 3 or images.shape[:1] != labels.shape[:1]:
            raise RuntimeError(f"The shapes {images.shape} in {path} and {labels.shape} in {beside[0]} do not fit.")
        return images[..., None], labels.astype(np.uint32)

    _label_suffix = "idx1-ubyte"


class FashionMnistDataset(MnistDataset):
    """Fashion-MNIST, whose files are like MNIST's."""


class KMnistDataset(MnistDataset):
    """Kuzushiji-MNIST, whose files are like MNIST's."""


class EMnistDataset(MnistDataset):
    """The part `name` of EMNIST."""

    @api
    def __init__(
        self,
        dataset_dir: str,
        name: str,
        usage: str | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        sampling = num_samples, num_parallel_workers, shuffle, sampler, num_shards, shard_id
        super().__init__(dataset_dir, usage, *sampling, cache)
        self.name = _arguments.choice("name", name, "byclass bymerge balanced letters digits mnist")

    def _pattern(self) -> str:
        return f"emnist-{self.name}-{'(?:test|train)' if self.usage == 'all' else self.usage}-images.idx3-ubyte"


class QMnistDataset(MnistDataset):
    """QMNIST. Without `compat`, a label is all eight numbers that describe the digit."""

    _PATTERNS = _idx_patterns(
        **dict.fromkeys(("test", "test10k", "test50k"), "qmnist-test"),
        train="qmnist-train",
        nist="xnist",
        all="qmnist-train|qmnist-test|xnist",
    )
    _label_suffix = "idx2-int"

    @api
    def __init__(
        self,
        dataset_dir: str,
        usage: str | None = None,
        compat: bool = True,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        sampling = num_samples, num_parallel_workers, shuffle, sampler, num_shards, shard_id
        super().__init__(dataset_dir, usage, *sampling, cache)
        self.compat = checks.flag("compat", compat)

    def _paths(self) -> list[str]:
        return sorted(super()._paths(), key=lambda path: "train" not in Path(path).name.lower())

    def _load(self, path: str) -> Values:
        images, labels = super()._load(path)
        rows = {"test10k": slice(10000), "test50k": slice(10000, None)}.get(self.usage, slice(None))
        return images[rows], labels[rows, 0] if self.compat else labels[rows]


class Cifar10Dataset(PackedDataset):
    """The columns "image", of [32, 32, 3], and "label", from the binary version of CIFAR-10."""

    _PATTERNS: ClassVar = {
        "train": r".*data_batch.*\.bin",
        "test": r".*test_batch.*\.bin",
        "all": r".*(?:data|test)_batch.*\.bin",
    }

    def _load(self, path: str) -> Values:
        labels = len(self._columns()) - 1
        with _files.reading(path):
            data, size = np.fromfile(path, np.uint8), labels + 3 * 32 * 32
            if not data.size or data.size % size:
                raise ValueError(f"it is cut: {data.size} bytes are no whole number of records of {size}.")
        records = data.reshape(-1, size)
        images = records[:, labels:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        return np.ascontiguousarray(images), *records[:, :labels].T.astype(np.uint32)


class Cifar100Dataset(Cifar10Dataset):
    """The columns "image", "coarse_label" and "fine_label", from the binary version of CIFAR-100."""

    _PATTERNS: ClassVar = {"train": r".*train.*\.bin", "test": r".*test.*\.bin", "all": r".*(?:train|test).*\.bin"}

    def _columns(self) -> list[str]:
        return ["image", "coarse_label", "fine_label"]
