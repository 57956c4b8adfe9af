"""`export`: a network as a `.pt2`, `.onnx` or `.mindir` file, or as PyTorch source."""

import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path

from ms_compat._core import arrays
from ms_compat.formats.mindir.writing import MAX_INSIDE_BYTES
from ms_compat.nn import Cell
from ms_compat.porting import _probe
from ms_compat.porting._checkpoints import load_into
from ms_compat.porting._jobs import Progress, StrPath, checked_checkpoint, output_path, silent, usual_mode
from ms_compat.porting._networks import Input, build, declared_inputs, following, make_inputs
from ms_compat.train._export.errors import ExportError
from ms_compat.train._export.program import Exported, write_program
from ms_compat.train._export.source import weights_path, write_source


def export(
    network: str | Cell,
    inputs: Sequence[Input],
    output: StrPath,
    *,
    checkpoint: StrPath | None = None,
    key: str | None = None,
    dynamic_batch: bool = False,
    api: str | None = None,
    tolerance: float | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write a Cell, "module:factory" or a MindIR file in evaluation mode. It is kept only if its outputs match.

    A `.py` file is PyTorch source that also trains, with its weights in a `.pt` file beside it.
    `checkpoint` and its `key` are as for `convert_checkpoint`.
    With `dynamic_batch`, the first axis of each input may have any length. A MindIR file keeps its dynamic axes.
    """
    declared = declared_inputs(network)
    sources: list[StrPath] = [
        *checked_checkpoint(checkpoint, key),
        *([str(network)] if _probe.is_mindir(network) else []),
    ]
    path = output_path(output, sources, force)
    if path.suffix.lower() not in (".py", ".pt2", ".onnx", ".mindir"):
        raise ValueError(f"the suffix of {output} must be .py, .pt2, .onnx or .mindir")
    if is_source := path.suffix.lower() == ".py":
        output_path(weights_path(path), sources, force)
    examples = [arrays.from_numpy(array, copy=True) for array in make_inputs(inputs, declared)]
    axes = [[0] if dynamic_batch and t.ndim else [] for t in examples]
    for dynamic, x in zip(axes, declared, strict=False):
        if dynamic and min(x.shape, default=0) > -2 and x.shape[:1] != (-1,):
            raise ValueError(f"{network} was exported for inputs of shape {list(x.shape)}, so its batch is fixed")
        dynamic[:] = sorted({*dynamic, *(axis for axis, length in enumerate(x.shape) if length == -1)})
    with following(api), contextlib.redirect_stdout(sys.stderr):
        progress("building the network", 0, None)
        cell = build(network, Cell)
        if is_source:
            output_path(path, _modules_at(path), force)
        if checkpoint is not None:
            load_into(cell, checkpoint, key)
        if path.suffix.lower() == ".mindir" and sum(x.nbytes for x in cell.get_parameters()) > MAX_INSIDE_BYTES:
            output_path(path.with_stem(f"{path.stem}_graph"), sources, force)
        try:
            write = write_source if is_source else write_program
            return write(cell, examples, path, usual_mode(), axes, tolerance, lambda step: progress(step, 0, None))
        except ExportError as error:
            raise ValueError(str(error)) from error


def _modules_at(path: Path) -> list[Path]:
    """`path`, if that is a module which has been imported, as the network's own is."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    named = (Path(file) for file in files if isinstance(file, str) and Path(file).name == path.resolve().name)
    return [file for file in named if file.exists()]
