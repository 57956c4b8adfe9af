"""MindSpore's `.ckpt` format.

A file is one protobuf message whose field 1 repeats. Each entry holds a name, a shape, a type and raw little-endian
bytes, and a large tensor spans consecutive entries of one name. Walking that outer field here, and leaving each
entry to protobuf, keeps memory bounded and lifts protobuf's limit of 2 GiB. An optional checksum ends the file.
"""

import itertools
import logging
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes
import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory, text_format

from ms_compat._core import release

_SCHEMA = """
name: "ms_compat/checkpoint.proto"
message_type {
  name: "File"
  field { number: 1 name: "entries" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Entry" }
}
message_type {
  name: "Entry"
  field { number: 1 name: "name" label: LABEL_OPTIONAL type: TYPE_BYTES }
  field { number: 2 name: "tensor" label: LABEL_OPTIONAL type: TYPE_MESSAGE type_name: ".Tensor" }
}
message_type {
  name: "Tensor"
  field { number: 1 name: "dims" label: LABEL_REPEATED type: TYPE_INT64 }
  field { number: 2 name: "type" label: LABEL_OPTIONAL type: TYPE_BYTES }
  field { number: 3 name: "content" label: LABEL_OPTIONAL type: TYPE_BYTES }
}
"""
_pool = descriptor_pool.DescriptorPool()
_pool.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
# protobuf 4 crashes once the class of any of the three has been collected, so all are kept.
_CLASSES: dict[str, Any] = message_factory.GetMessageClassesForFiles(["ms_compat/checkpoint.proto"], _pool)
_File, _Entry = _CLASSES["File"], _CLASSES["Entry"]

_LABELS = "Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float32 Float64 Complex64 Complex128"
_DTYPES = {label.encode(): np.dtype(label.lower()) for label in _LABELS.split()}
_DTYPES[b"BFloat16"] = np.dtype(ml_dtypes.bfloat16)
_TYPE_LABELS = {dtype: label for label, dtype in _DTYPES.items()}

_ENTRY_KEY = b"\x0a"  # field 1, length-delimited
_SLICE_BYTES = 64 << 20
_MAX_ENTRY_BYTES = 2 << 30
_MAX_AXES = 32
_CHECKSUM_MARK, _CHECKSUM_BYTES = b"crc_num", 10
_GRAPH_RANDOM_STATE = "random_op"  # of a compiled graph, and so of no use here

Value = np.ndarray | str


def write(path: Path, items: Iterable[tuple[str, Value]], checksum: bool) -> None:
    crc = 0
    with path.open("wb") as file:
        for name, value in items:
            for dims, label, content in _slices(value):
                data = _encode(name, dims, label, content)
                crc = zlib.crc32(data, crc) if checksum else 0
                file.write(data)
        if checksum:
            file.write(_CHECKSUM_MARK + crc.to_bytes(_CHECKSUM_BYTES, "big"))


def _slices(value: Value) -> Iterator[tuple[Sequence[int], bytes, bytes]]:
    if isinstance(value, str):
        yield [0], b"str", (value or "\0").encode("utf-32-le")
        return
    dims = value.shape or release.current().scalar_dims_in_checkpoints
    content = value.ravel().view(np.uint8)
    for start in range(0, content.size or 1, _SLICE_BYTES):
        yield dims, _TYPE_LABELS[value.dtype], content[start : start + _SLICE_BYTES].tobytes()


def _encode(name: str, dims: Sequence[int], label: bytes, content: bytes) -> bytes:
    """A file of one entry. Such files can be laid end to end."""
    file = _File()
    tensor = file.entries.add(name=name.encode()).tensor
    tensor.type, tensor.content = label, content
    tensor.dims.extend(dims)
    return file.SerializeToString()


def read(path: Path, wanted: Callable[[str], bool], checksum: bool) -> Iterator[tuple[str, Value]]:
    """The values whose names are `wanted`. Some faults show only at the end, so read on to there before using any."""
    size = path.stat().st_size
    with path.open("rb") as file:
        for name, entries in itertools.groupby(_entries(file, size, checksum), lambda entry: entry.name.decode()):
            if name != _GRAPH_RANDOM_STATE and wanted(name):
                yield name, _join(name, (entry.tensor for entry in entries), size)


def _entries(file: BinaryIO, size: int, checksum: bool) -> Iterator[Any]:
    crc = 0
    while (start := file.tell()) < size:
        header = file.read(1)
        if header != _ENTRY_KEY:
            trailer = header + file.read(len(_CHECKSUM_MARK) + _CHECKSUM_BYTES)
            if start == 0:
                raise ValueError("it is not a MindSpore checkpoint, or it is encrypted")
            if trailer[:-_CHECKSUM_BYTES] != _CHECKSUM_MARK:
                raise ValueError(f"it is damaged or cut short at byte {start}")
            if checksum and int.from_bytes(trailer[-_CHECKSUM_BYTES:], "big") != crc:
                raise ValueError("its checksum does not match its contents")
            return
        length = 0
        for shift in range(0, 70, 7):  # a varint
            header += (byte := file.read(1) or b"\xff")
            length |= (byte[0] & 0x7F) << shift
            if byte[0] < 0x80:
                break
        if length > min(size - file.tell(), _MAX_ENTRY_BYTES):
            raise ValueError(f"it is cut short or is no checkpoint: the entry at byte {start} is longer than the file")
        data = file.read(length)
        crc = zlib.crc32(data, zlib.crc32(header, crc)) if checksum else 0
        try:
            entry = _Entry.FromString(data)
        except message.DecodeError:
            entry = _Entry()
        del data
        if not entry.HasField("name"):
            raise ValueError(f"it is damaged or is no checkpoint: there is no entry at byte {start}")
        yield entry
    if checksum:
        logging.getLogger(__name__).warning("%s has no checksum to verify.", file.name)


def _join(name: str, slices: Iterator[Any], file_size: int) -> Value:
    first = next(slices)
    shape, label = tuple(first.dims), first.type
    if label == b"str":
        return b"".join(piece.content for piece in (first, *slices)).decode("utf-32-le").rstrip("\0")
    if label not in _DTYPES:
        raise ValueError(f"{name!r} has the unsupported type {label.decode(errors='replace') or 'MapTensor'!r}")
    if shape == (0,) and first.content:
        shape = ()  # as 2.0 and earlier write a scalar
    expected = math.prod(shape[:_MAX_AXES]) * _DTYPES[label].itemsize
    mismatch = ValueError(
        f"the data of {name!r} does not match its shape {shape[:_MAX_AXES]} and type {label.decode()}"
    )
    if len(shape) > _MAX_AXES or min(shape, default=0) < 0 or expected > file_size:
        raise mismatch
    buffer, filled = np.empty(expected, np.uint8), 0
    for piece in itertools.chain([first], slices):
        content = np.frombuffer(piece.content, np.uint8)
        if filled + content.size > expected or (piece.dims, piece.type) != (first.dims, label):
            raise mismatch
        buffer[filled : filled + content.size] = content
        filled += content.size
    if filled < expected:
        raise mismatch
    return buffer.view(_DTYPES[label]).reshape(shape)
