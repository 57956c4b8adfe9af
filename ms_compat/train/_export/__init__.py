"""`mindspore.export`."""

from __future__ import annotations

import inspect
import logging
import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from ms_compat._core import checks, device, dtypes, tree
from ms_compat._core.errors import api, summarize
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.train._export.errors import ExportError
from ms_compat.train._export.program import write_program

_log = logging.getLogger(__name__)

_REFUSED_OPTIONS = ("enc_key", "obf_config", "obf_func", "dataset", "quant_mode")
_LENGTH_OF_DYNAMIC_AXES = 2


@api
def export(
    net: Cell | Callable[..., Any], *inputs: Any, file_name: str | os.PathLike[str], file_format: str, **kwargs: Any
) -> None:
    """Write `net`, in evaluation mode, as "MINDIR", "ONNX" or "PT2" (`torch.export`). A missing suffix is added.

    `inputs` are examples of its arguments, or one dataset with a column "image". An axis that is None in one of them,
    or in `net.set_inputs`, is dynamic. The file is kept only if it gives the outputs of `net`.
    """
    if checks.one_of("file_format", file_format, ("MINDIR", "ONNX", "PT2", "AIR")) == "AIR":
        raise NotImplementedError(
            "'file_format' is 'AIR', which only MindSpore's compiler for Ascend can write. Use 'ONNX' or 'MINDIR',"
            " which Ascend's tools convert, or 'PT2', which torch loads."
        )
    if (edit := kwargs.get("custom_func")) is not None and (file_format != "MINDIR" or not callable(edit)):
        raise ValueError(f"'custom_func' must be a function, and is only for 'MINDIR', but got {summarize(edit)}.")
    for name in _REFUSED_OPTIONS:
        checks.unsupported(name, kwargs.get(name))
    path, suffix = Path(checks.instance("file_name", file_name, str, os.PathLike)), f".{file_format.lower()}"
    if not path.name:
        raise ValueError(f"'file_name' must name a file, but got {file_name!r}.")
    cell: Any = _Function(net) if inspect.isroutine(net) else checks.instance("net", net, Cell)
    if cell.training:
        _log.warning("export writes the network in evaluation mode, although it is set to train.")
    if any(hasattr(x, "create_dict_iterator") for x in inputs):
        inputs = (_first_images(inputs),)
        if file_format == "MINDIR":
            _log.warning("export writes the network alone, without the dataset's transforms.")

    examples, declared = tree.leaves(inputs, Tensor), tree.leaves(cell.get_inputs(), Tensor)
    dynamic_axes = [_dynamic_axes(x) for x in (declared if len(declared) == len(examples) else examples)]
    path = path if path.suffix == suffix else path.with_name(path.name + suffix)
    if file_format == "MINDIR":
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        arguments = tree.map_leaves(_example, inputs, Tensor)
        result = write_program(cell, arguments, path, stat.S_IRUSR, dynamic_axes, as_graph=True, edit=edit)
    except ExportError as error:
        raise RuntimeError(f"For 'export', {error}") from error
    if not result.matches:
        problem = f"{path} was not kept: its outputs differ from 'net' by {result.error:.2g}"
        raise RuntimeError(f"For 'export', {'; '.join([problem, *result.warnings])}.")
    for warning in result.warnings:
        _log.warning("For 'export', %s.", warning)


class _Function(Cell):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self._function = function

    def construct(self, *inputs: Any) -> Any:
        return self._function(*inputs)


def _first_images(inputs: tuple[Any, ...]) -> Tensor:
    if len(inputs) != 1 or "image" not in inputs[0].get_col_names():
        raise RuntimeError("For 'export', a dataset must be the only one of 'inputs', and have a column 'image'.")
    return next(iter(inputs[0].create_dict_iterator(num_epochs=1)))["image"]


def _dynamic_axes(x: Tensor) -> list[int]:
    return [axis for axis, length in enumerate(x.shape) if not isinstance(length, int) or length < 0]


def _example(x: Tensor) -> torch.Tensor:
    if not x._is_placeholder:
        return x._t.detach()
    shape = [_LENGTH_OF_DYNAMIC_AXES if axis in _dynamic_axes(x) else length for axis, length in enumerate(x.shape)]
    values = torch.rand(shape, generator=torch.Generator().manual_seed(0))
    return values.to(device.current(), dtypes.torch_dtype(x.dtype))
