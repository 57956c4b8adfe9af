"""Data sets with a file for each image, and a class for each."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat.dataset import _arguments
from ms_compat.dataset._named._base import (
    DECODED,
    SAMPLED,
    Listed,
    Row,
    files,
    lines,
    matlab,
    signature,
    subfolders,
    words,
)

__all__ = [
    "Caltech101Dataset",
    "Caltech256Dataset",
    "Flowers102Dataset",
    "Food101Dataset",
    "LFWDataset",
    "LSUNDataset",
    "OmniglotDataset",
    "Places365Dataset",
    "RenderedSST2Dataset",
    "SUN397Dataset",
]


class PillowImages(Listed):
    """MindSpore reads these in Python, with other defaults and another decoder."""

    PARAMETERS: ClassVar[dict[str, Any]] = {
        **{name: value for name, value in DECODED.items() if name != "cache"},
        "num_parallel_workers": 1,
    }

    def _image(self, path: Path) -> np.ndarray:
        with Image.open(path) as image:
            return np.array(image.convert("RGB"))


class _FolderForEachClass(Listed):
    """The columns "image" and "label". Classes are numbered in the order of `_folders`."""

    _COLUMNS = "image label"
    _SUFFIXES: ClassVar[tuple[str, ...]] = (".jpg", ".jpeg", ".png", ".webp", ".bmp")
    _LABEL: ClassVar[type] = np.uint32

    def _folders(self) -> list[Path]:
        raise NotImplementedError

    def _list(self) -> Iterator[Row]:
        for label, folder in enumerate(self._folders()):
            yield from ((path, self._LABEL(label)) for path in files(folder, *self._SUFFIXES))

    def num_classes(self) -> int:
        return len(self._folders())


class Caltech256Dataset(_FolderForEachClass):
    """Caltech-256, from the folder that holds its classes."""

    _SIGNATURE = signature(**DECODED)
    _LABEL = np.int32

    def _folders(self) -> list[Path]:
        return subfolders(self._root)


class OmniglotDataset(_FolderForEachClass):
    """Omniglot. Each character of each alphabet is a class."""

    _SIGNATURE = signature(background=None, **DECODED)
    _LABEL = np.int32
    background: bool

    def _check(self) -> None:
        self.background = self.background is None or checks.flag("background", self.background)

    def _folders(self) -> list[Path]:
        alphabets = subfolders(self._root / ("images_background" if self.background else "images_evaluation"))
        return sorted((folder for alphabet in alphabets for folder in subfolders(alphabet)), key=str)


class LSUNDataset(_FolderForEachClass):
    """LSUN's scenes, exported as images. As in MindSpore, each folder is a class, so "all" has two for each scene."""

    _SIGNATURE = signature(usage=None, classes=None, **DECODED)
    _CHOICES: ClassVar = {"usage": "all train valid test"}
    _SCENES = "bedroom bridge church_outdoor classroom conference_room dining_room kitchen living_room restaurant tower"
    classes: Any

    def _check(self) -> None:
        given = [self.classes] if isinstance(self.classes, str) else _arguments.listed("classes", self.classes)
        self.classes = [_arguments.choice("classes", name, self._SCENES) for name in given]

    def _folders(self) -> list[Path]:
        if self.usage == "test":
            return [self._root / "test"]
        parts = [part.replace("valid", "val") for part in self._parts("train valid")]
        names = [f"{scene}_{part}" for scene in self.classes or self._SCENES.split() for part in parts]
        return [folder for folder in subfolders(self._root) if any(name in folder.name for name in names)]


class RenderedSST2Dataset(Listed):
    """Pictures of the sentences of SST-2. Negative ones have the label 0."""

    _SIGNATURE = signature(usage=None, **DECODED)
    _CHOICES: ClassVar = {"usage": "all train val test"}
    _COLUMNS = "image label"

    def _folders(self) -> list[Path]:
        parts = ["valid" if part == "val" else part for part in self._parts("test train val")]
        return [folder for part in subfolders(self._root) if part.name in parts for folder in subfolders(part)]

    def _list(self) -> Iterator[Row]:
        labels = self.get_class_indexing()
        return ((path, np.uint32(labels[folder.name])) for folder in self._folders() for path in files(folder, ".png"))

    def get_class_indexing(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(sorted({folder.name for folder in self._folders()}))}

    def num_classes(self) -> int:
        return len(self.get_class_indexing())


