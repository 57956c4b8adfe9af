"""`ckpt`: weights from one format to another, renamed and fitted to a network on the way."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch

from ms_compat import Parameter, Tensor, load_param_into_net
from ms_compat._core import checks
from ms_compat.formats import archives, atomic, ckpt, safetensors
from ms_compat.formats.stored import Contents, Stored
from ms_compat.nn import Cell
from ms_compat.porting import _names
from ms_compat.porting._jobs import Progress, StrPath, existing, output_path, silent, usual_mode
from ms_compat.porting._networks import build, following

Format = tuple[Callable[[BinaryIO], Contents], Callable[[BinaryIO, Contents], None]]

_LFS_POINTER = b"version https://git-lfs"
_FORMATS: dict[str, Format] = {
    ".ckpt": (ckpt.index, ckpt.stream),
    ".safetensors": (safetensors.index, safetensors.stream),
    ".pt": (archives.index_torch, archives.stream_torch),
    ".pth": (archives.index_torch, archives.stream_torch),
    ".npz": (archives.index_npz, archives.stream_npz),
}


@dataclasses.dataclass
class Entry:
    name: str
    dtype: str
    shape: list[int]
    source_name: str


@dataclasses.dataclass
class Misshapen:
    name: str
    shape: list[int]
    expected: list[int]


@dataclasses.dataclass
class CheckpointReport:
    output: str | None
    entries: list[Entry] = dataclasses.field(default_factory=list)
    dropped: list[str] = dataclasses.field(default_factory=list)
    """torch's counters of batches, which MindSpore has no use for."""
    reshaped: list[str] = dataclasses.field(default_factory=list)
    missing: list[str] = dataclasses.field(default_factory=list)
    extra: list[str] = dataclasses.field(default_factory=list)
    misshapen: list[Misshapen] = dataclasses.field(default_factory=list)
    warnings: list[str] = dataclasses.field(default_factory=list)

    @property
    def fits(self) -> bool:
        return not (self.missing or self.extra or self.misshapen)


