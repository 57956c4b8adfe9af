"""Writing MindIR, from the ATen operators of a trace, and running the file as `mindspore.load` would."""

from __future__ import annotations

import collections
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.base import wrap
from ms_compat.common.tensor import Tensor
from ms_compat.formats import mindir
from ms_compat.formats.atomic import replacing
from ms_compat.nn._graph_cell import GraphCell
from ms_compat.nn.cell import Cell
from ms_compat.train._export.mindir.annotating import annotate
from ms_compat.train._export.mindir.converting import convert
from ms_compat.train._mindir import load


class MindirFile:
    """It is written at `draft`, in a scratch folder, since large weights go in a file of their own."""

    def __init__(
        self,
        program: torch.export.ExportedProgram,
        network: Cell,
        structure: Any,
        trials: Sequence[Sequence[torch.Tensor]],
        draft: Path,
        edit: Callable[[Any], object] | None,
    ) -> None:
        model = convert(program, _names(network), structure)
        annotate(model, trials)
        self._draft, self._paths = draft, mindir.write(model, draft, edit)

    def run(self, trials: Sequence[Sequence[torch.Tensor]]) -> list[list[torch.Tensor]]:
        """Each trial loads the file anew, since the last may have written to its Parameters."""
        results = [GraphCell(load(self._paths[-1])).construct(*(wrap(t.clone()) for t in inputs)) for inputs in trials]
        return [[x._t for x in tree.leaves(result, Tensor)] for result in results]

    def keep(self, path: Path, mode: int) -> Path:
        """Returns the file to load, whose name differs from `path` if the weights are outside it."""
        for written in self._paths:
            (target := path.parent / written.relative_to(self._draft.parent)).parent.mkdir(exist_ok=True)
            with replacing(target, mode) as scratch:
                shutil.move(written, scratch)
        return target


def _names(network: Cell) -> dict[int, str]:
    """A Parameter keeps its name, unless another has the same."""
    by_path = dict(network.parameters_and_names())
    is_unique = max(collections.Counter(parameter.name for parameter in by_path.values()).values(), default=1) == 1
    return {id(parameter._p): parameter.name if is_unique else path for path, parameter in by_path.items()}
