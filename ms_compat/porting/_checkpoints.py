"""`ckpt`: weights from one format to another, renamed and fitted to a network on the way."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import torch

from ms_compat import Parameter, Tensor, load_param_into_net
from ms_compat._core import checks
from ms_compat.formats import archives, atomic, ckpt, safetensors, torch_files
from ms_compat.formats.stored import Contents, Stored
from ms_compat.nn import Cell
from ms_compat.porting import _matching, _names, _sources
from ms_compat.porting._jobs import Progress, StrPath, existing, output_path, silent, usual_mode
from ms_compat.porting._networks import build, following
from ms_compat.porting._slots import Slots, slots_of

Writer = Callable[[BinaryIO, Contents], None]

_WRITERS: dict[str, Writer] = {
    ".ckpt": ckpt.stream,
    ".safetensors": safetensors.stream,
    **dict.fromkeys((".pt", ".pth", ".bin", ".pt.tar", ".pth.tar"), torch_files.stream),
    ".npz": archives.stream_npz,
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
    key: str | None = None
    """Where in the file the weights are, if they are not all of it."""
    entries: list[Entry] = dataclasses.field(default_factory=list)
    dropped: list[str] = dataclasses.field(default_factory=list)
    """torch's counters of batches, which MindSpore has no use for."""
    left_out: list[str] = dataclasses.field(default_factory=list)
    """What lies beside the weights, and what the network has no use for, such as an optimizer's state."""
    filled: list[str] = dataclasses.field(default_factory=list)
    """Parameters of a normalization that torch's lacks, which get the ones or zeros that change nothing."""
    reshaped: list[str] = dataclasses.field(default_factory=list)
    missing: list[str] = dataclasses.field(default_factory=list)
    extra: list[str] = dataclasses.field(default_factory=list)
    misshapen: list[Misshapen] = dataclasses.field(default_factory=list)
    warnings: list[str] = dataclasses.field(default_factory=list)

    @property
    def fits(self) -> bool:
        return not (self.missing or self.extra or self.misshapen)


class _Item(NamedTuple):
    source_name: str
    value: Stored | str


