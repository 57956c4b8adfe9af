"""MindSpore's `.ckpt` format.

A file is one protobuf message whose field 1 repeats. Each entry holds a name, a shape, a type and raw little-endian
bytes, and a large tensor spans consecutive entries of one name. An optional checksum ends the file.

protobuf would copy each tensor twice, and stops at 2 GiB. So the reader here steps over the bytes of the tensors and
notes where they are, and leaves only the rest of each entry to protobuf.
"""

import dataclasses
import functools
import itertools
import logging
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes
import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory, text_format

from ms_compat._core import changes
from ms_compat.formats.stored import Contents, Stored, read_spans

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
_File, _Tensor = _CLASSES["File"], _CLASSES["Tensor"]

_LABELS = "Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float32 Float64 Complex64 Complex128"
_DTYPES = {label.encode(): np.dtype(label.lower()) for label in _LABELS.split()}
_DTYPES[b"BFloat16"] = np.dtype(ml_dtypes.bfloat16)
_TYPE_LABELS = {dtype: label for label, dtype in _DTYPES.items()}
_DTYPES |= {f"mindspore.{dtype}".encode(): dtype for dtype in _TYPE_LABELS}  # as MindNLP writes them

_ENTRY_KEY, _NAME_KEY, _TENSOR_KEY, _CONTENT_KEY = 0x0A, 0x0A, 0x12, 0x1A  # a field's number, and how it is encoded
_SLICE_BYTES = 64 << 20
_MAX_FIELDS, _MAX_FIELD_BYTES = 256, 1 << 16  # of an entry, apart from its content
_MAX_AXES = 32
_CHECKSUM_MARK, _CHECKSUM_BYTES = b"crc_num", 10
_GRAPH_RANDOM_STATE = "random_op"  # of a compiled graph, and so of no use here

Value = np.ndarray | str


@dataclasses.dataclass
class _Entry:
    name: str
    dims: tuple[int, ...]
    label: bytes
    content: range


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
    dims = value.shape or ((0,) if changes.scalars_are_stored_with_a_zero.holds else ())
    for piece in pieces(value):
        yield dims, _TYPE_LABELS[value.dtype], piece


def pieces(value: np.ndarray) -> Iterator[bytes]:
    """The content of each of the entries that `value` spans."""
    content = value.ravel().view(np.uint8)
    for start in range(0, content.size or 1, _SLICE_BYTES):
        yield content[start : start + _SLICE_BYTES].tobytes()


def stream(file: BinaryIO, contents: Contents) -> None:
    """Write with one piece of one tensor in memory at a time."""
    for name, value in contents:
        if isinstance(value, str) or not (value.shape and value.nbytes):
            slices = _slices(value if isinstance(value, str) else value.array())
        else:
            slices = ((value.shape, _TYPE_LABELS[value.dtype], chunk) for chunk in value.chunks())
        file.writelines(_encode(name, *piece) for piece in slices)


def _encode(name: str, dims: Sequence[int], label: bytes, content: bytes) -> bytes:
    """A file of one entry. Such files can be laid end to end."""
    file = _File()
    tensor = file.entries.add(name=name.encode()).tensor
    tensor.type, tensor.content = label, content
    tensor.dims.extend(dims)
    return file.SerializeToString()


def read(file: BinaryIO, wanted: Callable[[str], bool], checksum: bool) -> Contents:
    """The values whose names are `wanted`."""
    entries, end = _entries(file)
    if checksum and not _verify_checksum(file, end):
        logging.getLogger(__name__).warning("%s has no checksum to verify.", file.name)
    return list(_values(file, entries, wanted))


def index(file: BinaryIO) -> Contents:
    """What the open file holds. If it has a checksum, that is verified."""
    entries, end = _entries(file)
    _verify_checksum(file, end)
    return list(_values(file, entries, lambda name: True))


