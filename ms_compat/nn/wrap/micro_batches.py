"""Cells that run a network on equal parts of a batch, and add up its outputs."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._core.state import Tape, state
from ms_compat.nn.cell import Cell

__all__ = ["GradAccumulationCell", "MicroBatchInterleaved", "PipelineCell"]


def micro_batch(cell: Any, i: int, inputs: Sequence[Any]) -> tuple[Any, ...]:
    """Part `i` of `cell.micro_size` equal parts of each input's first axis."""
    count = cell.micro_size
    if uneven := [len(x) for x in inputs if len(x) % count]:
        raise ValueError(f"For {cell.cls_name!r}, a batch of {uneven[0]} cannot be cut into {count} equal parts.")
    if isinstance(state.tape, Tape) and not isinstance(cell, MicroBatchInterleaved):
        state.tape.has_micro_batches = True
    return tuple(x[i * len(x) // count : (i + 1) * len(x) // count] for x in inputs)


class GradAccumulationCell(Cell):
    """The sum of the outputs for `micro_size` parts of the inputs' first axis."""

    @api
    def __init__(self, network: Cell, micro_size: int) -> None:
        super().__init__(auto_prefix=False)
        self.network = checks.instance("network", network, Cell)
        self.micro_size = checks.integer("micro_size", micro_size, at_least=1)

    def construct(self, *inputs: Any) -> Any:
        parts = (micro_batch(self, i, inputs) for i in range(self.micro_size))
        return functools.reduce(operator.add, (self.network(*part) for part in parts))


@declare.no_effect("stage_config segment_config", "There is one stage")
class PipelineCell(GradAccumulationCell):
    """With one stage, which is all there is here, the configurations place nothing."""

    def __init__(self, network: Cell, micro_size: int, stage_config: Any = None, segment_config: Any = None) -> None:
        super().__init__(network, micro_size)


class MicroBatchInterleaved(GradAccumulationCell):
    def __init__(self, network: Cell, interleave_num: int = 2) -> None:
        super().__init__(network, checks.integer("interleave_num", interleave_num, at_least=1))
        self.interleave_num = interleave_num
