"""A traced call, and running it compiled."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import torch

from ms_compat._compile._signature import Skeleton, Slot, rebuilt
from ms_compat._compile._sizes import Compilation, Compiled, Form
from ms_compat._compile._snapshot import Snapshot
from ms_compat._compile._trace import Trace
from ms_compat._core import aliasing, device
from ms_compat._core.aten import aten
from ms_compat._core.base import TensorBase, wrap

AS_EAGER = {"fallback_random": True, "emulate_precision_casts": True}
"""A seed gives the dropout masks of eager code, and a half-precision value rounds or overflows as it does there."""


@dataclasses.dataclass
class Program:
    """It stands for other calls of its signature while `snapshot` holds."""

    trace: Trace
    snapshot: Snapshot
    held_arguments: list[int | None]
    """The `id` of each tensor argument that the call could also reach in another way."""
    output: Any
    """What the call returned, with a `Slot` for each tensor."""
    output_key: Hashable
    strikes: int = 0
    """How many traces in a row before this one it does not repeat."""
    is_confirmed: bool = False
    """It repeats the trace before it. The next call compiles it."""
    compiled: Compiled | None = None

    @classmethod
    def of(cls, trace: Trace, snapshot: Snapshot, given: Skeleton, output: Any, returned: Skeleton) -> Program:
        slots = {id(x): Slot(i) for i, x in enumerate(returned.tensors)}
        template = rebuilt(output, lambda leaf: slots.get(id(leaf), leaf), snapshot.reached)
        return cls(trace, snapshot, _held(given.tensors, snapshot), template, returned.key)

    def fits(self, arguments: Sequence[TensorBase]) -> bool:
        if self.is_confirmed and _held(arguments, self.snapshot) != self.held_arguments:
            return False
        return self.snapshot.guards.changed() is None

    def output_with(self, results: Iterable[torch.Tensor]) -> Any:
        tensors = list(map(wrap, results))
        if type(self.output) is Slot:
            return tensors[0]
        return rebuilt(self.output, lambda x: tensors[x.index] if type(x) is Slot else x, self.snapshot.reached)

    def writes_to_shared_memory(self, arguments: list[torch.Tensor]) -> bool:
        """Whether a written input shares memory with another, which compiled code takes to be apart from it."""
        if not self.trace.written_inputs:
            return False
        storages = list(map(torch.Tensor.untyped_storage, (*arguments, *self.trace.held)))
        written = {storages[i] for i in self.trace.written_inputs}
        return sum(map(written.__contains__, storages)) > len(written)

    def writes_through(self, arguments: list[TensorBase]) -> bool:
        """Whether it writes to an argument that is a copy of part of another tensor, which must get the write too."""
        return any(aliasing.is_copied_part(arguments[i]) for i in self.trace.written_inputs if i < len(arguments))

    def adopt(self, compilations: Iterable[Compilation], arguments: list[torch.Tensor]) -> bool:
        """Whether one of `compilations` serves. It may, if what changed in Python did not matter, or was a size."""
        inputs = self._inputs(arguments)
        form = Form(self.trace.graph, inputs)
        for compilation in compilations:
            if (compiled := compilation.for_call(form, inputs)) is not None:
                if form.numbers != compilation.form.numbers:
                    self._try_out(compiled, inputs)
                self._use(compiled)
                return True
        return False

    @torch.no_grad()
    def compile(self, earlier: Iterable[Compilation], arguments: list[torch.Tensor]) -> Compilation:
        """The sizes in which it differs from `earlier` ones are left open."""
        graph, inputs = self.trace.graph, self._inputs(arguments)
        options = {
            **AS_EAGER,
            # The backward pass was recorded for the eager layout, and would need each image and weight copied back.
            "layout_optimization": not graph.find_nodes(op="call_function", target=aten.convolution_backward.default),
        }
        form = Form(graph, inputs)
        if others := [each.form for each in earlier if each.form.key == form.key]:
            with contextlib.suppress(Exception):  # some kernels want fixed sizes
                return self._start_with(Compilation(graph, inputs, form, others, options), inputs)
        return self._start_with(Compilation(graph, inputs, form, [], options), inputs)

    def _inputs(self, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
        return [t.detach() for t in (*arguments, *self.trace.held)]  # one tensor may be given twice, in this call

    def _start_with(self, compilation: Compilation, inputs: list[torch.Tensor]) -> Compilation:
        if (compiled := compilation.for_call(compilation.form, inputs)) is None:
            raise RuntimeError("it assumed other sizes than it was given")
        self._try_out(compiled, inputs)
        self._use(compiled)
        return compilation

    def _use(self, compiled: Compiled) -> None:
        self.compiled = torch.no_grad()(compiled) if any(t.requires_grad for t in self.trace.held) else compiled
        self.trace.drop_graph()

    def _try_out(self, compiled: Compiled, inputs: list[torch.Tensor]) -> None:
        """Some faults of the compiler show only in a run, which must not stop with half the weights updated."""
        copies = copy.deepcopy({i: inputs[i] for i in self.trace.written_inputs})
        if (turn := self.trace.first_turn) is not None:
            copies[turn] = ~inputs[turn]
        place = device.current()
        with torch.random.fork_rng([place] if place.type == "cuda" else []):
            compiled(*[copies.get(i, t) for i, t in enumerate(inputs)])

    def run(self, arguments: list[torch.Tensor]) -> Any:
        assert self.compiled is not None
        results = iter(self.compiled(*arguments, *self.trace.held))
        for action, count in self.trace.actions:
            action(*itertools.islice(results, count))
        return self.output_with(results)


def _held(arguments: Sequence[TensorBase], snapshot: Snapshot) -> list[int | None]:
    return [key if key in snapshot.reached else None for key in map(id, arguments)]
