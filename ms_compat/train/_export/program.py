"""A network as a file that runs without us: `torch.export`'s `.pt2`, ONNX or MindIR. It is run before it is kept."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib.util
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import aliasing, device, tree
from ms_compat._core.state import override
from ms_compat.formats.atomic import replacing, workspace
from ms_compat.nn.cell import Cell
from ms_compat.train._export.comparing import export_error
from ms_compat.train._export.errors import ExportError, explained
from ms_compat.train._export.tracing import Forward, all_nodes, trace, writes_to_weights

if TYPE_CHECKING:
    from ms_compat.train._export.mindir import MindirFile
    from ms_compat.train._export.onnx_file import OnnxFile

Tensors = Sequence[torch.Tensor]

_MAX_ONNX_BYTES = (2 << 30) - (16 << 20)  # protobuf's limit, less room for the graph
_TRACED_LENGTH = 2  # torch takes a length of 1 to be fixed


@dataclasses.dataclass
class Exported:
    """What came of an export. The file is kept unless `error` exceeds `tolerance`."""

    output: str
    error: float | None
    """The largest difference from the network's outputs, over their largest value. None if it could not be measured."""
    tolerance: float
    checked_shapes: list[list[list[int]]]
    """The shapes of the inputs in each trial."""
    warnings: list[str]

    @property
    def matches(self) -> bool:
        return self.error is None or self.error <= self.tolerance


def _moved(program: torch.export.ExportedProgram, place: torch.device | str) -> torch.export.ExportedProgram:
    from torch.export.passes import move_to_device_pass

    return move_to_device_pass(program, place)


class Pt2File:
    def __init__(self, program: torch.export.ExportedProgram) -> None:
        for node in all_nodes(program):
            node.meta.pop("stack_trace", None)  # the user's paths and source are not for whoever gets the file
        self._place = device.current()
        if self._place.type == "cuda":
            program = _moved(program, "cpu")  # so that it opens on any machine
        buffer = io.BytesIO()  # if a write of its own fails, torch aborts the process
        torch.export.save(program, buffer)
        self.contents = buffer.getvalue()

    def run(self, trials: Sequence[Tensors]) -> list[list[torch.Tensor]]:
        program = torch.export.load(io.BytesIO(self.contents))
        module = (_moved(program, self._place) if self._place.type == "cuda" else program).module()
        weights, outputs = {name: t.clone() for name, t in module.state_dict().items()}, []
        for inputs in trials:
            module.load_state_dict(weights)  # which the last trial may have written to
            with torch.no_grad():
                outputs.append(_copies(tree.leaves(module(*_copies(inputs)), torch.Tensor)))
        return outputs

    def keep(self, path: Path, mode: int) -> Path:
        with replacing(path, mode) as scratch:
            scratch.write_bytes(self.contents)
        return path


def write_program(
    network: Cell,
    arguments: Sequence[Any],
    path: Path,
    mode: int,
    dynamic_axes: Sequence[Sequence[int]],
    tolerance: float | None = None,
    announce: Callable[[str], None] = lambda step: None,
    as_graph: bool = False,
    edit: Callable[[Any], object] | None = None,
) -> Exported:
    """Export `network` in evaluation mode. `dynamic_axes` has an entry for each torch tensor in `arguments`.

    `edit` may change the `ModelProto` of a MindIR file.
    """
    is_onnx = path.suffix.lower() == ".onnx"
    if is_onnx:
        _check_onnx_is_possible(network)
        from ms_compat.train._export import onnx_file, translations  # they need the optional packages
    forward, given = Forward(network, arguments, as_graph), tree.leaves(arguments, torch.Tensor)
    traced = _resized(given, dynamic_axes, lambda length: max(length, _TRACED_LENGTH))
    trials = [given]
    if any(dynamic_axes):
        trials.append(_resized(traced, dynamic_axes, lambda length: length + 1))
    with _evaluating(network), torch.no_grad(), override(exporting=True):
        announce("running the network")
        with override(rehearsal=True), explained("the network does not run on these inputs"):
            expected = [forward(*_copies(inputs)) for inputs in trials]
            for inputs, outputs in _varied_trial(forward, given):
                trials.append(inputs)
                expected.append(outputs)
        if not expected[0]:
            raise ExportError("the network returns no Tensor")
        if is_onnx and any(t.is_complex() for t in (*given, *expected[0])):
            raise ExportError(
                "an ONNX file takes and gives no complex Tensor. Use its real and imaginary parts, or .pt2"
            )
        announce("tracing")
        with override(stand_ins=translations.STAND_INS if is_onnx else None), explained("cannot trace the network"):
            program = trace(network, forward, traced, dynamic_axes)
        structure = forward.structure
        with override(rehearsal=True):  # which also replaces any traced Tensor that the network has kept
            repeated = forward(*_copies(given))
        if writes_to_weights(program):  # a rehearsal drops such writes, and the network may read them back
            repeated, *expected = (_with_writes_undone(network, forward, inputs) for inputs in (given, *trials))

    announce("writing")
    usual = _usual_tolerance(network, [*given, *repeated])
    result = Exported(str(path), None, usual if tolerance is None else tolerance, [], [])
    with contextlib.ExitStack() as scratch:
        file: MindirFile | OnnxFile | Pt2File
        with explained(f"cannot write the network as {path.suffix}"):
            if path.suffix.lower() == ".mindir":
                from ms_compat.train._export import mindir

                draft = scratch.enter_context(workspace(path.parent)) / path.name
                file = mindir.MindirFile(program, network, structure, trials[: 1 + any(dynamic_axes)], draft, edit)
            else:
                file = onnx_file.OnnxFile(program, len(given), len(repeated)) if is_onnx else Pt2File(program)
        announce("checking")
        with explained("the exported network does not run"):
            _check(file, trials, expected, export_error(repeated, expected[0]) <= result.tolerance, result)
        if result.matches:
            result.output = str(file.keep(path, mode))
    return result


