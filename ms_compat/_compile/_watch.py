"""Which Python code a call runs, and what that code does behind the back of torch's dispatcher."""

from __future__ import annotations

import dis
import functools
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple

import torch

from ms_compat._core.state import state

_OURS = __name__.partition(".")[0]
_FOREIGN = frozenset([*sys.stdlib_module_names, "torch", "numpy"])
_READS = frozenset(["numpy", "tolist"])
_OUTPUT = frozenset(["print", "write", "open"])


class Place(NamedTuple):
    file: str
    line: int


def is_library(module: str | None) -> bool:
    """Whether a module is ours, torch's, NumPy's or Python's."""
    root = (module or "").partition(".")[0]
    return root == _OURS or root in _FOREIGN


def is_framework(module: str | None) -> bool:
    return (module or "").partition(".")[0] in (_OURS, "torch")


def users_place() -> Place:
    """The innermost line of the user's code that is running."""
    frame = sys._getframe()
    while frame.f_back and is_library(frame.f_globals.get("__name__")):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


class Watch:
    """A profile function, for the length of a block."""

    def __init__(self, on_read: Callable[[torch.Tensor], None]) -> None:
        self._on_read = on_read
        self._seen: set[CodeType] = set()
        self.users_code: dict[CodeType, dict[str, Any]] = {}
        """Each function of the user's that ran, with its globals."""
        self.our_names: set[str] = {"_hooks", "bprop"}
        """The attributes that our own code may have read."""
        self.output: Place | None = None
        """Where the call first printed or opened something."""

    def __enter__(self) -> Watch:
        sys.setprofile(self._notice)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.setprofile(None)

    def _notice(self, frame: FrameType, event: str, callee: Any) -> None:
        if state.trace is None:  # a deferred action, which is repeated as it is
            return
        if event == "call" and frame.f_code not in self._seen:
            self._seen.add(code := frame.f_code)
            module = frame.f_globals.get("__name__") or ""
            if not is_library(module):
                self.users_code[code] = frame.f_globals
            elif module.startswith((_OURS, "torch.nn.modules")) and not module.startswith(__package__):
                self.our_names.update(code.co_names)
        elif event == "c_call":
            if callee.__name__ in _READS and isinstance(callee.__self__, torch.Tensor):
                self._on_read(callee.__self__)
            elif callee.__name__ in _OUTPUT and self.output is None:
                self.output = users_place()

    def users_names(self) -> set[str]:
        """The attributes that the user's code may have read, also through `getattr`."""
        return {name for code in self.users_code for name in (*code.co_names, *code.co_consts) if type(name) is str}

    def place_of(self, name: str) -> Place | None:
        """A line of the user's that names a variable or an attribute. One that assigns to it comes first."""
        uses = [
            (not verb.startswith("STORE"), Place(code.co_filename, line))
            for code in self.users_code
            for verb, operand, line in _uses(code)
            if operand == name
        ]
        return min(uses)[1] if uses else None


def global_names(code: CodeType) -> set[str]:
    return {operand for verb, operand, _ in _uses(code) if verb.endswith("_GLOBAL")}


@functools.cache
def _uses(code: CodeType) -> list[tuple[str, str, int]]:
    starts, line, found = dict(dis.findlinestarts(code)), code.co_firstlineno, []
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset) or line
        if isinstance(instruction.argval, str):
            found.append((instruction.opname, instruction.argval, line))
    return found
