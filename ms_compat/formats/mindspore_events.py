"""Reading the event files of real MindSpore. They have TensorBoard's framing around other messages."""

import collections
import os
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory
from tensorboard.compat.proto import summary_pb2
from tensorboard.summary.writer.record_writer import masked_crc32c

from ms_compat.formats import events

_FIELDS = {
    "Event": {1: "double wall_time", 2: "int64 step", 3: "bytes version", 4: "bytes graph", 5: "Summary summary"},
    "Summary": {1: "Value* values"},
    "Value": {1: "bytes tag", 3: "float scalar", 4: "Image image", 8: "Tensor tensor", 9: "Histogram histogram"},
    "Image": {1: "int32 height", 2: "int32 width", 3: "int32 colorspace", 4: "bytes png"},
    "Tensor": {1: "int64* dims", 2: "int32 type", 3: "float* data"},
    "Histogram": {1: "Bucket* buckets", 5: "double max", 6: "double min", 7: "double sum"},
    "Bucket": {1: "double left", 2: "double width", 3: "int64 count"},
}
"""The part of each message that TensorBoard can show. A star marks a field that repeats."""

_TYPES = "float32 bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64"
_DTYPES = dict(enumerate(_TYPES.split()))
_HEADER, _FOOTER = struct.Struct("<QI"), struct.Struct("<I")
_MAX_RECORD_BYTES = 2 << 30


def _message_classes() -> dict[str, Any]:
    file, kinds = (
        descriptor_pb2.FileDescriptorProto(name="ms_compat/summary.proto"),
        descriptor_pb2.FieldDescriptorProto,
    )
    for name, fields in _FIELDS.items():
        described = file.message_type.add(name=name)
        for number, declaration in fields.items():
            kind, field_name = declaration.replace("*", "").split()
            label = kinds.LABEL_REPEATED if "*" in declaration else kinds.LABEL_OPTIONAL
            field = described.field.add(number=number, name=field_name, label=label)
            if kind in _FIELDS:
                field.type, field.type_name = kinds.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = getattr(kinds, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClassesForFiles([file.name], pool)


_CLASSES = _message_classes()


def read(file: BinaryIO, counts: collections.Counter[str]) -> Iterator[dict[str, Any]]:
    """The fields of a TensorBoard event for each event that has values. `counts` gets their kinds, and "other".

    After the last whole event, a file that is cut off raises EOFError, and a damaged one ValueError.
    """
    for index, record in enumerate(_records(file)):
        try:
            event = _CLASSES["Event"].FromString(record)
        except message.DecodeError:
            raise ValueError(f"record {index} is no MindSpore event") from None
        if index == 0 and not event.version.startswith(b"MindSpore.Event:"):
            raise ValueError("it is not an event file of MindSpore's; TensorBoard may read it as it is")
        counts["other"] += event.HasField("graph")
        if values := [converted for value in event.summary.values for converted in _converted(value, counts)]:
            yield {"wall_time": event.wall_time, "step": event.step, "summary": events.join(values)}


def _records(file: BinaryIO) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    if not size:
        raise EOFError("it is empty")
    while (start := file.tell()) < size:
        cut = EOFError(f"it is cut off at byte {size}, in the record that starts at byte {start}")
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not any(header):  # after a crash, a file may also end in zeros
            raise cut
        length, checksum = _HEADER.unpack(header)
        if checksum != masked_crc32c(header[:8]) or length > _MAX_RECORD_BYTES:
            raise ValueError(f"it is damaged at byte {start}" if start else "it is damaged, or is not an event file")
        if file.tell() + length + _FOOTER.size > size:
            raise cut
        record = file.read(length)
        if file.read(_FOOTER.size) != _FOOTER.pack(masked_crc32c(record)):
            raise ValueError(f"it is damaged in the record that starts at byte {start}")
        yield record


def _converted(value: Any, counts: collections.Counter[str]) -> Iterator[Any]:
    tag, new = value.tag.decode(errors="replace"), summary_pb2.Summary.Value
    kind = next((kind for kind in ("scalar", "image", "histogram", "tensor") if value.HasField(kind)), "other")
    if kind == "scalar":
        yield new(tag=tag, simple_value=value.scalar)
    elif kind == "image":
        image = value.image
        size = {"height": image.height, "width": image.width, "colorspace": image.colorspace}
        yield new(tag=tag, image={**size, "encoded_image_string": image.png})
    elif kind == "histogram":
        source = value.histogram
        limits, heights = [bar.left + bar.width for bar in source.buckets], [bar.count for bar in source.buckets]
        totals = {"min": source.min, "max": source.max, "sum": source.sum, "num": sum(heights)}
        yield new(tag=tag, histo={**totals, "bucket_limit": limits or [0], "bucket": heights or [0]})
    elif kind == "tensor":
        yield from events.tensor(tag, _array(value.tensor))
    counts[kind] += 1


def _array(tensor: Any) -> np.ndarray:
    """MindSpore writes every type as float32. A value that this rounded past the end of its type stays float32."""
    written = np.array(tensor.data, np.float32).reshape(tuple(tensor.dims))
    with np.errstate(all="ignore"):
        typed = written.astype(_DTYPES.get(tensor.type, "float32"))
    return typed if np.array_equal(typed, written, equal_nan=True) else written