def _check(
    file: MindirFile | OnnxFile | Pt2File,
    trials: Sequence[Tensors],
    expected: Sequence[Tensors],
    repeats: bool,
    result: Exported,
) -> None:
    try:
        actual = file.run(trials)
    except NotImplementedError as error:
        result.warnings.append(f"the file was not checked: {error}")
        return
    if not repeats:
        result.warnings.append("the file was not checked: the network gives other outputs on every call")
        return
    result.error, result.checked_shapes = 0.0, [[list(t.shape) for t in inputs] for inputs in trials]
    for inputs, got, wanted in zip(trials, actual, expected, strict=True):
        difference = export_error(got, wanted)
        if difference > result.tolerance and hasattr(file, "follow"):
            by_operator = _error_by_operator(file, inputs, wanted, result)
            difference = difference if by_operator is None else by_operator
        result.error = max(result.error, difference)
        if not result.matches:
            return


def _error_by_operator(file: Any, inputs: Tensors, expected: Tensors, result: Exported) -> float | None:
    """The error of the worst operator, if the outputs differ only because rounding has tipped a choice."""
    alone, following = file.follow(inputs)
    if export_error(alone.outputs, expected) > result.tolerance:
        return None
    if wrong := next((node for node, error in following.errors.items() if error > result.tolerance), None):
        result.warnings.append(f"the first operator that differs is {wrong.stack_trace or wrong.target}")
        return None
    tipped = next((node for node, choice in alone.choices.items() if not choice.equal(following.choices[node])), None)
    if tipped is None:
        return None
    warning = (
        f"the file was checked operator by operator, since {tipped.stack_trace or tipped.target} chooses among"
        " values that differ only by rounding"
    )
    result.warnings += [warning] * (warning not in result.warnings)
    return max(following.errors.values())


def _varied_trial(forward: Forward, given: Tensors) -> list[tuple[list[torch.Tensor], list[torch.Tensor]]]:
    """Examples are often all zeros or ones, on which a wrong file passes. So try noise too, if the network takes it."""
    generator = torch.Generator().manual_seed(0)
    is_blank = [t.is_floating_point() and t.numel() > 1 and bool((t == t.flatten()[0]).all()) for t in given]
    if any(is_blank):
        inputs = [
            torch.rand(t.shape, generator=generator).to(t) if b else t for t, b in zip(given, is_blank, strict=True)
        ]
        with contextlib.suppress(Exception):
            outputs = forward(*_copies(inputs))
            if all(t.isfinite().all() for t in outputs):
                return [(inputs, outputs)]
    return []


def _with_writes_undone(network: Cell, forward: Forward, inputs: Tensors) -> list[torch.Tensor]:
    before = [(parameter, parameter._p.detach().clone()) for parameter in network.get_parameters()]
    try:
        return _copies(forward(*_copies(inputs)))
    finally:
        for parameter, value in before:
            aliasing.assign(parameter, value)


def _copies(inputs: Tensors) -> list[torch.Tensor]:
    """A network may write to its inputs."""
    return [t.clone() for t in inputs]


def _usual_tolerance(network: Cell, tensors: Sequence[torch.Tensor]) -> float:
    types = {t.dtype for t in tensors} | {cell._float_type for _, cell in network.cells_and_names()}
    return 5e-2 if torch.bfloat16 in types else 1e-2 if torch.float16 in types else 1e-4


def _resized(
    inputs: Sequence[torch.Tensor], dynamic_axes: Sequence[Sequence[int]], new_length: Callable[[int], int]
) -> list[torch.Tensor]:
    """Longer inputs. What is added is the old items reversed along the last axis: valid values, but not the same."""
    resized = []
    for t, axes in zip(inputs, dynamic_axes, strict=True):
        for axis in axes:
            t = torch.cat([t, t.flip(-1)], axis).narrow(axis, 0, new_length(t.shape[axis]))
        resized.append(t.clone(memory_format=torch.contiguous_format))
    return resized


@contextlib.contextmanager
def _evaluating(network: Cell) -> Iterator[None]:
    training = [cell for _, cell in network.cells_and_names() if cell.training]
    try:
        for cell in training:
            cell.add_flags(training=False)
        yield
    finally:
        for cell in training:
            cell.add_flags(training=True)


def _check_onnx_is_possible(network: Cell) -> None:
    if missing := [name for name in ("onnx", "onnxscript", "onnxruntime") if importlib.util.find_spec(name) is None]:
        raise ModuleNotFoundError(f"Export to ONNX needs more packages. Run: pip install {' '.join(missing)}")
    if (size := sum(parameter._p.nbytes for parameter in network.get_parameters())) > _MAX_ONNX_BYTES:
        raise ExportError(f"an ONNX file holds under 2 GiB, and the weights take {size / 2**30:.1f}. Use .pt2")
