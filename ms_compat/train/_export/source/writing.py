"""Recording, writing, checking and keeping."""

from __future__ import annotations

import contextlib
import functools
import io
import runpy
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from ms_compat._core.state import override
from ms_compat.common.tensor import Tensor
from ms_compat.formats.atomic import replacing, workspace
from ms_compat.nn.cell import Cell
from ms_compat.train._export.errors import ExportError, Refusal, explained
from ms_compat.train._export.program import Exported, Tensors, _resized, _usual_tolerance
from ms_compat.train._export.source import checking
from ms_compat.train._export.source.calls import Call, Entangled
from ms_compat.train._export.source.checking import MODES, Check
from ms_compat.train._export.source.members import Members
from ms_compat.train._export.source.module import Writer
from ms_compat.train._export.source.recording import Recorder


def weights_path(path: Path) -> Path:
    return path.with_suffix(".pt")


def write_source(
    network: Cell,
    inputs: Tensors,
    path: Path,
    mode: int,
    dynamic_axes: Sequence[Sequence[int]],
    tolerance: float | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Exported:
    """Write `path` and its weights, if they match `network` in both modes. Only first axes may be dynamic."""
    if any(axis for axes in dynamic_axes for axis in axes):
        raise ExportError("source can have a free batch, but no other free axis")
    shapes = [
        [None if at in axes else n for at, n in enumerate(t.shape)]
        for t, axes in zip(inputs, dynamic_axes, strict=True)
    ]
    recorded, others = [inputs], []
    if any(dynamic_axes):  # a batch of one is like any axis of length 1, so it is only checked
        first = _resized(inputs, dynamic_axes, lambda n: max(n, 2))
        recorded = [first, _resized(first, dynamic_axes, lambda n: n + 1)]
        others = [_resized(recorded[1], dynamic_axes, lambda n: n + 1), _resized(inputs, dynamic_axes, lambda n: 1)]
    weights = checking.Weights({id(parameter._p): parameter._p for parameter in network.get_parameters()})
    run = functools.partial(Cell.forward, network)
    with _left_as_found(network), override(exporting=True):
        announce("running the network")
        expected = {}
        for training, name in MODES.items():
            with explained(f"cannot follow the network on these inputs in {name} mode"):
                network.set_train(training)
                expected[training] = checking.outcome(run, recorded[0], weights, backward=True)
        if not expected[False].outputs:
            raise ExportError("the network returns no Tensor")
        usual = _usual_tolerance(network, [*inputs, *expected[False].outputs])
        # Only a check on a CPU shows whether the file needs FlatBatchNorm there.
        for flattens in (False, True) if inputs[0].is_cpu else (True,):
            announce("writing")
            with explained("cannot write the network as source"):
                writer, source = _written(network, recorded, shapes, weights, flattens)
            announce("checking")
            result = Exported(str(path), 0.0, usual if tolerance is None else tolerance, [], [])
            files = {path: source.encode(), weights_path(path): _saved(writer.state)}
            check = Check(network, weights, _loaded(files, path).to(inputs[0].device), writer.weights, result)
            for training in MODES:
                check.compare(training, recorded[0], expected[training])
            if others:
                check.compare(True, others[0])
                check.compare_if_it_runs(others[1])
            if result.matches or "nn.BatchNorm2d(" not in source:
                break
    if result.matches:
        kept = {id(t) for t in writer.weights.values()}
        if unread := [name for name, x in network.parameters_and_names() if id(x._p) not in kept]:
            result.warnings.append(f"{len(unread)} Parameters that no call reads were left out, such as {unread[0]!r}")
        with replacing(path, mode) as first_scratch, replacing(weights_path(path), mode) as second_scratch:
            first_scratch.write_bytes(files[path])
            second_scratch.write_bytes(files[weights_path(path)])
    return result


def _written(
    network: Cell,
    trials: Sequence[Tensors],
    shapes: Sequence[Sequence[int | None]],
    weights: checking.Weights,
    flattens: bool,
) -> tuple[Writer, str]:
    inlined: set[torch.nn.Module] = set()
    while True:
        members, calls = Members(network), list[Call]()

        def record(training: bool, *inputs: torch.Tensor) -> None:
            calls.extend(Recorder(members, inlined, training).run(network, inputs))  # noqa: B023

        try:
            for training in MODES:
                network.set_train(training)
                for inputs in trials:
                    with _attributes_watched(network, lambda: Cell.forward(network, *inputs), weights):  # noqa: B023
                        checking.outcome(functools.partial(record, training), inputs, weights, backward=False)
            writer = Writer(members, calls, shapes, flattens)
            return writer, writer.source()
        except Entangled as error:
            if not (more := set(error.cells) - inlined - {network}):
                raise
            inlined |= more


def _attributes(network: Cell) -> dict[tuple[Cell, str], Any]:
    """What a Cell may count or remember in."""
    return {
        (cell, name): x._t if type(x) is Tensor else x
        for _, cell in network.cells_and_names()
        for name, x in vars(cell).items()
        if type(x) in (bool, int, float) or (type(x) is Tensor and not x._is_placeholder)
    }


@contextlib.contextmanager
def _attributes_watched(network: Cell, again: Callable[[], Any], weights: checking.Weights) -> Iterator[None]:
    """Refuse an attribute that changes with each call. One that only follows the input stays put in a second."""

    def changed(old: dict[tuple[Cell, str], Any]) -> list[tuple[Cell, str]]:
        pairs = ((key, old[key], new) for key, new in _attributes(network).items() if key in old)
        return [key for key, a, b in pairs if a is not b and not torch.as_tensor(a).equal(torch.as_tensor(b))]

    before = _attributes(network)
    yield
    if changed(before):
        before = _attributes(network)
        checking.outcome(again, [], weights, backward=False)
        for cell, name in changed(before):
            raise Refusal(
                f"each call changes the attribute {name!r} of {cell.cls_name}. Keep such state in a Parameter"
            )


@contextlib.contextmanager
def _left_as_found(network: Cell) -> Iterator[None]:
    attributes = [(cell, name, vars(cell)[name], value) for (cell, name), value in _attributes(network).items()]
    modules = [(each, each.training, vars(each).get("phase")) for _, each in torch.nn.Module.named_modules(network)]
    try:
        yield
    finally:
        for cell, name, x, value in attributes:
            vars(cell)[name] = x
            if type(x) is Tensor:
                x._t = value
        for each, training, phase in modules:
            if isinstance(each, Cell):
                each.add_flags(training=training).phase = str(phase)
            else:
                each.training = training


def _saved(state: dict[str, torch.Tensor]) -> bytes:
    buffer = io.BytesIO()  # if a write of its own fails, torch aborts the process
    torch.save({key: t.cpu().contiguous() for key, t in state.items()}, buffer)
    return buffer.getvalue()


def _loaded(files: dict[Path, bytes], path: Path) -> Any:
    try:
        with workspace(path.parent) as folder, explained("the written network does not load"):
            for target, contents in files.items():
                (folder / target.name).write_bytes(contents)
            return runpy.run_path(str(folder / path.name))["load"]()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
