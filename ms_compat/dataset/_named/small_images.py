"""Data sets of small images that share a few files."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
from PIL import Image

from ms_compat.dataset import _files
from ms_compat.dataset._named._base import SAMPLED, STREAMED, Listed, Row, Streamed, files, matlab, signature, words

__all__ = ["PhotoTourDataset", "STL10Dataset", "SVHNDataset", "SemeionDataset", "USPSDataset"]


class STL10Dataset(Listed):
    """STL-10's binary version. An unlabelled image has the label -1."""

    _SIGNATURE = signature(usage=None, **SAMPLED)
    _CHOICES: ClassVar = {"usage": "all train test unlabeled train+unlabeled"}
    _COLUMNS = "image label"

    def _list(self) -> Iterator[Row]:
        for part in "+".join(self._parts("test train unlabeled")).split("+"):
            with _files.reading(str(path := self._root / f"{part}_X.bin")):
                images = np.asarray(np.memmap(path, np.uint8, "r")).reshape(-1, 3, 96, 96).transpose(0, 3, 2, 1)
                labels = [0] * len(images) if part == "unlabeled" else (self._root / f"{part}_y.bin").read_bytes()
                if len(labels) != len(images):
                    raise ValueError(f"it has {len(images)} images, and {part}_y.bin has {len(labels)} labels.")
            yield from zip(images, np.array(list(labels), np.int32) - 1, strict=True)


class SVHNDataset(Listed):
    """The cropped digits of Street View House Numbers."""

    _SIGNATURE = signature(
        usage=None, **{name: 1 if "workers" in name else None for name in SAMPLED if name != "cache"}
    )
    _CHOICES: ClassVar = {"usage": "all train test extra"}
    _COLUMNS = "image label"

    def _list(self) -> Iterator[Row]:
        for part in self._parts("train test extra"):
            arrays = matlab(self._root / f"{part}_32x32.mat")
            yield from zip(np.moveaxis(arrays["X"], 3, 0), arrays["y"].ravel().astype(np.uint32) % 10, strict=True)


class SemeionDataset(Listed):
    """Semeion's digits, as 16 by 16 zeros and ones."""

    _SIGNATURE = signature(**SAMPLED)
    _COLUMNS = "image label"

    def _list(self) -> Iterator[Row]:
        for line in words(self._root / "semeion.data"):
            if len(line) != 266:
                raise ValueError(f"a line of semeion.data must have 266 numbers, but one has {len(line)}.")
            numbers = np.array(line, np.float32).astype(np.uint8)
            yield numbers[:256].reshape(16, 16), np.uint32(numbers[256:].argmax())


class USPSDataset(Streamed):
    """The digits of the US Postal Service, in LIBSVM's format."""

    _SIGNATURE = signature(usage=None, **STREAMED)
    _CHOICES: ClassVar = {"usage": "all train test"}
    _COLUMNS = "image label"
    _FILES: ClassVar = {"train": "usps", "test": "usps.t"}

    def _parse(self, path: str) -> Iterator[Row]:
        for label, *entries in words(Path(path)):
            values = np.zeros(256, np.float32)
            for place, value in (entry.split(":") for entry in entries):
                values[int(place) - 1] = float(value)
            yield ((values.astype(float) + 1) / 2 * 255).astype(np.uint8).reshape(16, 16, 1), np.uint32(int(label) - 1)


class PhotoTourDataset(Listed):
    """Photo Tourism's patches. "test" gives pairs of them, and whether they show one point."""

    _SIGNATURE = signature("dataset_dir name", usage=None, **SAMPLED)
    _CHOICES: ClassVar = {
        "name": "notredame yosemite liberty notredame_harris yosemite_harris liberty_harris",
        "usage": "train test",
    }
    name: str

    def _columns(self) -> list[str]:
        return ["image"] if self.usage == "train" else ["image1", "image2", "matches"]

    def _list(self) -> Iterator[Row]:
        folder = self._root / self.name
        patch = functools.partial(functools.partial, _patch, files(folder, ".bmp"))
        if self.usage == "train":
            return ((patch(index),) for index in range(len(words(folder / "info.txt"))))
        pairs = words(folder / "m50_100000_100000_0.txt")
        return ((patch(int(line[0])), patch(int(line[3])), np.uint32(line[1] == line[4])) for line in pairs)


def _patch(sheets: Sequence[Path], index: int) -> np.ndarray:
    """A sheet has 16 rows of 16 patches."""
    top, left = (64 * place for place in divmod(index % 256, 16))
    with Image.open(sheets[index // 256]) as sheet:
        return np.asarray(sheet.crop((left, top, left + 64, top + 64)).convert("L"))[..., None]
