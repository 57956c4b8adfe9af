"""`verify`: one network on real MindSpore and on ours, compared Cell by Cell and gradient by gradient."""

from __future__ import annotations

import dataclasses
import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ms_compat import Tensor
from ms_compat._core import checks, release
from ms_compat.nn import Cell
from ms_compat.porting import _probe
from ms_compat.porting._checkpoints import read_arrays
from ms_compat.porting._jobs import Progress, StrPath, checked_checkpoint, silent
from ms_compat.porting._networks import Input, build, declared_inputs, following, make_inputs, users_code
from ms_compat.porting._reference import command_for, release_for, run_reference
from ms_compat.train._export.comparing import relative_error

_NOISE_FLOOR = 1e-4
"""A gradient that is 0 in theory is all rounding. So none counts as smaller than this much of the largest."""


@dataclasses.dataclass
class Comparison:
    kind: str
    """One of "weight", "input", "output" or "gradient". An input is listed if an operator made it, and not a Cell."""
    name: str
    """The attribute path of the Cell or Parameter. That of the network itself is empty."""
    error: float
    departs: bool
    cell_type: str | None = None
    call: int = 0
    position: int = 0
    note: str | None = None


@dataclasses.dataclass
class VerifyReport:
    reference_version: str
    api: str
    comparisons: list[Comparison] = dataclasses.field(default_factory=list)
    """In the order of computation."""
    first_departure: Comparison | None = None
    warnings: list[str] = dataclasses.field(default_factory=list)


def verify(
    network: str,
    inputs: Sequence[Input],
    reference: StrPath | Sequence[str],
    *,
    checkpoint: StrPath | None = None,
    key: str | None = None,
    train: bool = False,
    api: str | None = None,
    tolerance: float = 1e-4,
    gradient_tolerance: float = 1e-2,
    progress: Progress = silent,
) -> VerifyReport:
    """Run "module:factory", or a MindIR file, under the Python `reference` and here, with the same weights and inputs.

    The weights are those in `checkpoint`, under `key`, or else those that the reference starts with. We follow the
    release of the reference, unless `api` names another.
    """
    if not _probe.is_mindir(checks.instance("network", network, str)):
        _probe.parse(network)
    api = api if api is None else str(release.parse(api, "'api'"))
    checked_checkpoint(checkpoint, key)
    command, arrays = command_for(reference), make_inputs(inputs, declared_inputs(network))
    given = {f"input{index}": array for index, array in enumerate(arrays)}
    if checkpoint is not None:
        progress("reading the weights", 0, None)
        with following(api or _release_of(command, network)):  # which decides some of the names
            weights = read_arrays(checkpoint, build(network, Cell), key)
        given.update({f"weight.{name}": array for name, array in weights.items()})
    job = {"network": network, "inputs": len(arrays), "train": train, "loads": checkpoint is not None}
    with tempfile.TemporaryDirectory() as folder:
        progress("running the reference", 0, None)
        reply = run_reference(command, job, given, Path(folder))
        report = _begin(reply, api)
        progress("running ms_compat", 0, None)
        with following(report.api), np.load(Path(folder, "recorded.npz")) as recorded:
            cell, tensors = build(network, Cell), [Tensor(array) for array in arrays]
            _probe.prepare(cell, train)
            if _copy_weights(cell, reply["weights"], recorded, report):
                with users_code(f"the reference runs {network}, but ms_compat cannot"):
                    _compare_tensors(cell, tensors, reply["tensors"], recorded, tolerance, report)
                    if "no_gradients" not in reply:
                        _compare_gradients(cell, tensors, reply["gradients"], recorded, gradient_tolerance, report)
    report.first_departure = next((item for item in report.comparisons if item.departs), None)
    return report


