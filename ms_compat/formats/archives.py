"""The checkpoints of torch (a flat state dict) and of NumPy (`.npz`). Both are zip files. Neither may run code."""

import contextlib
import functools
import io
import pickle
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

import ml_dtypes
import numpy as np
import torch

from ms_compat._core import arrays
from ms_compat.formats.stored import Contents, Stored

_BFLOAT16 = np.dtype(ml_dtypes.bfloat16)


def index_torch(file: BinaryIO) -> Contents:
    is_zip = file.read(2) == b"PK"
    with _any_fault("a torch file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if is_zip:
            _checked_archive(file)
        file.seek(0)
        source = file.name if is_zip else io.BytesIO(file.read())  # a file would allocate any length that is stated
        try:
            state = torch.load(source, map_location="cpu", weights_only=True, mmap=is_zip)
        except pickle.UnpicklingError:
            raise ValueError("it holds more than tensors, and loading that could run code") from None
    if not isinstance(state, dict):
        raise ValueError(f"it holds a {type(state).__name__}, and not a state dict")
    return [(name, _from_torch(name, value)) for name, value in state.items()]


def _from_torch(name: Any, value: Any) -> Stored | str:
    if not isinstance(name, str) or not isinstance(value, torch.Tensor | str | int | float):
        raise ValueError(f"it is not a flat state dict: {name!r} holds a {type(value).__name__}")
    if isinstance(value, str):
        return value
    try:
        return _checked(name, arrays.to_numpy(value) if isinstance(value, torch.Tensor) else np.array(value))
    except (TypeError, RuntimeError) as error:
        raise ValueError(f"{name!r} is no plain array ({error})") from error


def stream_torch(file: BinaryIO, contents: Contents) -> None:
    def to_torch(array: np.ndarray) -> torch.Tensor:
        if array.dtype == _BFLOAT16:
            return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(array)

    state = {name: value if isinstance(value, str) else to_torch(value.array()) for name, value in contents}
    try:
        torch.save(state, file)
    except RuntimeError as error:  # as it reports a full disk
        raise OSError(str(error.__context__ or error)) from error


def index_npz(file: BinaryIO) -> Contents:
    """Each array is read here, and again when it is needed, so that only one is in memory."""

    def load(member: zipfile.ZipInfo) -> np.ndarray:
        with archive.open(member) as source:
            return np.lib.format.read_array(source, allow_pickle=False)

    def chunks(member: zipfile.ZipInfo) -> Iterator[bytes]:
        return Stored.of(load(member)).chunks()

    contents: list[tuple[str, Stored | str]] = []
    with _any_fault("an .npz file of plain arrays"):
        archive = _checked_archive(file)
        for member in archive.infolist():
            name, array = member.filename.removesuffix(".npy"), load(member)
            if array.dtype.kind == "U" and not array.shape:
                contents.append((name, str(array)))
            else:
                contents.append(
                    (name, Stored(_checked(name, array).dtype, array.shape, functools.partial(chunks, member)))
                )
    return contents


def stream_npz(file: BinaryIO, contents: Contents) -> None:
    """bfloat16, which the format lacks, widens to float32. `np.savez` would mistake some names for its arguments."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, value in contents:
            array = np.array(value) if isinstance(value, str) else value.array()
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                widened = array.astype(np.float32) if array.dtype == _BFLOAT16 else array
                np.lib.format.write_array(member, widened, allow_pickle=False)


def _checked(name: str, array: np.ndarray) -> Stored:
    if array.dtype != _BFLOAT16 and (array.dtype.kind not in "biufc" or array.dtype.char in "gG"):
        raise ValueError(f"{name!r} has the unsupported type {str(array.dtype)!r}")
    return Stored.of(array)


def _checked_archive(file: BinaryIO) -> zipfile.ZipFile:
    """torch never reads the checksums, and NumPy only sometimes."""
    archive = zipfile.ZipFile(file)
    if (damaged := archive.testzip()) is not None:
        raise ValueError(f"the checksum of {damaged!r} does not match")
    if any(b"PK\x01\x02" in member.comment or member.external_attr & 0x10 for member in archive.infolist()):
        raise ValueError("its table of contents is wrong")  # one entry has swallowed the next, or passes for a folder
    return archive


@contextlib.contextmanager
def _any_fault(kind: str) -> Iterator[None]:
    """On a damaged file, these libraries raise almost any type of exception."""
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise ValueError(f"it is damaged, or is not {kind} ({reason})") from error
