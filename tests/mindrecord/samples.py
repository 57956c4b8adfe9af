"""Rows and files for the tests of records. This also runs on the real releases."""

import gzip
import struct
import zlib
from pathlib import Path

import numpy as np
from mindspore.mindrecord import FileReader, FileWriter

SCHEMA = {
    "i": {"type": "int32"},
    "label": {"type": "int64"},
    "score": {"type": "float32"},
    "exact": {"type": "float64"},
    "name": {"type": "string"},
    "image": {"type": "bytes"},
    "tokens": {"type": "int64", "shape": [-1]},
    "mask": {"type": "int32", "shape": [2, 3]},
    "boxes": {"type": "float32", "shape": [-1, 2]},
    "weights": {"type": "float64", "shape": [2]},
}
_EDGES = [sign * 2**bits + step for bits in (7, 15, 31) for sign in (1, -1) for step in (-1, 0)] + [2**63 - 1, -(2**63)]


def row(i, filler=0):
    """The integers lie on both sides of each width that the format packs them in."""
    return {
        "i": i,
        "label": 10 - i % 3,
        "score": i / 4 + 0.25,
        "exact": i + 0.1,
        "name": ["it's", "图é"][i % 2],
        "image": bytes([255, 0, i % 251 + 1]) * (i % 4 + 1 + filler),
        "tokens": np.array(_EDGES[i % len(_EDGES) :], np.int64),
        "mask": np.array([[i, -1, 200], [-70000, 2**31 - 1, -(2**31)]], np.int32),
        "boxes": np.arange(2 * (i % 3 + 1), dtype=np.float32).reshape(-1, 2) / 2,
        "weights": np.array([i, 1e-300]),
    }


def write(name, rows, schema=SCHEMA, shards=1, index=None, **options):
    """A data set with the smallest header and pages. Returns the path of its first shard."""
    writer = FileWriter(name, shards, **options)
    writer.set_header_size(2**14)
    writer.set_page_size(2**15)
    writer.add_schema(schema, "samples")
    if index:
        writer.add_index(index)
    writer.write_raw_data(list(rows))
    writer.commit()
    return name + "0" * len(str(shards - 1)) if shards > 1 else name


def append(name, rows):
    writer = FileWriter.open_for_append(name)
    writer.write_raw_data(list(rows))
    writer.commit()


def read(name, **options):
    reader = FileReader(name, **options)
    rows = list(reader.get_next())
    reader.close()
    return rows


def plain(rows):
    """Rows in a form that `==` compares exactly."""
    return [
        {name: (x.dtype.name, x.shape, x.tolist()) if isinstance(x, np.ndarray) else x for name, x in row.items()}
        for row in rows
    ]


def _varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number, data):
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _feature(values):
    if values and isinstance(values[0], bytes):
        return _field(1, b"".join(_field(1, value) for value in values))
    if values and isinstance(values[0], float):
        return _field(2, _field(1, np.float32(values).tobytes()))
    return _field(3, _field(1, b"".join(map(_varint, values))))


def _checksum(data):
    """The masked CRC-32C, from its definition."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32)


def write_tfrecord(name, examples, compression=None):
    """Each example maps names to lists of bytes, floats or ints."""
    content = b""
    for example in examples:
        entries = (_field(1, _field(1, key.encode()) + _field(2, _feature(value))) for key, value in example.items())
        data = _field(1, b"".join(entries))
        length = struct.pack("<Q", len(data))
        content += length + _checksum(length) + data + _checksum(data)
    Path(name).write_bytes({None: bytes, "GZIP": gzip.compress, "ZLIB": zlib.compress}[compression](content))
    return name