def _release_of(command: list[str], network: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        reply = run_reference(command, {"network": network, "only_version": True}, {}, Path(folder))
    return release_for(reply, None)[0]


def _begin(reply: dict[str, Any], api: str | None) -> VerifyReport:
    api, warnings = release_for(reply, api)
    report = VerifyReport(reply["version"], api, warnings=warnings)
    if "no_gradients" in reply:
        report.warnings.append(
            f"gradients were not compared, as the reference cannot take them: {reply['no_gradients']}"
        )
    return report


def _misfit(ours: Any, dtype: str, theirs: np.ndarray) -> str | None:
    there = f"{dtype}{list(theirs.shape)}"
    here = "absent" if ours is None else f"{ours.dtype}{list(ours.shape)}"
    return None if here == there else f"it is {here} here, and {there} in the reference"


def _copy_weights(cell: Cell, listed: list[Any], recorded: Mapping[str, np.ndarray], report: VerifyReport) -> bool:
    """Returns whether the two networks have the same Parameters."""
    ours, notes = dict(cell.parameters_and_names()), {}
    for path, dtype, member in listed:
        weight, value = ours.pop(path, None), recorded[member]
        if note := _misfit(weight, dtype, value):
            notes[path] = note
        elif weight is not None:
            weight.set_data(Tensor(value).astype(weight.dtype))
    notes.update(dict.fromkeys(ours, "the reference has no such Parameter"))
    report.comparisons += [Comparison("weight", path, math.inf, True, note=note) for path, note in notes.items()]
    return not notes


def _compare_tensors(
    cell: Cell,
    inputs: list[Tensor],
    listed: list[Any],
    recorded: Mapping[str, np.ndarray],
    tolerance: float,
    report: VerifyReport,
) -> None:
    expected = {tuple(key): (dtype, member) for key, dtype, member in listed}
    types = {path: child.cls_name for path, child in cell.cells_and_names()}
    found: dict[tuple[Any, ...], Comparison] = {}

    def see(key: tuple[Any, ...], tensor: Tensor | None) -> None:
        kind, path, call, position = key
        if key in expected:
            dtype, member = expected[key]
            note = _misfit(tensor, dtype, theirs := recorded[member])
            if key[:2] == ("output", "") and not np.isfinite(theirs).all():
                report.warnings.append("the reference's output is not finite, so an agreement says little")
            error = (
                math.inf if note else relative_error([torch.tensor(_probe.array_of(tensor))], [torch.tensor(theirs)])
            )
        elif kind == "output" and (kind, path, call, 0) in expected:
            error, note = math.inf, "the reference has no such output"
        else:
            return
        found[key] = Comparison(kind, path, error, error > tolerance, types.get(path), call, position, note)

    _probe.watch(cell, inputs, see)
    for key in expected.keys() - found.keys():
        see(key, None)
    report.comparisons += [found.pop(key) for key in expected] + list(found.values())


def _compare_gradients(
    cell: Cell,
    inputs: list[Tensor],
    listed: list[Any],
    recorded: Mapping[str, np.ndarray],
    tolerance: float,
    report: VerifyReport,
) -> None:
    """By root mean square: rounding puts a few values on the other side of a kink, which changes their slope wholly."""

    def size(array: np.ndarray) -> float:
        return float(np.sqrt(np.square(array[np.isfinite(array)], dtype=np.float64).sum() / max(array.size, 1)))

    ours = dict(_probe.gradients(cell, inputs))
    floor = _NOISE_FLOOR * max((size(recorded[member]) for _, _, member in listed), default=0)
    for path, dtype, member in listed:
        note = _misfit(ours.get(path), dtype, theirs := recorded[member])
        if note is None and (np.isfinite(mine := _probe.array_of(ours[path])) != np.isfinite(theirs)).any():
            note = "one side has values that are not finite"
        with np.errstate(invalid="ignore"):
            error = math.inf if note else size(mine.astype(np.float64) - theirs) / (max(size(theirs), floor) or 1)
        if note is None and error > tolerance and size(theirs) < floor:
            note = "it is near 0, so this may be rounding"
        report.comparisons.append(Comparison("gradient", path, error, error > tolerance, note=note))
