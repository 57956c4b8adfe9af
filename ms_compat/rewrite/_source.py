"""Reading a function's source, and finding out what its names stand for without running it."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import dis
import functools
import inspect
import logging
import os
import time
import types
from pathlib import Path
from typing import Any

from ms_compat.rewrite import _syntax
from ms_compat.rewrite._loading import code_objects

UNKNOWN: Any = object()


class Unreadable(RuntimeError):
    """A function cannot be turned into nodes."""


@dataclasses.dataclass(frozen=True)
class Source:
    """A function's syntax, which all its users share and none may change."""

    definition: ast.FunctionDef
    names: frozenset[str]
    local_names: frozenset[str]
    pinned: frozenset[str]
    """Variables that cannot be renamed, because an inner function or a statement such as `import` has them."""


def is_library(thing: Any) -> bool:
    """Whether a function, a class or an instance comes from this package or from torch."""
    return (getattr(thing, "__module__", None) or "").partition(".")[0] in ("mindspore", "ms_compat", "torch")


def wrappers(function: Any) -> list[Any]:
    """The layers of a decorated function, from the outermost to the function that was written."""
    layers = [function]
    while hasattr(layers[-1], "__wrapped__"):
        layers.append(layers[-1].__wrapped__)
    return layers


def closure(function: types.FunctionType) -> dict[str, types.CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def holds(cell: types.CellType, value: Any) -> bool:
    with contextlib.suppress(ValueError):  # an empty cell
        return cell.cell_contents is value
    return False


def read(function: Any) -> Source:
    layers = wrappers(function)
    if not all(isinstance(layer, types.FunctionType) for layer in layers):
        raise Unreadable("it is not a Python function")
    for wrapper in layers[:-1]:
        if not any(holds(cell, wrapper.__wrapped__) for cell in closure(wrapper).values()):
            raise Unreadable("its decorator cannot be applied to another function")
    return _read(layers[-1].__code__, layers[-1].__code__.co_filename, layers[-1].__qualname__)


@functools.lru_cache(maxsize=256)
def _read(code: types.CodeType, filename: str, qualified_name: str) -> Source:
    if _has_changed(code):
        raise RuntimeError(f"The file {filename!r} has changed since {qualified_name!r} was loaded. Load it again.")
    try:
        text = inspect.getsource(code)
        # `textwrap.dedent` would change multi-line strings.
        definition: Any = ast.parse(f"if 1:\n{text}" if text[0].isspace() else text).body[0]
    except (OSError, SyntaxError) as error:
        raise Unreadable(f"its source cannot be read from {filename!r}. Define it in a file") from error
    definition = definition.body[0] if isinstance(definition, ast.If) else definition
    if not isinstance(definition, ast.FunctionDef) or definition.name != code.co_name:
        raise Unreadable(f"its source is not a 'def' at line {code.co_firstlineno} of {filename!r}")
    if code.co_flags & inspect.CO_GENERATOR:
        raise Unreadable("it is a generator")
    definition.decorator_list = []
    owner = qualified_name.rpartition(".")[0].rpartition(".")[2].lstrip("_")
    names, pinned = set(), set()
    for node in ast.walk(definition):
        _mangle(node, owner)
        if isinstance(node, ast.Name | ast.arg):
            names.add(node.id if isinstance(node, ast.Name) else node.arg)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            if set(code.co_freevars) - {"__class__"}:
                raise Unreadable("it assigns to variables outside itself")
            pinned.update(node.names)
        elif node is not definition:
            pinned.add(_syntax.bound_by(node) or "")
            if isinstance(node, ast.Lambda | ast.FunctionDef | ast.ClassDef | ast.GeneratorExp):
                pinned.update(inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))
    if names & {"locals", "eval", "exec"}:
        pinned |= names
    local_names = frozenset(code.co_varnames + code.co_cellvars)
    return Source(definition, frozenset(names | pinned), local_names, frozenset(pinned))


def _has_changed(code: types.CodeType) -> bool:
    """Whether its file was saved while this program ran, and no longer gives `code`."""
    path, seconds_running = Path(code.co_filename), logging.makeLogRecord({}).relativeCreated / 1000
    if not os.path.isfile(path) or path.stat().st_mtime < time.time() - seconds_running:
        return False
    try:
        return code not in code_objects(compile(path.read_bytes(), path, "exec", dont_inherit=True))
    except SyntaxError:
        return True


def _mangle(node: ast.AST, owner: str) -> None:
    """Spell out a private name such as `self.__x`, which would mean another in a class of another name."""
    field = {ast.Attribute: "attr", ast.Name: "id", ast.arg: "arg"}.get(type(node))
    if field and owner.isidentifier() and (name := getattr(node, field))[:2] == "__" and name[-2:] != "__":
        setattr(node, field, f"_{owner}{name}")


def global_value(function: Any, name: str) -> Any:
    """What `name` stands for in `function`, if it is not a local variable."""
    written = wrappers(function)[-1]
    with contextlib.suppress(KeyError, ValueError):
        cell = closure(written).get(name)
        return written.__globals__[name] if cell is None else cell.cell_contents
    return written.__builtins__.get(name, UNKNOWN)


def attribute(owner: Any, name: str) -> Any:
    """An attribute, unless reading it would run a property."""
    if isinstance(owner, types.ModuleType):
        return getattr(owner, name, UNKNOWN)
    if owner is UNKNOWN or inspect.isdatadescriptor(defined := getattr(type(owner), name, UNKNOWN)):
        return UNKNOWN
    if name in getattr(owner, "__dict__", ()) or not isinstance(defined, functools.cached_property):
        return getattr(owner, name, UNKNOWN)
    return UNKNOWN


@functools.lru_cache(maxsize=256)
def reassigned_attributes(cls: type) -> frozenset[str]:
    """The attributes that a method of `cls` other than `__init__` sets."""
    methods = (
        wrappers(member)[-1]
        for base in cls.__mro__
        if not is_library(base)
        for name, member in vars(base).items()
        if name != "__init__" and isinstance(member, types.FunctionType)
    )
    steps = (step for method in methods if inspect.isfunction(method) for step in dis.get_instructions(method))
    return frozenset(step.argval for step in steps if step.opname == "STORE_ATTR")