def convert_checkpoint(
    source: StrPath,
    output: StrPath | None = None,
    *,
    names: str | None = None,
    renames: Mapping[str, str] | None = None,
    like: str | torch.nn.Module | None = None,
    api: str | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> CheckpointReport:
    """Write `source` as `output`, each in the format of its suffix. With no `output`, only report.

    `renames` replaces whole dotted parts of the names. Then `names`, "torch" or "mindspore", translates the built-in
    ones. `like` is a Cell, a torch Module or "module:factory", which the result is fitted to and compared with.
    `api` is the release to follow, which decides some of its names and shapes.
    """
    checks.one_of("names", names, (None, "torch", "mindspore"))
    path, report = existing(source), CheckpointReport(None if output is None else str(output))
    target = None if output is None else output_path(output, [path], force)
    _, stream = _format(target or path)
    with following(api), _open(path) as file:
        original = _read_contents(file)
        network = None if like is None else build(like, torch.nn.Module)
        wanted = {} if network is None else _shapes_in(network)
        speaks_those_terms = isinstance(network, Cell) == (names == "mindspore")
        contents, sources = _renamed(original, names, renames or {}, wanted if speaks_those_terms else {}, report)
        contents = contents if network is None else _fitted(contents, wanted, report)
        for name, value in contents:
            dtype, shape = ("str", ()) if isinstance(value, str) else (value.dtype.name, value.shape)
            report.entries.append(Entry(name, dtype, list(shape), sources[name]))
        if target is not None:
            if stream is archives.stream_npz and any(entry.dtype == "bfloat16" for entry in report.entries):
                report.warnings.append(".npz has no bfloat16, so those values are written as float32")
            with atomic.replacing(target, usual_mode()) as scratch, scratch.open("wb") as out:
                stream(out, _tracked(contents, progress))
    return report


def _read_contents(file: BinaryIO) -> Contents:
    index, _ = _format(Path(file.name))
    try:
        if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise ValueError("it is only a pointer of Git LFS. Run `git lfs pull`")
        file.seek(0)
        if not (contents := index(file)):
            raise ValueError("it is empty")
    except ValueError as error:
        raise ValueError(f"cannot read {file.name}: {error}") from error
    return contents


def read_arrays(source: StrPath) -> dict[str, np.ndarray]:
    """The tensors in a checkpoint of any format, in types that NumPy has."""
    with _open(existing(source)) as file:
        arrays = {name: value.array() for name, value in _read_contents(file) if isinstance(value, Stored)}
    return {name: x.astype(np.float32) if x.dtype.name == "bfloat16" else x for name, x in arrays.items()}


def load_into(network: Cell, source: StrPath) -> None:
    """Give every Parameter its value from a checkpoint of any format. What else the file holds is ignored."""
    report, wanted = CheckpointReport(None), _shapes_in(network)
    with _open(existing(source)) as file:
        contents = _fitted(_read_contents(file), wanted, report)
        if faults := [*report.missing, *(item.name for item in report.misshapen)]:
            raise ValueError(f"{source} has no value that fits {faults[0]!r}. `ms-compat ckpt --like` lists all such")
        arrays = {name: value.array() for name, value in contents if name in wanted and isinstance(value, Stored)}
    try:
        load_param_into_net(network, {name: Parameter(Tensor.from_numpy(x), name) for name, x in arrays.items()})
    except RuntimeError as error:
        raise ValueError(f"{source} does not fit the network: {error}") from error


def _open(path: Path) -> BinaryIO:
    if not path.is_file():
        raise ValueError(f"{path} is not a regular file")
    return path.open("rb")


def _format(path: Path) -> Format:
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(f"the suffix of {path} must be one of {', '.join(_FORMATS)}")
    return _FORMATS[path.suffix.lower()]


def _shapes_in(network: torch.nn.Module) -> _names.Shapes:
    if isinstance(network, Cell):
        return {parameter.name: parameter.shape for parameter in network.get_parameters()}
    return {name: tuple(t.shape) for name, t in network.state_dict().items()}


def _renamed(
    contents: Contents, names: str | None, renames: Mapping[str, str], wanted: _names.Shapes, report: CheckpointReport
) -> tuple[Contents, dict[str, str]]:
    """The contents under their new names, and the old name of each."""
    renames = {old.strip("."): new.strip(".") for old, new in renames.items()}
    if "" in renames:
        raise ValueError("a name to be replaced must not be empty")
    shapes = {name: value.shape for name, value in contents if isinstance(value, Stored)}
    renamed, sources, used = [], dict[str, str](), set[str]()
    for old, value in contents:
        new = _names.mapped(old, renames, used)
        if names == "mindspore" and new.rpartition(".")[2] == _names.BATCH_COUNTER and new not in wanted:
            report.dropped.append(old)
            continue
        new = _names.translated(old, new, names, shapes, wanted) if names and old in shapes else new
        if new in sources:
            raise ValueError(f"{sources[new]!r} and {old!r} would both be named {new!r}")
        if old and not new:
            raise ValueError(f"nothing would be left of the name {old!r}")
        sources[new] = old
        renamed.append((new, value))
    report.warnings += [f"no name has the part {old!r}, which was to be replaced" for old in renames if old not in used]
    return renamed, sources


def _fitted(contents: Contents, wanted: _names.Shapes, report: CheckpointReport) -> Contents:
    """A shape is fitted only by adding or removing axes of length 1, which moves no value."""
    fitted = []
    for name, value in contents:
        if name not in wanted or isinstance(value, str):
            report.extra.append(name)
        elif (shape := wanted[name]) != value.shape:
            if len(shape) != len(value.shape) and [n for n in shape if n != 1] == [n for n in value.shape if n != 1]:
                report.reshaped.append(name)
                value = dataclasses.replace(value, shape=shape)
            else:
                report.misshapen.append(Misshapen(name, list(value.shape), list(shape)))
        fitted.append((name, value))
    present = {name for name, value in contents if isinstance(value, Stored)}
    report.missing += [name for name in wanted if name not in present and not name.endswith(_names.BATCH_COUNTER)]
    return fitted


def _tracked(contents: Contents, progress: Progress) -> Contents:
    """The same contents, which tell `progress` as they are read."""
    total, done = sum(value.nbytes for _, value in contents if isinstance(value, Stored)), 0

    def watched(value: Stored) -> Stored:
        def chunks() -> Iterator[bytes]:
            nonlocal done
            for chunk in value.chunks():
                progress("converting", done := done + len(chunk), total)
                yield chunk

        return dataclasses.replace(value, chunks=chunks)

    return [(name, value if isinstance(value, str) else watched(value)) for name, value in contents]
