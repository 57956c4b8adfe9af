"""When a call is traced, when it is compiled, and when it runs eagerly."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import sys
import warnings
from collections.abc import Callable, Hashable
from typing import Any

import torch

from ms_compat._compile import _kernels
from ms_compat._compile._program import Program, Slot
from ms_compat._compile._snapshot import PLAIN, Snapshot, Unwatchable
from ms_compat._compile._trace import Trace
from ms_compat._compile._watch import Place, Watch, users_place
from ms_compat._core import device, release, summaries, torch_internals, tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.state import open_tapes, override, settings, state

Function = Callable[[tuple[Any, ...], dict[str, Any]], Any]

MAX_VARIANTS = 16
"""How many programs a function may have, and how many of its traces may go unrepeated."""


def may_compile() -> bool:
    """Whether a graph that starts here is the outermost."""
    if not settings.compile or torch.compiler.is_compiling():
        return False
    return not (state.in_program or state.graph or state.rehearsal)


def call(owner: Any, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], key: Hashable = None) -> Any:
    """`function(args, kwargs)`, compiled if it can be. Its programs live as long as `owner`, under `key`."""
    if (held := vars(owner).get("_compiled")) is None:
        held = vars(owner)["_compiled"] = _Cache()
    return (held.get(key) or held.setdefault(key, _Variants()))(function, args, kwargs)


class _Cache(dict[Hashable, "_Variants"]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Cache, ()  # a copy of a Cell has weights of its own


class _Variants:
    """The programs of one function, by the signature of the call."""

    def __init__(self) -> None:
        self._programs: dict[Hashable, list[Program]] = {}
        self._closed = False
        """No more calls are traced."""
        self._warned = False

    def __call__(self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments: list[TensorBase] = []
        objects: list[Any] = [function]
        signature = _settings(), _skeleton((args, kwargs) if kwargs else args, arguments, objects)
        tensors = [x._t for x in arguments]
        if reason := _obstacle(tensors):
            self._warn(users_place(), reason)
            return _eagerly(function, args, kwargs)
        known = next((p for p in self._programs.get(signature, ()) if p.snapshot.changed() is None), None)
        if known is not None and known.is_confirmed:
            if known.writes_to_shared_memory(tensors):
                self._warn(users_place(), "it writes to memory that two tensors share")
            elif known.compiled is not None or self._compile(signature, known, tensors):
                return known.run(tensors)
            return _eagerly(function, args, kwargs)
        # A profiler holds the hook that tracing needs.
        if self._closed or sys.getprofile() is not None:
            return _eagerly(function, args, kwargs)
        return self._traced(function, (args, kwargs), arguments, objects, signature, known)

    def _compile(self, signature: Hashable, program: Program, arguments: list[torch.Tensor]) -> bool:
        try:
            program.compile(arguments)
        except Exception as error:  # the compiler's have no common base, and nothing has changed yet
            self._programs[signature].remove(program)
            self._close(users_place(), f"torch.compile failed: {_first_paragraph(error)}")
        return program.compiled is not None

    def _traced(
        self,
        function: Function,
        inputs: Any,
        arguments: list[TensorBase],
        objects: list[Any],
        signature: Hashable,
        earlier: Program | None,
    ) -> Any:
        importlib.import_module("torch._inductor.lowering")  # which the recorded kernels would do, under the watch
        # An argument may also be a tensor that the function holds. In a later call it need not be.
        aliases = [x._t.detach() for x in arguments]
        stand_ins = [_stand_in(x, t) for x, t in zip(arguments, aliases, strict=True)]
        trace = Trace(aliases)
        with override(in_program=True, trace=trace), trace, Watch(trace.read) as watch:
            output = function(*_with_tensors(inputs, stand_ins))
        for argument, stand_in, alias in zip(arguments, stand_ins, aliases, strict=True):
            if stand_in._t is not alias:
                argument._t = stand_in._t
                trace.refuse("it assigns to an argument")
        results: list[TensorBase] = []
        _skeleton(output, results, [])
        trace.finish([x._t for x in results])
        template = _with_tensors(output, [Slot() for _ in results])
        program = self._judge(trace, watch, objects, template, earlier)
        if program is not None:
            self._keep(signature, program, earlier)
        return output

    def _judge(
        self, trace: Trace, watch: Watch, objects: list[Any], output: Any, earlier: Program | None
    ) -> Program | None:
        """The program of a traced call, confirmed if it repeats the `earlier` one. A first call may set things up."""
        snapshot = None
        try:
            snapshot = Snapshot([*trace.held, *objects], watch)
        except Unwatchable as error:
            trace.refuse(str(error), watch.place_of(error.name))
        if earlier is not None and (name := earlier.snapshot.changed()):
            trace.refuse(f"it changes {name!r}", watch.place_of(name))
        if earlier is not None and watch.output:
            trace.refuse("it prints, or writes a file", watch.output)
        if trace.obstacle is None and snapshot is not None:
            program = Program(trace, snapshot, output)
            for t in trace.frozen:
                snapshot.guard(functools.partial(torch_internals.fingerprint, t), "a tensor that it reads in Python")
            if earlier is None:
                return program
            if trace.repeats(earlier.trace) and _skeleton(output, [], []) == _skeleton(earlier.output, [], []):
                return dataclasses.replace(program, is_confirmed=True)
            if not earlier.strikes:
                return dataclasses.replace(program, strikes=1)
            trace.refuse("it computes or returns something else in each call")
        assert trace.obstacle is not None
        self._close(*trace.obstacle)
        return None

    def _keep(self, signature: Hashable, program: Program, earlier: Program | None) -> None:
        programs = self._programs.setdefault(signature, [])
        programs[:] = [program, *(p for p in programs if p is not earlier)]
        every = [p for programs in self._programs.values() for p in programs]
        confirmed = sum(p.is_confirmed for p in every)
        if max(confirmed, len(every) - confirmed) > MAX_VARIANTS:
            name = programs[1].snapshot.changed() if len(programs) > 1 else None
            cause = repr(name) if name else "the shapes or the Python values of its arguments"
            self._close(users_place(), f"it has had more than {MAX_VARIANTS} variants, through {cause}")

    def _close(self, place: Place, reason: str) -> None:
        """What is confirmed stays in use."""
        self._closed = True
        for programs in self._programs.values():
            programs[:] = [p for p in programs if p.is_confirmed]
        self._warn(place, reason)

    def _warn(self, place: Place, reason: str) -> None:
        if not self._warned:
            self._warned = True
            message = f"ms_compat cannot compile the call at {place.file}:{place.line}: {reason}. It runs eagerly."
            warnings.warn_explicit(message, UserWarning, *place)


def _obstacle(arguments: list[torch.Tensor]) -> str | None:
    """Why this call is not for compiled code, whose kernels bypass torch's dispatcher."""
    if state.tape is not None or open_tapes or state.taylor or any(t.requires_grad for t in arguments):
        return "it is called inside a gradient transform that is not in a graph itself"
    if torch_internals.is_traced():
        return "it is called inside a transform or a tracer that is not in a graph itself"
    if torch.is_autocast_enabled("cpu") or torch.is_autocast_enabled("cuda"):
        return "it is called under torch.autocast"
    return None if all(map(_kernels.is_plain, arguments)) else _kernels.NOT_PLAIN


