"""Data sets whose images come with boxes, masks, captions or other images."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ms_compat._core import checks
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._named._base import DECODED, Listed, Row, files, lines, matlab, signature, subfolders, words
from ms_compat.dataset._named.classified_images import PillowImages

__all__ = [
    "CityscapesDataset",
    "DIV2KDataset",
    "FlickrDataset",
    "KITTIDataset",
    "SBDataset",
    "SBUDataset",
    "WIDERFaceDataset",
]

_DECODED_LAST: dict[str, Any] = {**DECODED, "decode": None}


class CityscapesDataset(Listed):
    """Cityscapes. The column "task" is a picture of labels, or for "polygon" a text of JSON."""

    _SIGNATURE = signature(usage="train", quality_mode="fine", task="instance", **_DECODED_LAST)
    _CHOICES: ClassVar = {"quality_mode": "fine coarse", "task": "instance semantic polygon color"}
    _COLUMNS = "image task"
    _PARTS: ClassVar = {"fine": "train test val", "coarse": "train train_extra val"}
    _ENDS: ClassVar = {
        "instance": "instanceIds.png", "semantic": "labelIds.png", "color": "color.png", "polygon": "polygons.json",
    }  # fmt: skip
    quality_mode: str
    task: str

    def _check(self) -> None:
        _arguments.choice("usage", self.usage, f"{self._PARTS[self.quality_mode]} all")

    def _list(self) -> Iterator[Row]:
        truth = f"gt{self.quality_mode.title()}"
        for part in self._parts(self._PARTS[self.quality_mode]):
            for city in subfolders(self._root / "leftImg8bit" / part):
                for image in files(city, ".png"):
                    name = f"{image.name.partition('_leftImg8bit')[0]}_{truth}_{self._ENDS[self.task]}"
                    task = self._root / truth / part / city.name / name
                    yield image, functools.partial(_compact_json, task) if self.task == "polygon" else task


def _compact_json(path: Path) -> str:
    with _files.reading(str(path)):
        return json.dumps(json.loads(path.read_bytes()), ensure_ascii=False, separators=(",", ":"), sort_keys=True)


class DIV2KDataset(Listed):
    """DIV2K: each image, and a version of it that is smaller by `scale`."""

    _SIGNATURE = signature(usage="train", downgrade="bicubic", scale=2, **_DECODED_LAST)
    _CHOICES: ClassVar = {"usage": "train valid all", "downgrade": "bicubic unknown mild difficult wild"}
    _COLUMNS = "hr_image lr_image"
    downgrade: str
    scale: int

    def _check(self) -> None:
        scales = {"bicubic": (2, 3, 4, 8), "unknown": (2, 3, 4)}.get(self.downgrade, (4,))
        checks.one_of("scale", checks.integer("scale", self.scale), scales)

    def _list(self) -> Iterator[Row]:
        if self.downgrade in ("bicubic", "unknown"):
            folder, mark = "x8" if self.scale == 8 else f"{self.downgrade}/X{self.scale}", ""
        else:
            folder, mark = self.downgrade, self.downgrade[0]
        for part in self._parts("train valid"):
            for image in files(self._root / f"DIV2K_{part}_HR", ".png"):
                yield image, self._root / f"DIV2K_{part}_LR_{folder}" / f"{image.stem}x{self.scale}{mark}.png"


class FlickrDataset(Listed):
    """Flickr8k or Flickr30k: each image, and its captions."""

    _SIGNATURE = signature("dataset_dir annotation_file", **_DECODED_LAST)
    _COLUMNS = "image annotation"
    annotation_file: str

    def _check(self) -> None:
        self.annotation_file = _arguments.file("annotation_file", self.annotation_file)

    def _list(self) -> Iterator[Row]:
        captions: dict[str, list[str]] = {}
        with _files.reading(self.annotation_file):
            for line in _files.lines(self.annotation_file):
                name, tab, caption = line.partition("\t")
                if not tab or "#" not in name:
                    raise ValueError(f"the line {line!r} must be an image's name, '#', a number, a tab and a caption.")
                captions.setdefault(name.rpartition("#")[0], []).append(caption)
        return ((self._root / name, captions[name]) for name in sorted(captions))


class SBUDataset(Listed):
    """SBU Captioned Photos: those of its images that have been fetched, each with its caption."""

    _SIGNATURE = signature(**DECODED)
    _COLUMNS = "image caption"

    def _list(self) -> Iterator[Row]:
        urls, captions = (lines(self._root / f"SBU_captioned_photo_dataset_{x}.txt") for x in ("urls", "captions"))
        for url, caption in zip(urls, captions, strict=True):
            if (path := self._root / "sbu_images" / url[len("http://static.flickr.co") :].replace("/", "_")).is_file():
                yield path, caption


class SBDataset(PillowImages):
    """Semantic Boundaries. The column "task" is a mask for each of 20 classes, or the class of each pixel."""

    _SIGNATURE = signature(task="Boundaries", usage="all", **{**PillowImages.PARAMETERS, "decode": None})
    _CHOICES: ClassVar = {"task": "Boundaries Segmentation", "usage": "all train val train_noval"}
    _COLUMNS = "image task"
    task: str

    def _list(self) -> Iterator[Row]:
        for part in self._parts("train val"):
            for name in lines(self._root / f"{part}.txt"):
                yield self._root / "img" / f"{name}.jpg", functools.partial(self._target, name)

    def _target(self, name: str) -> np.ndarray:
        target = matlab(self._root / "cls" / f"{name}.mat")["GTcls"][0][self.task][0]
        return np.stack([mask.toarray() for (mask,) in target]) if self.task == "Boundaries" else target


class KITTIDataset(Listed):
    """KITTI's objects. For training, each further column has a row for each object. Classes are numbered by name."""

    _SIGNATURE = signature(usage=None, **DECODED)
    _CHOICES: ClassVar = {"usage": "train test"}
    _COLUMNS = "image label truncated occluded alpha bbox dimensions location rotation_y"

    def _columns(self) -> list[str]:
        return super()._columns() if self.usage == "train" else ["image"]

    def _list(self) -> Iterator[Row]:
        images = files(self._root / "data_object_image_2" / f"{self.usage}ing" / "image_2", ".png")
        if self.usage == "test":
            yield from zip(images)
            return
        folder = self._root / "data_object_label_2" / "training" / "label_2"
        objects = {image: found for image in images if (found := words(folder / f"{image.stem}.txt"))}
        classes = sorted({line[0] for found in objects.values() for line in found})
        for image, found in objects.items():
            labels = np.array([[classes.index(line[0])] for line in found], np.uint32)
            numbers = np.array([line[1:15] for line in found], np.float32).reshape(len(found), 14)
            truncated, occluded, *rest = np.split(numbers, [1, 2, 3, 7, 10, 13], axis=1)
            yield image, labels, truncated, occluded.astype(np.int64).astype(np.uint32), *rest


