"""Why an export failed, in the user's terms: their line, and the MindSpore operator that it called."""

from __future__ import annotations

import contextlib
import inspect
import io
import linecache
import logging
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from types import FrameType

import torch

from ms_compat._core import naming
from ms_compat.nn.cell import Cell

Stack = Iterable[tuple[FrameType, int]]
"""Frames and their lines, outermost first."""

_LIBRARIES = {"mindspore", "ms_compat", "numpy", "onnx", "onnx_ir", "onnxruntime", "onnxscript", "sympy", "torch"}
_OPERATORS = tuple(f"ms_compat.{name}." for name in ("_ops", "ops", "nn", "mint", "numpy", "scipy", "common.tensor"))
_CALLS = "__init__", "__call__", "construct"
_MAX_REASON = 300


class ExportError(RuntimeError):
    """The network cannot be put into such a file."""


class Refusal(Exception):
    """A reason in our own words, and the origin of the node that it is about."""

    def __init__(self, reason: str, origin: str = "") -> None:
        super().__init__(reason)
        self.origin = origin


def origin(stack: Stack) -> str:
    """Such as "'TopK' at net.py:12 (`best = self.top(x, 5)`)". It has either part alone, or is empty."""
    operator = place = ""
    for frame, line in stack:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "torch")  # its generated code has none
        if (package := module.partition(".")[0]) not in _LIBRARIES and package not in sys.stdlib_module_names:
            text = linecache.getline(file, line).strip()[:100]
            operator, place = "", f"{file}:{line}" + (f" (`{text}`)" if text else "")
        elif (name := _operator_name(frame, module)) and (not operator or frame.f_code.co_name == "construct"):
            operator = repr(name)  # the innermost layer, or else the call that the user wrote
    return " at ".join(filter(None, [operator, place]))


def _operator_name(frame: FrameType, module: str) -> str | None:
    code = frame.f_code
    if "body" in code.co_freevars and code.co_name == "call":  # one of the decorators of an operator
        name = frame.f_locals["body"].__name__
        return None if name in _CALLS else name
    if (
        not f"{module}.".startswith(_OPERATORS)
        or module == naming.own_name(Cell.__module__)
        or code.co_flags & inspect.CO_NESTED
    ):
        return None
    if "self" not in code.co_varnames[:1]:
        return None if code.co_name.startswith("_") else code.co_name
    owner = type(frame.f_locals.get("self")).__name__
    return owner if code.co_name in _CALLS else f"{owner}.{code.co_name}"


@contextlib.contextmanager
def explained(problem: str) -> Iterator[None]:
    """torch's exporters print graphs, warn about their own internals, and raise pages of text. Keep the cause."""
    disabled = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    except OSError:
        raise
    except Exception as error:
        causes: list[BaseException] = [error]
        while causes[-1].__cause__ is not None and not isinstance(causes[-1], Refusal):
            causes.append(causes[-1].__cause__)
        where = next(filter(None, map(_origin_of, reversed(causes))), "")
        raise ExportError(f"{problem}: {where}{': ' * bool(where)}{_reason(causes[-1])}") from error
    finally:
        logging.disable(disabled)


def _origin_of(error: BaseException) -> str:
    """While torch works on a graph, the user's code is no longer on the stack, but the node at hand is."""
    if isinstance(error, Refusal) and error.origin:
        return error.origin
    stack = list(traceback.walk_tb(error.__traceback__))
    nodes = [value for frame, _ in stack for value in frame.f_locals.values() if type(value) is torch.fx.Node]
    return origin(stack) or next(filter(None, (node.stack_trace for node in reversed(nodes))), "")


def _reason(error: BaseException) -> str:
    from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode  # which imports SymPy

    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, GuardOnDataDependentSymNode):
        return "Python needs a value or a length that depends on the inputs' values, and a file holds no Python"
    if type(error).__name__ == "DispatchError":
        return "ONNX has no operator for it, or none for these types. A .pt2 file may hold it"
    text = " ".join(str(error).strip().split("\n\n")[0].split())
    return f"{type(error).__name__}: {text[:_MAX_REASON]}"