def _entries(file: BinaryIO) -> tuple[list[_Entry], int]:
    """The entries, and the place where they end."""
    size, start, entries = os.fstat(file.fileno()).st_size, 0, []
    while start < size:
        file.seek(start)
        if file.read(1)[0] != _ENTRY_KEY:
            if start == 0:
                raise ValueError("it is not a MindSpore checkpoint, or it is encrypted")
            file.seek(start)
            if file.read(len(_CHECKSUM_MARK) + _CHECKSUM_BYTES + 1)[:-_CHECKSUM_BYTES] != _CHECKSUM_MARK:
                raise ValueError(f"it is damaged or cut short at byte {start}")
            break
        end = _varint(file) + file.tell()
        if end > size:
            raise ValueError(f"it is cut short or is no checkpoint: the entry at byte {start} is longer than the file")
        try:
            entries.append(_entry(file, range(file.tell(), end)))
        except (ValueError, KeyError, message.DecodeError):
            raise ValueError(f"it is damaged or is no checkpoint: there is no entry at byte {start}") from None
        start = end
    return entries, start


def _entry(file: BinaryIO, span: range) -> _Entry:
    def small(span: range) -> bytes:
        if len(span) > _MAX_FIELD_BYTES:
            raise ValueError
        return b"".join(read_spans(file, [span]))

    fields = {key: payload for key, _, payload in _fields(file, span)}
    content, description = range(0), b""
    for key, whole, payload in _fields(file, fields.get(_TENSOR_KEY, range(0))):
        if key == _CONTENT_KEY:
            content = payload
        else:
            description += small(whole)
    tensor = _Tensor.FromString(description)
    return _Entry(small(fields[_NAME_KEY]).decode(), tuple(tensor.dims), tensor.type, content)


def _fields(file: BinaryIO, span: range) -> list[tuple[int, range, range]]:
    """For each field of the message in `span`: its key, where it is, and where its payload is."""
    fields: list[tuple[int, range, range]] = []
    start = span.start
    while start < span.stop:
        file.seek(start)
        key, number = _varint(file), _varint(file)
        end = file.tell() + (number if key & 7 == 2 else 0)
        if key & 7 not in (0, 2) or end > span.stop or len(fields) == _MAX_FIELDS:
            raise ValueError
        fields.append((key, range(start, end), range(file.tell(), end)))
        start = end
    return fields


def _varint(file: BinaryIO) -> int:
    """One that the end of the file cuts off comes out larger than any file."""
    number = 0
    for shift in range(0, 70, 7):
        (byte,) = file.read(1) or b"\xff"
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _verify_checksum(file: BinaryIO, end: int) -> bool:
    """Returns whether there is one."""
    file.seek(end + len(_CHECKSUM_MARK))
    if not (stated := file.read()):
        return False
    crc = 0
    for chunk in read_spans(file, [range(end)]):
        crc = zlib.crc32(chunk, crc)
    if crc != int.from_bytes(stated, "big"):
        raise ValueError("its checksum does not match its contents")
    return True


def _values(file: BinaryIO, entries: list[_Entry], wanted: Callable[[str], bool]) -> Iterator[tuple[str, Stored | str]]:
    for name, slices in itertools.groupby(entries, lambda entry: entry.name):
        if name != _GRAPH_RANDOM_STATE and wanted(name):
            yield name, _join(file, list(slices))


def _join(file: BinaryIO, slices: list[_Entry]) -> Stored | str:
    first, spans = slices[0], [piece.content for piece in slices]
    name, shape, label = first.name, first.dims, first.label
    if label == b"str":
        return b"".join(read_spans(file, spans)).decode("utf-32-le").rstrip("\0")
    if label not in _DTYPES:
        raise ValueError(f"{name!r} has the unsupported type {label.decode(errors='replace') or 'MapTensor'!r}")
    if shape == (0,) and first.content:
        shape = ()  # as 2.0 and earlier write a scalar
    value = Stored(_DTYPES[label], shape[:_MAX_AXES], functools.partial(read_spans, file, spans))
    agree = all((piece.dims, piece.label) == (first.dims, label) for piece in slices)
    if not agree or value.shape != shape or min(shape, default=0) < 0 or value.nbytes != sum(map(len, spans)):
        raise ValueError(f"the data of {name!r} does not match its shape {value.shape} and type {label.decode()}")
    return value