def convert_checkpoint(
    source: StrPath,
    output: StrPath | None = None,
    *,
    key: str | None = None,
    names: str | None = None,
    renames: Mapping[str, str] | None = None,
    like: str | torch.nn.Module | None = None,
    strategy: StrPath | None = None,
    suffix: str | None = None,
    api: str | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> CheckpointReport:
    """Write the weights in `source`, of any format, in that of the suffix of `output`. With no `output`, only report.

    `key` is the dotted path of the weights, where the file holds several sets. `renames` replaces whole dotted parts of
    the names. `like` is a Cell, a torch Module or "module:factory", whose names and shapes the result gets, and which
    it is compared with. `names`, "torch" or "mindspore", translates the built-in names that no such network decides.
    `api` is the release to follow, which decides some of its names and shapes.

    With a `strategy` file, `source` is a folder with the pieces of each rank, in the files whose names end in `suffix`.
    """
    checks.one_of("names", names, (None, "torch", "mindspore"))
    path, report = existing(source), CheckpointReport(None if output is None else str(output))
    if strategy is None and suffix is not None:
        raise ValueError(f"the suffix {suffix!r} picks among the files of each rank, but no strategy is given")
    ranks = None if strategy is None else _sources.Ranks(strategy, suffix or "")
    inputs = [path] if strategy is None else [existing(strategy), *path.glob("*/*")]
    target = None if output is None else output_path(output, inputs, force)
    write = None if target is None else _writer(target)
    with following(api), _converted(path, like, key, report, names, renames or {}, ranks) as contents:
        if target is not None and write is not None:
            if write is archives.stream_npz and any(entry.dtype == "bfloat16" for entry in report.entries):
                report.warnings.append(".npz has no bfloat16, so those values are written as float32")
            with atomic.replacing(target, usual_mode()) as scratch, scratch.open("wb") as out:
                write(out, _tracked(contents, progress))
    return report


def read_arrays(source: StrPath, like: Cell | None = None, key: str | None = None) -> dict[str, np.ndarray]:
    """The tensors that `convert_checkpoint` would write, in types that NumPy has."""
    with _converted(source, like, key, CheckpointReport(None)) as contents:
        arrays = {name: value.array() for name, value in contents if isinstance(value, Stored)}
    return {name: x.astype(np.float32) if x.dtype.name == "bfloat16" else x for name, x in arrays.items()}


def load_into(network: Cell, source: StrPath, key: str | None = None) -> None:
    """Give every Parameter the value that `convert_checkpoint` would. What else the file holds is ignored."""
    report, wanted = CheckpointReport(None), network.parameters_dict()
    with _converted(source, network, key, report) as contents:
        if faults := [*report.missing, *(item.name for item in report.misshapen)]:
            raise ValueError(f"{source} has no value that fits {faults[0]!r}. `ms-compat ckpt --like` lists all such")
        arrays = {name: value.array() for name, value in contents if name in wanted and isinstance(value, Stored)}
    try:
        load_param_into_net(
            network, {name: Parameter._around(Tensor.from_numpy(x), name) for name, x in arrays.items()}
        )
    except RuntimeError as error:
        raise ValueError(f"{source} does not fit the network: {error}") from error


def _writer(path: Path) -> Writer:
    for suffix, write in _WRITERS.items():
        if path.name.lower().endswith(suffix):
            return write
    raise ValueError(f"the suffix of {path} must be one of {', '.join(_WRITERS)}")


@contextlib.contextmanager
def _converted(
    source: StrPath,
    like: str | torch.nn.Module | None,
    key: str | None,
    report: CheckpointReport,
    names: str | None = None,
    renames: Mapping[str, str] = {},
    ranks: _sources.Ranks | None = None,
) -> Iterator[Contents]:
    """The weights under their new names. Their values can be read until the block ends."""
    renames = {old.strip("."): new.strip(".") for old, new in renames.items()}
    if "" in renames:
        raise ValueError("a name to be replaced must not be empty")
    with _sources.opened(source, ranks) as file:
        report.warnings += file.warnings
        network = None if like is None else build(like, torch.nn.Module)
        slots = None if network is None else slots_of(network)
        with _sources.reading(source):
            part = _choose(file, checks.instance("key", key, str, type(None)), slots, renames)
        report.key, report.left_out = part.key, part.left_out
        items = _renamed(part.contents, renames, report)
        if slots is None and (part.key or names == "mindspore"):
            prefix = _names.wrappers(_tensors(items))
            items = _under_new_names([(name.removeprefix(prefix), item) for name, item in items.items()])
        decides_names = names is None or isinstance(network, Cell) == (names == "mindspore")
        items = _translated(items, names, slots if slots is not None and decides_names else Slots(), report)
        items = items if slots is None else _fitted(items, slots, report)
        for name, (source_name, value) in items.items():
            dtype, shape = ("str", ()) if isinstance(value, str) else (value.dtype.name, value.shape)
            report.entries.append(Entry(name, dtype, list(shape), source_name))
        yield [(name, item.value) for name, item in items.items()]


def _choose(file: _sources.Source, key: str | None, slots: Slots | None, renames: Mapping[str, str]) -> _sources.Part:
    def tensors(contents: Contents) -> dict[str, Stored]:
        return {_names.mapped(name, renames, set()): value for name, value in contents if isinstance(value, Stored)}

    if key is not None:
        part = file.under(key)
    else:
        part = file.weights(None if slots is None else lambda contents: _matching.lack(slots, tensors(contents)))
    if slots is not None and not _matching.match(slots, tensors(part.contents)):
        values = {name: value for name, value in part.contents if isinstance(value, Stored)}
        state, start = _matching.training_state(values), f"{part.key or ''}.".lstrip(".")
        copies = _matching.whole_copies(slots, tensors([pair for pair in part.contents if pair[0] not in state]))
        keys = [start + prefix for prefix in copies if any(name.startswith(f"{prefix}.") for name in values)]
        if len(keys) > 1:
            raise _sources.several(keys)
        part = file.under(keys[0]) if keys else part
    for name, fault in part.unreadable.items():
        raise ValueError(f"{name!r} is no plain array ({fault})")
    return part


def _tensors(items: Mapping[str, _Item]) -> dict[str, Stored]:
    return {name: item.value for name, item in items.items() if isinstance(item.value, Stored)}


def _under_new_names(named: list[tuple[str, _Item]]) -> dict[str, _Item]:
    items: dict[str, _Item] = {}
    for name, item in named:
        if name in items:
            raise ValueError(f"{items[name].source_name!r} and {item.source_name!r} would both be named {name!r}")
        if item.source_name and not name:
            raise ValueError(f"nothing would be left of the name {item.source_name!r}")
        items[name] = item
    return items


def _renamed(contents: Contents, renames: Mapping[str, str], report: CheckpointReport) -> dict[str, _Item]:
    used: set[str] = set()
    items = _under_new_names([(_names.mapped(name, renames, used), _Item(name, value)) for name, value in contents])
    report.warnings += [f"no name has the part {old!r}, which was to be replaced" for old in renames if old not in used]
    return items


def _translated(items: dict[str, _Item], names: str | None, slots: Slots, report: CheckpointReport) -> dict[str, _Item]:
    """Under the names of the network, or else in the terms of `names`, and without what is of no use there."""
    values = _tensors(items)
    shapes = {items[name].source_name: value.shape for name, value in values.items()}
    found, takers = _matching.match(slots, values), dict[str, list[str]]()
    for taker, name in found.items():
        takers.setdefault(name, []).append(taker)
    training_state, is_redundant = _matching.training_state(values), _matching.is_redundant(slots, values, found)
    named, has_network = [], bool(slots.wanted or slots.unused)
    for name, item in items.items():
        if name in takers:
            named += [(taker, item) for taker in takers[name]]
        elif name.rpartition(".")[2] == _names.BATCH_COUNTER and (has_network or names == "mindspore"):
            report.dropped.append(item.source_name)
        elif has_network and (name not in values or name in training_state or is_redundant(name)):
            report.left_out.append(item.source_name)
        elif names and name in values:
            named.append((_names.translated(item.source_name, name, names, shapes, slots.wanted), item))
        else:
            named.append((name, item))
    return _under_new_names(named)


def _fitted(items: dict[str, _Item], slots: Slots, report: CheckpointReport) -> dict[str, _Item]:
    fitted, values = dict(items), _tensors(items)
    report.extra += [name for name in items if name not in slots.wanted or name not in values]
    for name, slot in slots.wanted.items():
        if name not in values:
            if slot.neutral is not None:
                report.filled.append(name)
                fitted[name] = _Item("", Stored.of(np.full(slot.shape, slot.neutral, np.float32)))
            elif _matching.is_needed(slot):
                report.missing.append(name)
        elif not _matching.fits(values[name].shape, slot.shape):
            report.misshapen.append(Misshapen(name, list(values[name].shape), list(slot.shape)))
        elif values[name].shape != slot.shape:
            report.reshaped.append(name)
            fitted[name] = items[name]._replace(value=dataclasses.replace(values[name], shape=slot.shape))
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
