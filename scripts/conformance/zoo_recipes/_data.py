"""Seeded synthetic data, in the file formats that the zoo's projects read."""

from __future__ import annotations

import io
import pickle
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image


class Data:
    """Writes files under `root`. Names are relative to it, and folders are made as needed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.random = np.random.RandomState(0)

    def path(self, name: str) -> Path:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        return self.root / name

    def floats(self, *shape: int) -> np.ndarray:
        return self.random.uniform(size=shape).astype(np.float32)

    def ints(self, limit: int, *shape: int) -> np.ndarray:
        return self.random.randint(limit, size=shape).astype(np.int32)

    def picture(self, width: int, height: int, mode: str = "RGB") -> Image.Image:
        """Smooth blotches with some grain."""
        blotches = Image.fromarray(self.ints(224, 6, 6, 3).astype(np.uint8)).resize((width, height), Image.BILINEAR)
        return Image.fromarray((np.asarray(blotches) + self.ints(32, height, width, 3)).astype(np.uint8)).convert(mode)

    def mask(self, width: int, height: int, classes: int) -> Image.Image:
        """Rectangles, each of one class."""
        return Image.fromarray(self.ints(classes, 4, 4).astype(np.uint8)).resize((width, height), Image.NEAREST)

    def lines(self, name: str, lines: Iterable[object]) -> None:
        self.path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def images(self, pattern: str, count: int, width: int, height: int, mode: str = "RGB") -> list[str]:
        """Pictures named by a pattern such as "train/{}.jpg", and their names."""
        names = [pattern.format(index) for index in range(count)]
        for name in names:
            self.picture(width, height, mode).save(self.path(name))
        return names

    def image_folder(self, folder: str, classes: int, each: int, side: int) -> None:
        for label in range(classes):
            self.images(f"{folder}/class{label}/{{}}.jpg", each, side, side)

    def mnist(self, prefix: str, count: int) -> None:
        """`prefix` ends in "train" or "t10k"."""
        pixels = b"".join(self.picture(28, 28, "L").tobytes() for _ in range(count))
        labels = self.ints(10, count).astype(np.uint8).tobytes()
        self.path(f"{prefix}-images-idx3-ubyte").write_bytes(struct.pack(">4I", 2051, count, 28, 28) + pixels)
        self.path(f"{prefix}-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 2049, count) + labels)

    def cifar10(self, name: str) -> None:
        """`name` ends in "data_batch_1.bin" or "test_batch.bin". MindSpore wants all of a file's 10,000 rows."""
        pixels = np.stack([np.transpose(self.picture(32, 32), (2, 0, 1)).ravel() for _ in range(100)])
        np.tile(np.hstack([self.ints(10, 100, 1), pixels]).astype(np.uint8), (100, 1)).tofile(self.path(name))

    def pickled(self, name: str, value: object) -> None:
        """An array must be `Portable`."""
        self.path(name).write_bytes(pickle.dumps(value, protocol=4))

    def checkpoint(self, name: str, **arrays: np.ndarray) -> None:
        import ms_compat as ms

        ms.save_checkpoint([{"name": key, "data": ms.Tensor(arrays[key])} for key in arrays], str(self.path(name)))

    def mindrecord(self, name: str, rows: Iterable[dict[str, Any]]) -> None:
        """One file, whose schema is that of the first row."""
        from ms_compat.mindrecord import FileWriter

        rows = list(rows)
        writer = FileWriter(str(self.path(name)))
        writer.add_schema({column: _field(value) for column, value in rows[0].items()})
        writer.write_raw_data(rows)
        writer.commit()


class Portable:
    """Unpickles as `array` under any NumPy."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __reduce__(self) -> tuple[Any, ...]:
        return np.ndarray, (self.array.shape, self.array.dtype.name, bytearray(self.array.tobytes()))


def encoded(image: Image.Image, format: str = "PNG") -> bytes:
    stream = io.BytesIO()
    image.save(stream, format)
    return stream.getvalue()


def _field(value: Any) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        return {"type": value.dtype.name, "shape": [-1, *value.shape[1:]]}
    return {"type": {bytes: "bytes", str: "string", int: "int32", np.int64: "int64", float: "float32"}[type(value)]}