def _first_paragraph(error: Exception) -> str:
    return " ".join(str(error).strip().partition("\n\n")[0].split())[:400]


def _eagerly(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    with override(in_program=True):
        return function(args, kwargs)


def _settings() -> Hashable:
    """All that our own code reads, outside the objects of the call, to choose its kernels."""
    flags = settings.graph_mode, torch.is_grad_enabled(), bool(summaries.after_update), state.updating
    return release.current().version, device.current(), state.precision, flags


def _skeleton(value: Any, tensors: list[TensorBase], objects: list[Any]) -> Hashable:
    """What two values share if they differ only in the contents of `tensors`. Other `objects` count by identity."""
    if isinstance(value, TensorBase) and not isinstance(value, ParameterBase):
        tensors.append(value)
        t = value._t
        return t.shape, t.stride(), t.dtype, t.device
    if isinstance(value, tuple | list):
        return type(value), *[_skeleton(item, tensors, objects) for item in value]
    if isinstance(value, dict):
        return type(value), tuple(value), *[_skeleton(item, tensors, objects) for item in value.values()]
    if isinstance(value, (*PLAIN, Slot)):
        return Slot if isinstance(value, Slot) else repr(value)
    objects.append(value)
    return id(value)


def _with_tensors(value: Any, replacements: list[Any]) -> Any:
    """`value`, with a replacement for each tensor that `_skeleton` lists."""
    remaining = iter(replacements)
    return tree.map_leaves(
        lambda x: x if isinstance(x, ParameterBase | tree.Holder) else next(remaining), value, (TensorBase, tree.Holder)
    )


def _stand_in(argument: TensorBase, t: torch.Tensor) -> TensorBase:
    stand_in = wrap(t)
    vars(stand_in).update(vars(argument))
    return stand_in
