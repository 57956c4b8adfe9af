"""A network as a file that runs without us: `torch.export`'s `.pt2`, or ONNX. The file is run before it is kept."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib.util
import io
import logging
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.state import override
from ms_compat.autodiff._jit import call_as_graph
from ms_compat.formats.atomic import replacing
from ms_compat.nn.cell import Cell

Runner = Callable[[Sequence[torch.Tensor]], Sequence[torch.Tensor]]

_MAX_ONNX_BYTES = (2 << 30) - (16 << 20)  # protobuf's limit, less room for the graph
_TRACED_LENGTH = 2  # torch takes a length of 1 to be fixed


class ExportError(RuntimeError):
    """The network cannot be put into such a file."""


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


class _Mismatch(Exception):
    """Leaves `replacing`, so that the file is dropped."""


class _Flat(torch.nn.Module):
    """Takes the tensors among `arguments`, and gives one tensor or a flat tuple, which any runtime can hold."""

    def __init__(self, network: Cell, arguments: Sequence[Any], as_graph: bool) -> None:
        super().__init__()
        self.network, self._arguments, self._as_graph = network, tuple(arguments), as_graph

    def forward(self, *inputs: torch.Tensor) -> Any:
        arguments = self.network, *tree.with_leaves(self._arguments, inputs, torch.Tensor)
        result = call_as_graph(Cell.forward, arguments, {}) if self._as_graph else Cell.forward(*arguments)
        outputs = tree.leaves(result, torch.Tensor)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


def write_program(
    network: Cell,
    arguments: Sequence[Any],
    path: Path,
    mode: int,
    dynamic_axes: Sequence[Sequence[int]],
    tolerance: float | None = None,
    announce: Callable[[str], None] = lambda step: None,
    as_graph: bool = False,
) -> Exported:
    """Export `network` in evaluation mode. `dynamic_axes` has an entry for each torch tensor in `arguments`."""
    is_onnx = path.suffix.lower() == ".onnx"
    if is_onnx:
        _check_onnx_is_possible(network)
    module, given = _Flat(network, arguments, as_graph), tree.leaves(arguments, torch.Tensor)
    traced = _resized(given, dynamic_axes, lambda length: max(length, _TRACED_LENGTH))
    trials = [given]
    if any(dynamic_axes):
        trials.append(_resized(traced, dynamic_axes, lambda length: length + 1))
    with _evaluating(network), torch.no_grad(), override(exporting=True):
        announce("running the network")
        with override(rehearsal=True), _explained("the network does not run on these inputs"):
            expected = [tree.leaves(module(*inputs), torch.Tensor) for inputs in trials]
            repeated = tree.leaves(module(*given), torch.Tensor)
        if not repeated:
            raise ExportError("the network returns no Tensor")
        announce("tracing")
        with _explained("torch cannot trace the network"):
            shapes = tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in dynamic_axes)
            program = torch.export.export(module, tuple(traced), dynamic_shapes=(shapes,) if any(shapes) else None)

    if tolerance is None:
        tolerance = _usual_tolerance(network, [*given, *repeated])
    result = Exported(str(path), None, tolerance, [], [])
    with contextlib.suppress(_Mismatch), replacing(path, mode) as scratch:
        announce("writing")
        with _explained(f"torch cannot write the network as {path.suffix}"):
            if is_onnx:
                _save_onnx(program, scratch, len(given), len(repeated))
            else:
                _save_pt2(program, scratch)
        announce("checking")
        if relative_error(repeated, expected[0]) > tolerance:
            result.warnings.append("the file was not checked: the network gives other outputs on every call")
            return result
        with _explained("the exported network does not run"):
            try:
                run = _load_onnx(scratch) if is_onnx else _load_pt2(scratch)
            except NotImplementedError as error:
                result.warnings.append(f"the file was not checked: {error}")
                return result
            result.error = max(map(relative_error, map(run, trials), expected))
        result.checked_shapes = [[list(t.shape) for t in inputs] for inputs in trials]
        if not result.matches:
            raise _Mismatch
    return result


def relative_error(actual: Sequence[torch.Tensor], expected: Sequence[torch.Tensor]) -> float:
    """The worst among the pairs of: the largest difference, over the largest finite value expected."""
    if [t.shape for t in actual] != [t.shape for t in expected]:
        return math.inf
    worst = 0.0
    for pair in zip(actual, expected, strict=True):
        a, b = (t.cpu().to(torch.complex128 if t.is_complex() else torch.float64) for t in pair)
        differences = (a - b).abs()[(a != b) & ~(a.isnan() & b.isnan())]
        if differences.numel():
            scale = float(b.abs().nan_to_num(0, 0).max()) or 1.0
            worst = max(worst, float(differences.nan_to_num(math.inf, math.inf).max()) / scale)
    return worst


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


@contextlib.contextmanager
def _explained(problem: str) -> Iterator[None]:
    """torch's exporters print graphs, warn about their own internals, and raise pages of text. Keep the cause."""
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    except OSError:
        raise
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__ is not None:
            cause = cause.__cause__
        reason = " ".join(str(cause).strip().split("\n\n")[0].split())[:400]
        raise ExportError(f"{problem}: {type(cause).__name__}: {reason}") from error
    finally:
        logging.disable(disabled)


def _save_pt2(program: Any, path: Path) -> None:
    buffer = io.BytesIO()  # if a write of its own fails, torch aborts the process
    torch.export.save(program, buffer)
    path.write_bytes(buffer.getbuffer())


def _load_pt2(path: Path) -> Runner:
    with path.open("rb") as file:
        module = torch.export.load(file).module()
    return lambda inputs: tree.leaves(module(*inputs), torch.Tensor)


def _check_onnx_is_possible(network: Cell) -> None:
    if missing := [name for name in ("onnx", "onnxscript", "onnxruntime") if importlib.util.find_spec(name) is None]:
        raise ModuleNotFoundError(f"Export to ONNX needs more packages. Run: pip install {' '.join(missing)}")
    if (size := sum(parameter._p.nbytes for parameter in network.get_parameters())) > _MAX_ONNX_BYTES:
        raise ExportError(f"an ONNX file holds under 2 GiB, and the weights take {size / 2**30:.1f}. Use .pt2")


def _save_onnx(program: Any, path: Path, input_count: int, output_count: int) -> None:
    def names(stem: str, count: int) -> list[str]:
        return [stem] if count == 1 else [f"{stem}_{index}" for index in range(count)]

    converted = torch.onnx.export(
        program,
        input_names=names("input", input_count),
        output_names=names("output", output_count),
        dynamo=True,
        verbose=False,
    )
    assert converted is not None
    path.write_bytes(converted.model_proto.SerializeToString())


def _load_onnx(path: Path) -> Runner:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, torch.get_num_threads()
    try:
        session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented as error:
        raise NotImplementedError(f"onnxruntime lacks a kernel for the CPU ({error})") from error

    def run(inputs: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        feed = {slot.name: t.numpy(force=True) for slot, t in zip(session.get_inputs(), inputs, strict=True)}
        return [torch.tensor(array) for array in session.run(None, feed)]

    return run
