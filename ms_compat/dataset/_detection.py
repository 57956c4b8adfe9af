"""Sources whose images come with boxes, masks, key points or captions."""

from __future__ import annotations

import functools
import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._image_files import Decrypt, Entry, ImageFileDataset, checked_indexing, numbered
from ms_compat.dataset._sources import DatasetCache
from ms_compat.dataset._values import HIDDEN, Values, column

_FILE_NAME = f"{HIDDEN}filename"


def _upright(values: Any, dtype: Any = np.uint32) -> np.ndarray:
    return np.array(values).astype(dtype).reshape(-1, 1)


class _Object(NamedTuple):
    name: str
    box: list[float]
    difficult: float
    truncated: float

    @classmethod
    def parse(cls, node: ElementTree.Element) -> _Object:
        x, y, right, bottom = (float(node.findtext(f"bndbox/{tag}", 0)) for tag in ("xmin", "ymin", "xmax", "ymax"))
        if not (0 <= x < right and 0 <= y < bottom):
            raise ValueError(f"the 'bndbox' {[x, y, right, bottom]} is empty or outside the image.")
        difficult, truncated = (float(node.findtext(tag) or 0) for tag in ("difficult", "truncated"))
        width, height = np.float32(right) - np.float32(x), np.float32(bottom) - np.float32(y)
        return cls(node.findtext("name", ""), [x, y, float(width), float(height)], difficult, truncated)


class VOCDataset(ImageFileDataset):
    """Pascal VOC. A box is `[x, y, width, height]`, and an image with no object to detect is left out."""

    @api
    def __init__(
        self,
        dataset_dir: str,
        task: str = "Segmentation",
        usage: str = "train",
        class_indexing: dict[str, int] | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        decode: bool = False,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
        extra_metadata: bool = False,
        decrypt: Decrypt | None = None,
    ) -> None:
        self.dataset_dir = _arguments.folder("dataset_dir", dataset_dir)
        self.task = _arguments.choice("task", task, "Segmentation Detection")
        self.usage = checks.instance("usage", usage, str)
        if task == "Segmentation" and class_indexing is not None:
            raise ValueError("'class_indexing' is only for the task 'Detection'.")
        listing = self._path("ImageSets", "Main" if task == "Detection" else task, f"{usage}.txt")
        self._location = _arguments.file("the list of images for 'usage'", listing)
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.class_indexing = checked_indexing(class_indexing)
        self.extra_metadata = checks.flag("extra_metadata", extra_metadata)
        self._set_reader(decode, decrypt)

    def _path(self, *parts: str) -> str:
        return os.path.join(self.dataset_dir, *parts)

    def _objects(self, name: str) -> list[_Object]:
        path, known = self._path("Annotations", f"{name}.xml"), self.class_indexing
        with _files.reading(path):
            found = map(_Object.parse, ElementTree.parse(path).findall("object"))
            return [item for item in found if item.name and (not known or item.name in known)]

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        names = filter(None, map(str.strip, _files.lines(self._location)))
        notes = ((name, self._objects(name) if self.task == "Detection" else None) for name in names)
        return [Entry(self._path("JPEGImages", f"{name}.jpg"), (name, found)) for name, found in notes if found != []]

    @functools.cached_property
    def _classes(self) -> dict[str, int]:
        return self.class_indexing or numbered(item.name for entry in self._entries for item in entry.notes[1])

    def _annotations(self, notes: tuple[str, list[_Object] | None]) -> Values:
        name, objects = notes
        extra = [column(name)] if self.extra_metadata else []
        if objects is None:
            return self._image(self._path("SegmentationClass", f"{name}.png")), *extra
        names, boxes, difficult, truncated = zip(*objects, strict=True)
        labels = [self._classes[name] for name in names]
        return np.array(boxes, np.float32), *map(_upright, (labels, difficult, truncated)), *extra

    def _columns(self) -> list[str]:
        names = ["bbox", "label", "difficult", "truncate"] if self.task == "Detection" else ["target"]
        return ["image", *names, *[_FILE_NAME] * self.extra_metadata]

    def get_class_indexing(self) -> dict[str, int]:
        if self.task != "Detection":
            raise NotImplementedError("For 'VOCDataset', only the task 'Detection' has a class indexing.")
        return dict(self._classes)


_COCO_COLUMNS = {
    "Detection": ["bbox", "category_id", "iscrowd"],
    "Stuff": ["segmentation", "iscrowd"],
    "Panoptic": ["bbox", "category_id", "iscrowd", "area"],
    "Keypoint": ["keypoints", "num_keypoints"],
    "Captioning": ["captions"],
}


def _coco_column(name: str, notes: list[dict[str, Any]]) -> np.ndarray:
    if name == "captions":
        return _upright([note["caption"] for note in notes], str)
    values = [note[name] for note in notes]
    if name == "segmentation":  # polygons, or the run lengths of a crowd
        lists = [item for value in values for item in ([value["counts"]] if isinstance(value, dict) else value)]
        width = max(map(len, lists), default=0)
        return np.array([[*item, *[-1] * (width - len(item))] for item in lists], np.float32)
    return np.array(values, np.float32) if name in ("bbox", "keypoints") else _upright(values)


class CocoDataset(ImageFileDataset):
    """COCO. An image with no annotation is left out."""

    @api
    def __init__(
        self,
        dataset_dir: str,
        annotation_file: str,
        task: str = "Detection",
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        decode: bool = False,
        sampler: Any = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
        extra_metadata: bool = False,
        decrypt: Decrypt | None = None,
    ) -> None:
        self.dataset_dir = _arguments.folder("dataset_dir", dataset_dir)
        self.annotation_file = self._location = _arguments.file("annotation_file", annotation_file)
        self.task = _arguments.choice("task", task, " ".join(_COCO_COLUMNS))
        super().__init__(num_parallel_workers, sampler, num_samples, shuffle, num_shards, shard_id, cache)
        self.extra_metadata = checks.flag("extra_metadata", extra_metadata)
        self._set_reader(decode, decrypt)

    @functools.cached_property
    def _entries(self) -> list[Entry]:
        with _files.reading(self.annotation_file):
            content, notes = json.loads(Path(self.annotation_file).read_bytes()), defaultdict[int, list[Any]](list)
            self._categories = content.get("categories", [])
            for note in content["annotations"]:
                notes[note["image_id"]] += note["segments_info"] if self.task == "Panoptic" else [note]
            return [self._entry(x["file_name"], found) for x in content["images"] if (found := notes[x["id"]])]

    def _entry(self, file_name: str, notes: list[dict[str, Any]]) -> Entry:
        values = [_coco_column(name, notes) for name in _COCO_COLUMNS[self.task]]
        extra = [file_name.partition(".")[0]] if self.extra_metadata else []
        return Entry(os.path.join(self.dataset_dir, file_name), (*values, *extra))

    def _annotations(self, notes: Values) -> Values:
        return tuple(map(column, notes))

    def _columns(self) -> list[str]:
        return ["image", *_COCO_COLUMNS[self.task], *[_FILE_NAME] * self.extra_metadata]

    def get_class_indexing(self) -> dict[str, list[int]]:
        """The id of each category and, for the task "Panoptic", whether it is a thing."""
        if self.task not in ("Detection", "Panoptic"):
            raise NotImplementedError("For 'CocoDataset', only 'Detection' and 'Panoptic' have a class indexing.")
        self._count()
        keys = ("id", "isthing") if self.task == "Panoptic" else ("id",)
        with _files.reading(self.annotation_file):
            return {category["name"]: [category[key] for key in keys] for category in self._categories}
