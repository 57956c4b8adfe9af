"""Which Python code a call runs, and what that code does behind the back of torch's dispatcher."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import gc
import os
import sys
import weakref
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple

import torch

from ms_compat._compile import _bytecode, _natives
from ms_compat._core import naming
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import state

OURS = naming.OURS
_PYTHONS_FOLDER = os.path.dirname(dataclasses.__file__) + os.sep
_GRAPHS_HELPERS = f"{OURS}._graph._runtime"
_READS = frozenset(["numpy", "tolist"])


class Place(NamedTuple):
    file: str
    line: int


def is_framework(module: str | None) -> bool:
    """Whether a module is ours, torch's or NumPy's. Their code is trusted to compute from what it is given."""
    return (module or "").partition(".")[0] in (OURS, naming.THEIRS, "torch", "numpy")


def _module(frame: FrameType) -> str:
    return naming.own_name(str(frame.f_globals.get("__name__") or ""))


def is_pythons(namespace: dict[str, Any]) -> bool:
    """Whether a module is in Python's library. Its name would not tell, since users call theirs `profile` or `code`."""
    is_named_so = str(namespace.get("__name__")).partition(".")[0] in sys.stdlib_module_names
    return is_named_so and (namespace.get("__file__") or _PYTHONS_FOLDER).startswith(_PYTHONS_FOLDER)


def _is_users(frame: FrameType) -> bool:
    """Python's own library, and our logger, count as whoever called them."""
    while frame.f_back and (is_pythons(frame.f_globals) or _module(frame) == f"{OURS}.log"):
        frame = frame.f_back
    return not is_framework(_module(frame))


def users_place(frame: FrameType | None = None) -> Place:
    """The innermost line of the user's code that is running."""
    frame = frame or sys._getframe()
    while frame.f_back and (is_framework(_module(frame)) or is_pythons(frame.f_globals) or not _module(frame)):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


@dataclasses.dataclass
class Run:
    """A function that ran."""

    code: CodeType
    globals: dict[str, Any]
    builtins: dict[str, Any]
    lines: set[int] | None = None
    """Those that ran, if that is known."""
    caller: Place | None = None
    """For a function of a library, the user's line that led to it."""

    @functools.cached_property
    def uses(self) -> list[_bytecode.Use]:
        return list(_bytecode.uses(self.code, self.lines))

    def note_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.lines is not None:
            self.lines.add(frame.f_lineno)
        return self.note_line


