"""Checkpoints as safetensors files, with the metadata that MindSpore adds.

The library needs whole tensors in memory, and all of them to write. `read`, `index` and `stream` do not.
"""

import functools
import json
import logging
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import ml_dtypes
import numpy as np
import safetensors
import safetensors.numpy

from ms_compat.formats.stored import Contents, Stored, read_spans

_DTYPES = {
    "BOOL": np.dtype("bool"),
    "BF16": np.dtype(ml_dtypes.bfloat16),
    "C64": np.dtype("complex64"),
    **{f"F{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
    **{f"I{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"U{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
}
_TYPE_LABELS = {dtype: label for label, dtype in _DTYPES.items()}
_METADATA = "__metadata__"
_TEXT_PREFIX = "ms_compat.text."  # the format has no type for text, so `stream` puts that among the metadata


class _Entry(NamedTuple):
    label: str
    shape: tuple[int, ...]
    content: range


def write(path: Path, items: Iterable[tuple[str, np.ndarray | str]], checksum: bool) -> None:
    arrays = {}
    for name, value in items:
        if isinstance(value, str) or value.dtype == np.complex128:
            raise ValueError(f"the safetensors format holds neither text nor Complex128, and so not {name!r}.")
        arrays[name] = np.asarray(value, order="C")
    metadata = {"format": "ms"}
    if checksum:
        crc = 0
        for name in sorted(arrays):
            crc = zlib.crc32(arrays[name].ravel().view(np.uint8).data, zlib.crc32(name.encode(), crc))
        metadata["crc_num"] = str(crc)
    try:
        safetensors.numpy.save_file(arrays, path, metadata)
    except safetensors.SafetensorError as error:
        raise OSError(str(error)) from error


def read(file: BinaryIO, wanted: Callable[[str], bool], checksum: bool) -> Contents:
    """The arrays whose names are `wanted`, in the order of those."""
    metadata, entries = _header(file)
    if checksum and not _verify_checksum(file, metadata, entries):
        logging.getLogger(__name__).warning("%s has no checksum to verify.", file.name)
    return [(name, _stored(file, name, entries[name])) for name in sorted(entries) if wanted(name)]


def index(file: BinaryIO, may_be_a_share: bool = False) -> Contents:
    """What the open file holds. If it has a checksum, that is verified."""
    if not may_be_a_share and is_a_share(file):
        raise ValueError("it was saved with 'remove_redundancy', so it holds only one process's share of the weights")
    metadata, entries = _header(file)
    tensors = [(name, _stored(file, name, entry)) for name, entry in entries.items()]
    _verify_checksum(file, metadata, entries)
    texts = [(key.removeprefix(_TEXT_PREFIX), text) for key, text in metadata.items() if key.startswith(_TEXT_PREFIX)]
    return [*tensors, *texts]


def is_a_share(file: BinaryIO) -> bool:
    """Whether one of several processes saved it with `remove_redundancy`, and so left out what the others saved."""
    metadata, _ = _header(file)
    return metadata.get("remove_redundancy") == "True"


def _header(file: BinaryIO) -> tuple[dict[str, str], dict[str, _Entry]]:
    try:
        with safetensors.safe_open(file.name, framework="np"):  # which checks the header against the file
            file.seek(0)
            length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(length))
    except safetensors.SafetensorError as error:
        raise ValueError(f"it is damaged, cut short or no safetensors file ({error})") from error
    metadata, entries = header.pop(_METADATA, None) or {}, {}
    for name, entry in header.items():
        label = "Int4" if metadata.get(name) == "Int4" else entry["dtype"]
        content = range(*(8 + length + offset for offset in entry["data_offsets"]))
        entries[name] = _Entry(label, tuple(entry["shape"]), content)
    return metadata, entries


def _stored(file: BinaryIO, name: str, entry: _Entry) -> Stored:
    if entry.label not in _DTYPES:
        raise ValueError(f"{name!r} has the unsupported type {entry.label!r}")
    return Stored(_DTYPES[entry.label], entry.shape, functools.partial(read_spans, file, [entry.content]))


def _verify_checksum(file: BinaryIO, metadata: dict[str, str], entries: dict[str, _Entry]) -> bool:
    """Returns whether there is one."""
    if "crc_num" not in metadata:
        return False
    crc = 0
    for name in sorted(entries):
        crc = zlib.crc32(name.encode(), crc)
        for chunk in read_spans(file, [entries[name].content]):
            crc = zlib.crc32(chunk, crc)
    if metadata["crc_num"] != str(crc):
        raise ValueError("its checksum does not match its contents")
    return True


def stream(file: BinaryIO, contents: Contents) -> None:
    """Write with one piece of one tensor in memory at a time."""
    texts = {_TEXT_PREFIX + name: value for name, value in contents if isinstance(value, str)}
    tensors = {name: value for name, value in contents if not isinstance(value, str)}
    header: dict[str, Any] = {_METADATA: {"format": "ms", **texts}, **dict.fromkeys(tensors)}
    widest_first, end = sorted(tensors.items(), key=lambda item: -item[1].dtype.itemsize), 0  # so each is aligned
    for name, value in widest_first:
        if value.dtype not in _TYPE_LABELS or name == _METADATA:
            raise ValueError(f"the safetensors format cannot hold {name!r}, of type {value.dtype}")
        offsets = [end, end := end + value.nbytes]
        header[name] = {"dtype": _TYPE_LABELS[value.dtype], "shape": value.shape, "data_offsets": offsets}
    encoded = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    encoded += b" " * (-len(encoded) % 8)
    file.write(len(encoded).to_bytes(8, "little") + encoded)
    for _, value in widest_first:
        file.writelines(value.chunks())
