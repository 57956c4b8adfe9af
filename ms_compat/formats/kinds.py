"""Which format a file of weights is in, by its content. Names mislead: `.ckpt` is also Lightning's, for torch files."""

import re
import zipfile
from typing import BinaryIO, Literal

Kind = Literal["ckpt", "safetensors", "torch", "npz", "mindir"]

_TORCH_MAGIC = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")
_FOREIGN = {
    b"version https://git-lfs": "it is only a pointer of Git LFS. Run `git lfs pull`",
    b"\x80": "it is a pickle and no torch file, and loading that could run code",
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first",
    b"PK": "it is a zip file that is damaged, or is neither torch's nor NumPy's",
}


def kind_of(file: BinaryIO) -> Kind:
    """It raises ValueError for a file of any other kind, and leaves the file at its start."""
    file.seek(0)
    head = file.read(512)
    members = _zip_members(file) if head.startswith(b"PK") else []
    file.seek(0)
    if head[4:9] == b"\0\0\0\0{":
        return "safetensors"
    if head.startswith(b"\x0a"):
        return "mindir" if is_mindir(head) else "ckpt"
    is_torch_zip = any(name.partition("/")[2] == "data.pkl" for name in members)
    if is_torch_zip or _TORCH_MAGIC in head[:32] or head[257:262] == b"ustar":
        return "torch"
    if members and all(name.endswith(".npy") for name in members):
        return "npz"
    reasons = (reason for start, reason in _FOREIGN.items() if head.startswith(start))
    other = "it is no checkpoint of MindSpore, torch, safetensors or NumPy, or it is encrypted"
    raise ValueError(next(reasons, other if head else "it is empty"))


def is_mindir(head: bytes) -> bool:
    """Such a file begins with its version, such as "0.1.1", and its producer. A checkpoint begins with a name."""
    return re.match(rb"\x0a[\x01-\x10][\d.]+\x12", head) is not None


def _zip_members(file: BinaryIO) -> list[str]:
    try:
        return zipfile.ZipFile(file).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return []
