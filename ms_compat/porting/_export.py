"""`export`: a network as a `.pt2`, `.onnx` or `.mindir` file."""

import contextlib
import sys
from collections.abc import Sequence

from ms_compat._core import arrays
from ms_compat.formats.mindir.writing import MAX_INSIDE_BYTES
from ms_compat.nn import Cell
from ms_compat.porting import _probe
from ms_compat.porting._checkpoints import load_into
from ms_compat.porting._jobs import Progress, StrPath, checked_checkpoint, output_path, silent, usual_mode
from ms_compat.porting._networks import Input, build, declared_inputs, following, make_inputs
from ms_compat.train._export.errors import ExportError
from ms_compat.train._export.program import Exported, write_program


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

    `checkpoint` and its `key` are as for `convert_checkpoint`.
    With `dynamic_batch`, the first axis of each input may have any length. A MindIR file keeps its dynamic axes.
    """
    declared = declared_inputs(network)
    sources: list[StrPath] = [
        *checked_checkpoint(checkpoint, key),
        *([str(network)] if _probe.is_mindir(network) else []),
    ]
    path = output_path(output, sources, force)
    if path.suffix.lower() not in (".pt2", ".onnx", ".mindir"):
        raise ValueError(f"the suffix of {output} must be .pt2, .onnx or .mindir")
    examples = [arrays.from_numpy(array, copy=True) for array in make_inputs(inputs, declared)]
    axes = [[0] if dynamic_batch and t.ndim else [] for t in examples]
    for dynamic, x in zip(axes, declared, strict=False):
        if dynamic and min(x.shape, default=0) > -2 and x.shape[:1] != (-1,):
            raise ValueError(f"{network} was exported for inputs of shape {list(x.shape)}, so its batch is fixed")
        dynamic[:] = sorted({*dynamic, *(axis for axis, length in enumerate(x.shape) if length == -1)})
    with following(api), contextlib.redirect_stdout(sys.stderr):
        progress("building the network", 0, None)
        cell = build(network, Cell)
        if checkpoint is not None:
            load_into(cell, checkpoint, key)
        if path.suffix.lower() == ".mindir" and sum(x.nbytes for x in cell.get_parameters()) > MAX_INSIDE_BYTES:
            output_path(path.with_stem(f"{path.stem}_graph"), sources, force)
        try:
            return write_program(
                cell, examples, path, usual_mode(), axes, tolerance, lambda step: progress(step, 0, None)
            )
        except ExportError as error:
            raise ValueError(str(error)) from error
