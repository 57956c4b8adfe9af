"""A row's two records. The raw one is a MessagePack map of the scalars, and the blob holds the bytes and arrays."""

from collections.abc import Collection, Mapping
from typing import Any

import msgpack
import numpy as np

from ms_compat.formats.mindrecord.header import Field, Header

_LENGTH_BYTES = 8
_COUNT_BYTES = 4
_CODE_SHIFTS = np.array([6, 4, 2, 0])
_WIDTHS_OF_BYTE = 1 << (np.arange(256)[:, None] >> _CODE_SHIFTS & 3)
_WIDTH_LIMITS = np.array([2**7, 2**15, 2**31])


class RowCodec:
    def __init__(self, header: Header) -> None:
        self.scalars = [name for name, field in header.fields.items() if not field.is_blob]
        self.blobs = {name: field for name, field in header.fields.items() if field.is_blob}
        self._packed = () if header.version == "2.0" else ("int32", "int64")

    def encode(self, row: Mapping[str, Any]) -> tuple[bytes, bytes]:
        """The raw and the blob record. Scalars come as Python values. A record with no field has a stand-in."""
        raw = msgpack.packb({name: row[name] for name in self.scalars} or {"id": 0})
        parts = [self._to_bytes(row[name], field) for name, field in self.blobs.items()] or [bytes(4)]
        if len(parts) == 1:
            return raw, parts[0]
        return raw, b"".join(piece for part in parts for piece in (len(part).to_bytes(_LENGTH_BYTES, "big"), part))

    def decode_raw(self, record: bytes) -> dict[str, Any]:
        values = msgpack.unpackb(record)
        return {name: values[name] for name in self.scalars}

    def decode_blob(self, record: bytes, wanted: Collection[str]) -> dict[str, Any]:
        values, start, end = {}, 0, len(record)
        for name, field in self.blobs.items():
            if len(self.blobs) > 1:
                length = int.from_bytes(record[start : start + _LENGTH_BYTES], "big")
                start += _LENGTH_BYTES
                end = start + length
            if name in wanted:
                values[name] = self._from_bytes(record[start:end], field)
            start = end
        if end != len(record):
            raise ValueError("the lengths of its fields do not add up")
        return values

    def _to_bytes(self, value: Any, field: Field) -> bytes:
        if field.shape is None:
            return value
        array = np.asarray(value, field.type)
        return _pack(array.ravel()) if field.type in self._packed else array.tobytes()

    def _from_bytes(self, data: bytes, field: Field) -> Any:
        if field.shape is None:
            return data
        flat = _unpack(data) if field.type in self._packed else np.frombuffer(data, field.type)
        return flat.astype(field.type).reshape(field.shape)


def _pack(values: np.ndarray) -> bytes:
    """The count, a 2-bit code for each integer, and then each in `2**code` bytes."""
    count, values = len(values), values.astype("<i8")
    codes = np.zeros(count + -count % 4, np.int64)
    codes[:count] = _WIDTH_LIMITS.searchsorted(values ^ (values >> 63), "right")
    content = values.view(np.uint8).reshape(count, 8)[np.arange(8) < 1 << codes[:count, None]]
    code_bytes = (codes.reshape(-1, 4) @ (1 << _CODE_SHIFTS)).astype(np.uint8)
    return count.to_bytes(_COUNT_BYTES, "big") + code_bytes.tobytes() + content.tobytes()


def _unpack(data: bytes) -> np.ndarray:
    count = int.from_bytes(data[:_COUNT_BYTES], "big")
    codes = np.frombuffer(data, np.uint8, (count + 3) // 4, _COUNT_BYTES)
    widths = _WIDTHS_OF_BYTE[codes].ravel()[:count]
    first = _COUNT_BYTES + len(codes)
    ends = first + widths.cumsum()
    if (ends[-1] if count else first) != len(data):
        raise ValueError("its packed integers do not fill their field")
    # The 8 bytes that end where an integer does hold it at the top, so a signed shift is all that is left to do.
    windows = np.ndarray(len(data) + 1, "<i8", bytes(8) + data, strides=(1,))
    return windows[ends] >> (64 - 8 * widths)
