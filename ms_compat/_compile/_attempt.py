"""One call that runs eagerly while it is recorded, and whether its record can stand for other calls."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._compile import _collectives
from ms_compat._compile._program import Program
from ms_compat._compile._signature import Skeleton
from ms_compat._compile._snapshot import Snapshot, TooLarge
from ms_compat._compile._trace import Trace
from ms_compat._compile._watch import Watch
from ms_compat._core import torch_internals
from ms_compat._core.base import TensorBase
from ms_compat._core.state import override

Function = Callable[[tuple[Any, ...], dict[str, Any]], Any]


class Attempt:
    """Runs the call. `earlier` is the program of the last such call, if that fits this one."""

    def __init__(
        self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], earlier: Program | None
    ) -> None:
        importlib.import_module("torch._inductor.lowering")  # which the recorded kernels would do, under the watch
        self._function, self._earlier = function, earlier
        self._given = given = Skeleton((args, kwargs))
        self._random_states = earlier.snapshot.random_states() if earlier else set()
        # A forward pass that was kept for a gradient, which is an obstacle, knows its tensors by identity.
        self._may_confirm = earlier is not None and earlier.snapshot.obstacle is None
        with _with_aliases(given.tensors if self._may_confirm else []):
            tensors = [x._t for x in given.tensors]
            self.trace = trace = Trace(tensors)
            with (
                torch.autograd.set_multithreading_enabled(False),  # on a GPU, a `bprop` would run out of sight
                override(in_program=True, trace=trace),
                trace,
                Watch(trace.read) as self._watch,
            ):
                self.output = function(args, kwargs)
            left = Skeleton((args, kwargs))
            if left.key != given.key or any(x._t is not t for x, t in zip(left.tensors, tensors, strict=True)):
                trace.refuse("it changes an argument")
            self._returned = Skeleton(self.output)
            trace.finish([x._t for x in self._returned.tensors])

    def program(self) -> Program | None:
        """It is confirmed if it repeats the earlier one. If there is none, the trace has the obstacle."""
        trace, earlier = self.trace, self._earlier
        roots = [self._function, *trace.held, *self._given.objects, *self._returned.objects]
        roots += self._watch.met.values()
        try:
            snapshot = Snapshot(roots, self._watch)
        except TooLarge as error:
            self._refuse(error.name, str(error))
            return None
        except Exception as error:  # of a proxy or the like. The call itself has run, and must return
            trace.refuse(f"it can reach an object that raises {error!r} when it is inspected")
            return None
        if earlier is not None:  # a first call may set things up
            self._check_python(earlier.snapshot, snapshot)
        if trace.obstacle is not None:
            return None
        for t in trace.frozen:
            snapshot.guards.equal("a tensor that it reads in Python", torch_internals.fingerprint, t)
        if trace.first_turn is not None:
            snapshot.guards.equal("the group of processes", _collectives.place_in_the_world, dist.group)
        program = Program.of(trace, snapshot, self._given, self.output, self._returned)
        if earlier is None or not self._may_confirm or not earlier.snapshot.covers(snapshot):
            return program
        if trace.repeats(earlier.trace) and program.output_key == earlier.output_key:
            if Skeleton(program.output_with(x._t for x in self._returned.tensors)).key == program.output_key:
                return dataclasses.replace(program, is_confirmed=True)
            trace.refuse("it returns a subclass of Tensor, or a tensor with attributes or in one")
        elif not earlier.strikes:
            return dataclasses.replace(program, strikes=1)
        trace.refuse("it computes or returns something else in each call")
        return None

    def _check_python(self, before: Snapshot, after: Snapshot) -> None:
        """Refuse a call whose Python does more than choose kernels, or chooses them by what cannot be guarded."""
        if self._watch.effect:
            self.trace.refuse(*self._watch.effect)
        if name := before.guards.changed():
            self._refuse(name, f"it changes {name!r}")
        for name, _ in sorted(before.random_states() - self._random_states):
            self._refuse(name, "it draws random numbers from Python or NumPy")
        if place := self._watch.rewind():
            self.trace.refuse("it rewinds a random generator", place)
        if after.obstacle:
            self._refuse(*after.obstacle)

    def _refuse(self, name: str, reason: str) -> None:
        self.trace.refuse(reason, self._watch.place_of(name))


@contextlib.contextmanager
def _with_aliases(arguments: list[TensorBase]) -> Iterator[None]:
    """Give each argument a torch tensor of its own. Another Tensor may share one in this call only."""
    originals = [x._t for x in arguments]
    aliases = [t.detach() for t in originals]
    for x, alias in zip(arguments, aliases, strict=True):
        x._t = alias
    try:
        yield
    finally:
        for x, alias, original in zip(arguments, aliases, originals, strict=True):
            if x._t is alias:
                x._t = original