class Watch:
    """A profile function, and unless a debugger has that hook, a trace function, for the length of a block."""

    def __init__(self, on_read: Callable[[torch.Tensor], None]) -> None:
        self._on_read = on_read
        self._sees_lines = sys.gettrace() is None
        self._collects = gc.isenabled()
        self._recorder: FrameType | None = None
        """The frame that is recording a kernel, which is no part of the call."""
        self.users: dict[tuple[int, int], Run] = {}
        self.frameworks: dict[tuple[int, int], Run] = {}
        self.met: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        """The objects whose methods ran, or that a graph gave the user's code. It may be their only holder."""
        self.inspected: dict[int, Any] = {}
        """The objects whose methods, in a framework, may have read attributes by computed names."""
        self.effect: tuple[str, Place] | None = None
        """The first thing that the call did which compiled code would not."""
        self._jumps: list[tuple[torch.Generator, torch.Tensor, Place]] = []
        """The state of a generator before each `set_state`, and after it."""

    def __enter__(self) -> Watch:
        gc.disable()  # or the finalizers of unrelated objects would seem to be part of the call
        if self._sees_lines:
            sys.settrace(_no_lines)
        sys.setprofile(self._notice)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.setprofile(None)
        if sys.gettrace() is _no_lines:
            sys.settrace(None)
        if self._collects:
            gc.enable()

    def _notice(self, frame: FrameType, event: str, argument: Any) -> None:
        if self._recorder is not None:
            if event == "return" and frame is self._recorder:
                self._recorder = None
        elif state.trace is None or frame.f_code is _EXIT:  # a deferred action is repeated as it is
            pass
        elif event == "call":
            self._enter(frame)
        elif event == "c_call":
            self._call(frame, argument)
        elif event == "return" and _module(frame) == _GRAPHS_HELPERS:
            self._meet(argument)
        elif event == "c_return" and argument.__name__ == "set_state":
            self._note_jump(frame, argument.__self__)

    def _enter(self, frame: FrameType) -> None:
        code = frame.f_code
        key = id(code), id(frame.f_globals)
        if code.co_name == "__torch_dispatch__" and _module(frame).startswith(__package__):
            self._recorder = frame
            return
        is_users = _is_users(frame)
        if (is_users or code.co_name == "construct") and code.co_varnames[:1] == ("self",):
            self._meet(frame.f_locals.get("self"))
        if is_users:
            if key not in self.users:
                place = users_place(frame)
                caller = None if place.file == code.co_filename else place
                lines: set[int] | None = set() if self._sees_lines else None
                self.users[key] = Run(code, frame.f_globals, frame.f_builtins, lines, caller)
            if self._sees_lines:
                frame.f_trace = self.users[key].note_line
        elif key not in self.frameworks and not _module(frame).startswith(__package__):
            self.frameworks[key] = Run(code, frame.f_globals, frame.f_builtins)

    def _meet(self, value: Any) -> None:
        if issubclass(type(value), ParameterBase) or not issubclass(type(value), TensorBase | torch.Tensor):
            with contextlib.suppress(TypeError):  # its type has no weak references
                self.met[id(value)] = value

    def _call(self, frame: FrameType, callee: Any) -> None:
        name, owner = callee.__name__, callee.__self__
        if name in _READS and isinstance(owner, torch.Tensor):
            self._on_read(owner)
        elif name == "set_state" and isinstance(owner, torch.Generator):
            self._note_jump(frame, owner)
        elif _is_users(frame):
            if not _natives.is_pure(callee) and callee is not globals:  # a graph's copy calls that to name its module
                self._note_effect(frame, callee)
        elif _natives.reaches_outside(callee):
            self._note_effect(frame, callee)
        elif name in _natives.REFLECTION and _module(frame).startswith(OURS) and _computes_names(frame.f_code):
            inspected = frame.f_locals.get("self")
            self.inspected[id(inspected)] = inspected

    def _note_effect(self, frame: FrameType, callee: Any) -> None:
        self.effect = self.effect or (f"it calls {_natives.full_name(callee)}", users_place(frame))

    def _note_jump(self, frame: FrameType, generator: Any) -> None:
        if isinstance(generator, torch.Generator):
            self._jumps.append((generator, generator.get_state(), users_place(frame)))

    def rewind(self) -> Place | None:
        """Where a generator was moved, if it was then drawn from or not moved back, as by a recomputed dropout."""
        away: dict[torch.Generator, tuple[torch.Tensor, torch.Tensor, Place]] = {}
        for (generator, before, place), (_, after, _) in zip(self._jumps[::2], self._jumps[1::2], strict=False):
            home, left_at, _ = away.pop(generator, (before, before, place))
            if not torch.equal(before, left_at):
                return place
            if not torch.equal(after, home):
                away[generator] = home, after, place
        return next((place for *_, place in away.values()), None)

    def place_of(self, name: str) -> Place | None:
        """A line of the user's that names a variable or an attribute. One that assigns to it comes first."""
        places = [
            (bool(run.caller), not use.verb.startswith("STORE"), run.caller or Place(run.code.co_filename, use.line))
            for run in self.users.values()
            for use in run.uses
            if use.name == name
        ]
        return min(places)[2] if places else None


@functools.cache
def _computes_names(code: CodeType) -> bool:
    return any(use.name in _natives.REFLECTION for use in _bytecode.uses(code, None))


def _no_lines(frame: FrameType, event: str, argument: Any) -> None:
    """Frames that are given a trace function of their own use it only while there is a global one."""


_EXIT = Watch.__exit__.__code__