class SUN397Dataset(Listed):
    """SUN397. The classes are numbered as in ClassName.txt."""

    _SIGNATURE = signature(**DECODED)
    _COLUMNS = "image label"

    def _list(self) -> Iterator[Row]:
        for name, label in sorted((name, i) for i, name in enumerate(lines(self._root / "ClassName.txt"))):
            paths = files(self._root / name.lstrip("/"), ".jpg")
            yield from ((path, np.uint32(label)) for path in paths if path.name.startswith("sun_"))


class Food101Dataset(Listed):
    """Food-101. A label is the name of a dish."""

    _SIGNATURE = signature(usage=None, **DECODED)
    _CHOICES: ClassVar = {"usage": "all train test"}
    _COLUMNS = "image label"

    def _list(self) -> Iterator[Row]:
        for part in self._parts("train test"):
            for name in lines(self._root / "meta" / f"{part}.txt"):
                yield self._root / "images" / f"{name}.jpg", name.partition("/")[0]


class Places365Dataset(Listed):
    """Places365, in its version of 256 pixels a side if `small`."""

    _SIGNATURE = signature(usage=None, small=True, decode=False, **SAMPLED)
    _CHOICES: ClassVar = {"usage": "train-standard train-challenge val"}
    _COLUMNS = "image label"
    small: bool

    def _check(self) -> None:
        checks.flag("small", self.small)

    def _list(self) -> Iterator[Row]:
        size, kind = "256" if self.small else "large", self.usage.partition("-")[2]
        folder = self._root / (f"data_{size}_{kind}" if kind else f"val_{size}")
        for name, label in words(self._root / f"places365_{self.usage.replace('-', '_')}.txt"):
            yield folder / name.lstrip("/"), np.uint32(label)


class LFWDataset(Listed):
    """Labeled Faces in the Wild: a face and its person's number, or two faces and whether they are one person's."""

    _SIGNATURE = signature(task=None, usage=None, image_set=None, **DECODED)
    _CHOICES: ClassVar = {
        "task": "people pairs",
        "usage": "all 10fold train test",
        "image_set": "funneled original deepfunneled",
    }
    _FOLDERS: ClassVar = {"original": "lfw", "funneled": "lfw_funneled", "deepfunneled": "lfw-deepfunneled"}
    task: str
    image_set: str

    def _columns(self) -> list[str]:
        return ["image", "label"] if self.task == "people" else ["image1", "image2", "label"]

    def _face(self, person: str, number: int | str) -> Path:
        return self._root / self._FOLDERS[self.image_set] / person / f"{person}_{int(number):04}.jpg"

    def _list(self) -> Iterable[Row]:
        suffixes = ["" if part == "10fold" else f"Dev{part.title()}" for part in self._parts("train test")]
        entries = [line for suffix in suffixes for line in words(self._root / f"{self.task}{suffix}.txt")]
        entries = [line for line in entries if not line[0].isdigit()]  # those count the lines that follow
        if self.task == "pairs":
            pairs = [(*line[:2], line[0], line[2]) if len(line) == 3 else line for line in entries]
            return [(self._face(a, i), self._face(b, j), np.uint32(a == b)) for a, i, b, j in pairs]
        labels = {line[0]: np.uint32(i) for i, line in enumerate(words(self._root / "lfw-names.txt"))}
        return [(self._face(name, i + 1), labels[name]) for name, count in entries for i in range(int(count))]


