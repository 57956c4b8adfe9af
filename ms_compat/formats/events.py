"""TensorBoard's event files, and MindSpore's summaries as the values in them."""

from __future__ import annotations

import io
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tensorboard.compat.proto import event_pb2, summary_pb2, tensor_pb2
from tensorboard.compat.tensorflow_stub import dtypes
from torch.utils.tensorboard import RecordWriter, summary

_IMAGES_PER_ROW = 8
_PREVIEW_ELEMENTS = 200
TENSOR_PLUGIN = "ms_compat_tensor"


class EventFile:
    """It is made by the first event, and each goes to the system at once.

    torch's SummaryWriter would write on a thread, where a full disk shows late, and could not hold a size limit.
    """

    def __init__(self, path: Path, max_size: int | None) -> None:
        self._path = path
        self._max_size = math.inf if max_size is None else max_size
        self._size = 0
        self._file: io.FileIO | None = None

    def write(self, **fields: Any) -> bool:
        """Append an event whole or not at all. Returns False if the size limit forbids it."""
        buffer = io.BytesIO()
        records, wall_time = RecordWriter(buffer), fields.get("wall_time", time.time())
        for event in ([] if self._size else [{"file_version": "brain.Event:2"}]) + [fields]:
            records.write(event_pb2.Event(**{"wall_time": wall_time, **event}).SerializeToString())
        data = buffer.getbuffer()
        if self._size + len(data) > self._max_size:
            return False
        self._file = self._file or io.FileIO(self._path, "a")
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError:
            self._file.truncate(self._size)  # readers stop at a torn event, and would miss all later ones
            raise
        self._size += len(data)
        return True

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


def join(values: list[Any]) -> Any:
    return summary_pb2.Summary(value=values)


def scalar(tag: str, array: np.ndarray) -> Iterator[Any]:
    yield summary_pb2.Summary.Value(tag=tag, simple_value=float(array.item()))


def image(tag: str, array: np.ndarray) -> Iterator[Any]:
    """Tile a batch in rows, and scale it to bytes as MindSpore does. Bytes stay as they are."""
    count, _, height, width = array.shape
    columns = min(count, _IMAGES_PER_ROW)
    rows = math.ceil(count / columns)
    canvas = np.zeros((rows * columns, 3, height, width))
    canvas[:count] = array
    if array.dtype != np.uint8:
        finite = canvas[np.isfinite(canvas)]
        low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
        canvas = np.nan_to_num(canvas, nan=low, posinf=high, neginf=low)
        shift, scale = (0, 255) if low >= 0 and high <= 1 else (low, 255 / (high - low + 1))
        with np.errstate(all="ignore"):
            canvas = np.nan_to_num((canvas.astype(np.float32) - np.float32(shift)) * np.float32(scale)).clip(0, 255)
    tiled = canvas.astype(np.uint8).reshape(rows, columns, 3, height, width).transpose(2, 0, 3, 1, 4)
    yield from summary.image(tag, tiled.reshape(3, rows * height, columns * width), dataformats="CHW").value


def histogram(tag: str, array: np.ndarray) -> Iterator[Any]:
    """The finite values, in as many equal buckets as MindSpore would use."""
    values = array.astype(np.float64).ravel()
    values = values[np.isfinite(values)]
    count = values.size
    low, high = (values.min(), values.max()) if count else (0.0, 0.0)
    buckets = 1 if count == 0 else 2 if count <= 5 else 3 if count <= 10 else min(count // 10 + 1, 90)
    margin, fractions = 0.5 * (low == high), np.linspace(0, 1, buckets + 1)
    edges = (low - margin) * (1 - fractions) + (high + margin) * fractions
    counts = np.bincount(np.searchsorted(edges[1:-1], values, "right"), minlength=buckets)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = values.sum(), np.square(values).sum()
    yield from summary.histogram_raw(tag, low, high, count, *sums, edges[1:].tolist(), counts.tolist()).value


def tensor(tag: str, array: np.ndarray) -> Iterator[Any]:
    """A preview for the Text tab, and the exact values under `tag`/tensor. bfloat16 widens to float32."""
    array = array.astype(np.float32) if array.dtype.name == "bfloat16" else array
    text = f"shape={list(array.shape)} dtype={array.dtype}\n{np.array2string(array, 120, threshold=_PREVIEW_ELEMENTS)}"
    yield from summary.text(tag, "".join(f"    {line}\n" for line in text.splitlines())).value
    exact = tensor_pb2.TensorProto(dtype=dtypes.as_dtype(array.dtype).as_datatype_enum, tensor_content=array.tobytes())
    for length in array.shape:
        exact.tensor_shape.dim.add(size=length)
    metadata = summary_pb2.SummaryMetadata()
    metadata.plugin_data.plugin_name = TENSOR_PLUGIN
    yield summary_pb2.Summary.Value(tag=f"{tag}/tensor", tensor=exact, metadata=metadata)