class WIDERFaceDataset(Listed):
    """WIDER FACE. But for "test", each further column has an entry for each face. "all" is "train" and "valid"."""

    _SIGNATURE = signature(usage=None, **DECODED)
    _CHOICES: ClassVar = {"usage": "all train valid test"}
    _COLUMNS = "image bbox blur expression illumination occlusion pose invalid"

    def _columns(self) -> list[str]:
        return ["image"] if self.usage == "test" else super()._columns()

    def _list(self) -> Iterator[Row]:
        for part in (part.replace("valid", "val") for part in self._parts("train valid")):
            events = subfolders(self._root / f"WIDER_{part}" / "images")
            images = [image for event in events for image in files(event, ".jpg")]
            if part == "test":
                yield from zip(images)
                return
            faces = _faces(self._root / "wider_face_split" / f"wider_face_{part}_bbx_gt.txt")
            for image in images:
                table = np.array(faces[f"{image.parent.name}/{image.name}"], np.int32).reshape(-1, 10)
                yield image, table[:, :4], *table[:, 4:].T


def _faces(path: Path) -> dict[str, list[list[str]]]:
    """The file has an image's name, the number of its faces, and a line for each."""
    faces: dict[str, list[list[str]]] = {}
    current: list[list[str]] = []
    for line in lines(path):
        if line.lower().endswith(".jpg"):
            current = faces[line] = []
        elif not line.isdigit():
            current.append(line.split())
    return faces