class Caltech101Dataset(PillowImages):
    """Caltech-101: an image with its "category", the outline of its object as "annotation", or both."""

    _SIGNATURE = signature(target_type=None, **PillowImages.PARAMETERS)
    _CHOICES: ClassVar = {"target_type": "category annotation all"}
    _ANNOTATED_AS: ClassVar = {
        "Faces": "Faces_2", "Faces_easy": "Faces_3", "Motorbikes": "Motorbikes_16", "airplanes": "Airplanes_Side_2",
    }  # fmt: skip
    target_type: str

    def _columns(self) -> list[str]:
        return ["image", *(("category", "annotation") if self.target_type == "all" else (self.target_type,))]

    def get_class_indexing(self) -> dict[str, int]:
        names = (folder.name for folder in subfolders(self._root / "101_ObjectCategories"))
        return {name: label for label, name in enumerate(name for name in names if name != "BACKGROUND_Google")}

    def _list(self) -> Iterator[Row]:
        for name, label in self.get_class_indexing().items():
            outlines = self._root / "Annotations" / self._ANNOTATED_AS.get(name, name)
            for path in files(self._root / "101_ObjectCategories" / name, ".jpg"):
                outline = functools.partial(_outline, outlines / f"{path.stem.replace('image', 'annotation')}.mat")
                cells = {"image": path, "category": np.int64(label), "annotation": outline}
                yield [cells[column] for column in self._columns()]


def _outline(path: Path) -> np.ndarray:
    return matlab(path)["obj_contour"]


# The classes of Oxford 102 Flowers (Nilsback and Zisserman, 2008), by label. Programs use these spellings as keys.
_FLOWERS = """
    pink primrose, hard-leaved pocket orchid, canterbury bells, sweet pea, english marigold, tiger lily, moon orchid,
    bird of paradise, monkshood, globe thistle, snapdragon, colt's foot, king protea, spear thistle, yellow iris,
    globe-flower, purple coneflower, peruvian lily, balloon flower, giant white arum lily, fire lily, pincushion flower,
    fritillary, red ginger, grape hyacinth, corn poppy, prince of wales feathers, stemless gentian, artichoke,
    sweet william, carnation, garden phlox, love in the mist, mexican aster, alpine sea holly, ruby-lipped cattleya,
    cape flower, great masterwort, siam tulip, lenten rose, barbeton daisy, daffodil, sword lily, poinsettia,
    bolero deep blue, wallflower, marigold, buttercup, oxeye daisy, common dandelion, petunia, wild pansy, primula,
    sunflower, pelargonium, bishop of llandaff, gaura, geranium, orange dahlia, pink-yellow dahlia?, cautleya spicata,
    japanese anemone, black-eyed susan, silverbush, californian poppy, osteospermum, spring crocus, bearded iris,
    windflower, tree poppy, gazania, azalea, water lily, rose, thorn apple, morning glory, passion flower, lotus,
    toad lily, anthurium, frangipani, clematis, hibiscus, columbine, desert-rose, tree mallow, magnolia, cyclamen,
    watercress, canna lily, hippeastrum, bee balm, ball moss, foxglove, bougainvillea, camellia, mallow,
    mexican petunia, bromelia, blanket flower, trumpet creeper, blackberry lily
"""


class Flowers102Dataset(PillowImages):
    """Oxford's 102 flowers. The task "Segmentation" adds a picture of the flower alone."""

    _SIGNATURE = signature(task="Classification", usage="all", **PillowImages.PARAMETERS)
    _CHOICES: ClassVar = {"task": "Classification Segmentation", "usage": "all train valid test"}
    _KEYS: ClassVar = {"train": "trnid", "test": "tstid", "valid": "valid"}
    task: str

    def _columns(self) -> list[str]:
        return ["image", "label"] if self.task == "Classification" else ["image", "segmentation", "label"]

    def _list(self) -> Iterator[Row]:
        labels, parts = matlab(self._root / "imagelabels.mat")["labels"][0], matlab(self._root / "setid.mat")
        for part in self._parts("train test valid"):
            for number in parts[self._KEYS[part]][0].tolist():
                images = self._root / f"jpg/image_{number:05}.jpg", self._root / f"segmim/segmim_{number:05}.jpg"
                yield *images[: len(self._columns()) - 1], np.uint32(labels[number - 1] - 1)

    def get_class_indexing(self) -> dict[str, int]:
        return {name.strip(): label for label, name in enumerate(_FLOWERS.split(","))}
