"""The forward passes that a graph merges with their gradients."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable
from types import MethodType
from typing import Any

import torch

from ms_compat._core import aliasing, rng, tree
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import override, state
from ms_compat._graph import Graph, signature
from ms_compat.autodiff._passes._pass import Arguments, Function, Pass, Targets
from ms_compat.autodiff._repeats import torch_buffers_kept
from ms_compat.autodiff._tape import Recording

_Key = tuple[Hashable, int, Hashable]


@dataclasses.dataclass(eq=False)
class _Forward:
    """A call in the first run of a graph, with what it takes to make it again."""

    function: Any
    arguments: Arguments
    containers: list[Any]
    tape: Any
    draws: rng.Positions
    first_write: int
    """Its place in the journal."""
    first_call: int
    """The place of the first call that it made."""
    is_wanted: bool = True


class GraphPasses:
    """MindSpore merges a call with a gradient if the graph has just one of each for that function and signature.

    The first run cannot know that a gradient will follow. So it notes each call, and when one is wanted, makes it
    again on the tape from the state that it had. Later runs tape that call at once.
    """

    def __init__(self, graph: Graph) -> None:
        self._constants, self._plans = graph.constants, graph.plans
        self.is_learning = not graph.constants.runs
        self._taped: list[tuple[Any, Any, Arguments, Pass]] = []
        self._calls: list[_Forward] = []
        self._open: list[_Forward] = []
        self._uses: dict[Hashable, list[_Forward | None]] = {}
        self._merged: dict[Hashable, Callable[[], Any]] = {}
        self._journal: list[tuple[Any, str, Any]] = []
        self._is_updating = False

    def call(self, fn: Any, form: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call `form`, which is how `fn` runs."""
        if state.recomputing:
            return form(*args, **kwargs)
        if self.is_learning and not state.replay:
            return self._noted(fn, form, args, kwargs)
        plans = self._plans.get(_identity(fn)) if self._plans else None
        if plans and (targets := plans.get(_key(fn, args, kwargs))) is not None:
            arguments, made = Arguments(args, kwargs), Pass(form, args, kwargs, targets)
            self._taped.append((fn, state.tape, arguments, made))
            return made.output
        return form(*args, **kwargs)

    def take(
        self, fn: Any, form: Function, args: tuple[Any, ...], kwargs: dict[str, Any], targets: Targets
    ) -> Recording | None:
        for i, (taped, tape, arguments, made) in enumerate(self._taped):
            if taped == fn and tape is state.tape and arguments.match(args, kwargs):
                del self._taped[i]
                return made.narrowed(targets)
        if not self.is_learning or state.replay or state.recomputing:
            return None
        *earlier, _ = self._use(key := _key(fn, args, kwargs), None)
        if len(earlier) != 1 or (forward := earlier[0]) is None or not self._is_of(forward, fn, args, kwargs):
            return None
        self._plans.setdefault(key[0], {})[key] = targets
        self._merged[key] = lambda: form(*args, **kwargs)
        made = self._replay(forward, lambda: Pass(form, args, kwargs, targets))
        for call in self._calls[forward.first_call :]:
            call.is_wanted = False
            if call is forward:
                break
        return made.recording

    @property
    def keeps_journal(self) -> bool:
        """Whether a call may be made again that needs what is overwritten now."""
        return self.is_learning and not self._is_updating and bool(self._open or self._calls)

    def note_write(self, holder: Any, name: str) -> None:
        """Call this before giving an attribute another value."""
        if self.keeps_journal:
            self._journal.append((holder, name, getattr(holder, name)))

    def _use(self, key: _Key, forward: _Forward | None) -> list[_Forward | None]:
        if key in self._merged:  # MindSpore would not have merged these, so the pass that was saved is made up for
            del self._plans[key[0]][key]
            with override(replay=True):
                self._merged.pop(key)()
        uses = self._uses.setdefault(key, [])
        uses.append(forward)
        return uses

    def _noted(self, fn: Any, form: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if getattr(fn, "_is_optimizer", False) or self._is_updating:
            return self._update(fn, form, args, kwargs)
        if not torch.is_grad_enabled() or state.taylor or not self._are_variables(args, kwargs):
            return form(*args, **kwargs)
        containers = [x for x in (*args, *kwargs.values()) if not isinstance(x, TensorBase)]
        forward = _Forward(fn, Arguments(args, kwargs), containers, state.tape, rng.positions(), 0, 0)
        self._use(_key(fn, args, kwargs), forward)
        forward.first_write, forward.first_call = len(self._journal), len(self._calls)
        self._open.append(forward)
        try:
            return form(*args, **kwargs)
        finally:
            self._calls.append(self._open.pop())

    def _update(self, fn: Any, form: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """An optimizer's state is large and no forward pass reads it. So only the weights in use are kept."""
        if self._is_updating:
            return form(*args, **kwargs)
        for forward in self._open:
            forward.is_wanted = False
        cells = [call.function for call in self._calls if call.is_wanted and call.tape is state.tape]
        own = (cell.parameters_and_names(expand=False) for cell in cells if hasattr(cell, "_params"))
        in_use = {id(weight) for named in own for _, weight in named}
        for weight in fn.parameters:
            if id(weight) in in_use:
                self.note_write(weight._p, "data")
                aliasing.relocate(weight)
        self._is_updating = True
        try:
            return form(*args, **kwargs)
        finally:
            self._is_updating = False

    def _are_variables(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        """MindSpore takes two uses of one constant for different arguments."""
        return all(
            isinstance(x, ParameterBase) or (tree.holds(x, TensorBase) and not self._constants.is_constant(x))
            for x in (*args, *kwargs.values())
        )

    def _is_of(self, forward: _Forward, fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        containers = [x for x in (*args, *kwargs.values()) if not isinstance(x, TensorBase)]
        return (
            forward.is_wanted
            and forward not in self._open
            and forward.function == fn
            and forward.tape is state.tape
            and forward.arguments.match(args, kwargs)
            and all(a is b for a, b in zip(forward.containers, containers, strict=True))
        )

    def _replay(self, forward: _Forward, record: Callable[[], Pass]) -> Pass:
        """What it writes is thrown away, since the first call has written it."""
        length = len(self._journal)
        writes_since = self._journal[forward.first_write :]
        present = [(holder, name, getattr(holder, name)) for holder, name, _ in writes_since]
        for holder, name, old in reversed(writes_since):
            setattr(holder, name, old)
        try:
            with override(replay=True), rng.rewound(forward.draws), torch_buffers_kept():
                return record()
        finally:
            for holder, name, value in (*reversed(self._journal[length:]), *present):
                setattr(holder, name, value)
            del self._journal[length:]


def _key(fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Key:
    return _identity(fn), getattr(state.tape, "depth", 0), signature((args, kwargs), [])


def _identity(fn: Any) -> Hashable:
    """It is the same in each run, although a run makes its own closures and bound methods."""
    if isinstance(fn, torch.nn.Module):
        return id(fn)
    owner, function = (fn.__self__, fn.__func__) if isinstance(fn, MethodType) else (None, fn)
    function = getattr(function, "__wrapped__", function)
    return id(owner), id(getattr(function, "__code__", function))
