"""Checkpoints as safetensors files, with the metadata that MindSpore adds."""

import logging
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches NumPy the name "bfloat16")
import numpy as np
import safetensors
import safetensors.numpy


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
            crc = _chain(crc, name, arrays[name])
        metadata["crc_num"] = str(crc)
    try:
        safetensors.numpy.save_file(arrays, path, metadata)
    except safetensors.SafetensorError as error:
        raise OSError(str(error)) from error


def read(path: Path, wanted: Callable[[str], bool], checksum: bool) -> Iterator[tuple[str, np.ndarray]]:
    """The arrays whose names are `wanted`. The checksum is verified at the end."""
    try:
        with safetensors.safe_open(path, framework="np") as file:
            metadata, crc = file.metadata() or {}, 0
            for name in sorted(file.keys()):
                if (keep := wanted(name)) or checksum:
                    array = file.get_tensor(name)
                    crc = _chain(crc, name, array) if checksum else 0
                if keep and metadata.get(name) == "Int4":
                    raise ValueError(f"{name!r} has the unsupported type 'Int4'")
                if keep:
                    yield name, array
    except (safetensors.SafetensorError, AttributeError, TypeError) as error:  # the last two for types NumPy lacks
        raise ValueError(f"it is not a safetensors file that NumPy can read ({error})") from error
    if checksum and "crc_num" not in metadata:
        logging.getLogger(__name__).warning("%s has no checksum to verify.", path)
    elif checksum and metadata["crc_num"] != str(crc):
        raise ValueError("its checksum does not match its contents")


def _chain(crc: int, name: str, array: np.ndarray) -> int:
    return zlib.crc32(array.ravel().view(np.uint8).data, zlib.crc32(name.encode(), crc))
