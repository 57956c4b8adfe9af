"""A traced call, and running it compiled."""

from __future__ import annotations

import copy
import dataclasses
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._compile._snapshot import Snapshot
from ms_compat._compile._trace import Trace
from ms_compat._core import device, torch_internals, tree
from ms_compat._core.aten import aten
from ms_compat._core.base import wrap

Compiled = Callable[..., Sequence[torch.Tensor]]


class Slot:
    """The place of a tensor in what a call returns."""


@dataclasses.dataclass
class Program:
    """It stands for other calls of its signature while `snapshot` holds."""

    trace: Trace
    snapshot: Snapshot
    output: Any
    """What the call returned, with a `Slot` for each tensor."""
    strikes: int = 0
    """How many traces in a row before this one it does not repeat."""
    is_confirmed: bool = False
    """It repeats the trace before it. The next call compiles it."""
    compiled: Compiled | None = None

    def writes_to_shared_memory(self, arguments: list[torch.Tensor]) -> bool:
        """Whether a written input shares memory with another, which compiled code takes to be apart from it."""
        if not self.trace.written_inputs:
            return False
        storages = [t.untyped_storage() for t in (*arguments, *self.trace.held)]
        written = {storages[i] for i in self.trace.written_inputs}
        return sum(map(written.__contains__, storages)) > len(written)

    @torch.no_grad()
    def compile(self, arguments: list[torch.Tensor]) -> None:
        inputs = [t.detach() for t in (*arguments, *self.trace.held)]  # one tensor may be given twice, in this call
        graph = self.trace.graph
        options = {
            "fallback_random": True,  # so that a seed gives the dropout masks of eager code
            # The backward pass was recorded for the eager layout, and would need each image and weight copied back.
            "layout_optimization": not graph.find_nodes(op="call_function", target=aten.convolution_backward.default),
        }
        compiled = torch_internals.inductor(torch.fx.GraphModule({}, graph), inputs, options)
        self._try_out(compiled, inputs)
        self.compiled = compiled

    def _try_out(self, compiled: Compiled, inputs: list[torch.Tensor]) -> None:
        """Some faults of the compiler show only in a run, which must not stop with half the weights updated."""
        copies = copy.deepcopy({i: inputs[i] for i in self.trace.written_inputs})
        place = device.current()
        with torch.random.fork_rng([place] if place.type == "cuda" else []):
            compiled(*[copies.get(i, t) for i, t in enumerate(inputs)])

    def run(self, arguments: list[torch.Tensor]) -> Any:
        assert self.compiled is not None
        with torch.no_grad():
            results = iter(self.compiled(*arguments, *self.trace.held))
        for action, count in self.trace.actions:
            action(*itertools.islice(results, count))
        return tree.map_leaves(lambda _: wrap(next(results)), self.output, Slot)
