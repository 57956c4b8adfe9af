"""Which functions a graph compiles, and their rewritten forms."""

from __future__ import annotations

import dataclasses
import dis
import functools
import importlib
import site
import sys
import weakref
from collections.abc import Callable
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from ms_compat._core import aliasing, naming, tree
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import state
from ms_compat._graph import _scopes, _source, _transform

_FRAMEWORK = frozenset([__name__.partition(".")[0], "torch", "numpy"])
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), str(Path(dis.__file__).parent))
_EMPTY = CellType()


@dataclasses.dataclass(frozen=True)
class _Form:
    """How a graph runs a code object."""

    package: str | None = None
    """The installed package that it belongs to, if it has been left as it is for that reason."""
    is_users: bool = False
    code: CodeType | None = None
    """The rewritten code. A function that a rewritten one defines has that already."""
    has_source: bool = True
    shares_variables: bool = False


_AS_IT_IS = _Form()
_forms: dict[int, _Form] = {}
"""By the `id` of the code. Code objects of two files may be equal."""
_networks: set[str] = set()
"""The packages that have given a graph a `construct` or a `jit` function. Their other functions are compiled too."""


def compiled_form(function: Callable[..., Any]) -> Callable[..., Any]:
    """For one call in a graph: a `construct` or a `jit` function, in whichever package."""
    plain = function.__func__ if type(function) is MethodType else function
    if type(plain) is not FunctionType or _forms.get(id(plain.__code__)) is _AS_IT_IS:
        return function
    if (package := _form(plain).package) is not None:
        _networks.add(package)
    return rewritten(function)


def is_users(function: Any) -> bool:
    return type(function) is FunctionType and _form(function).is_users


def rewritten(function: Any) -> Any:
    """For one call in a graph: a function or a method, if it is the user's. It gets its own copy of its closure."""
    plain = function.__func__ if type(function) is MethodType else function
    if type(plain) is not FunctionType or not (form := _form(plain)).is_users:
        return function
    if not form.has_source:
        new = _on_stand_ins(plain)
    elif form.code is None:
        new = plain if form.shares_variables else capture(plain)
    else:
        cells = dict(zip(plain.__code__.co_freevars, plain.__closure__, strict=True)) if plain.__closure__ else {}
        if cells and not form.shares_variables and (run := state.graph) is not None:
            for name, cell in cells.items():
                if cell != _EMPTY:
                    cells[name] = CellType(run.constants.variable(plain, name, cell.cell_contents))
        cells[_transform.RUNTIME] = _runtime()
        new = _remade(plain, form.code, [cells.get(name, _EMPTY) for name in form.code.co_freevars])
    return new if plain is function else MethodType(new, function.__self__)


@functools.cache
def _runtime() -> CellType:
    return CellType(importlib.import_module(f"{__package__}._runtime"))  # which calls this module


def capture(function: FunctionType) -> FunctionType:
    """`function`, with the values that its free variables have now. Those that have none yet stay shared."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closure = [
        cell if cell == _EMPTY or name == function.__name__ else CellType(cell.cell_contents) for name, cell in cells
    ]
    return _remade(function, function.__code__, closure)


def _remade(function: FunctionType, code: CodeType, closure: list[CellType]) -> FunctionType:
    new = FunctionType(code, function.__globals__, function.__name__, function.__defaults__, tuple(closure))
    new.__kwdefaults__, new.__qualname__ = function.__kwdefaults__, function.__qualname__
    return new


def _form(function: FunctionType) -> _Form:
    code = function.__code__
    form = _forms.get(id(code))
    if form is None or form.package in _networks:
        form = _remember(code, _new_form(code, function.__globals__))
    return form


def _remember(code: CodeType, form: _Form) -> _Form:
    if id(code) not in _forms:
        weakref.finalize(code, _forms.pop, id(code), None).atexit = False
    _forms[id(code)] = form
    return form


def _new_form(code: CodeType, namespace: dict[str, Any]) -> _Form:
    package = naming.own_name(str(namespace.get("__name__"))).partition(".")[0]
    if package in _FRAMEWORK or code.co_filename.startswith("<frozen"):
        return _AS_IT_IS
    if package not in _networks and any(Path(code.co_filename).is_relative_to(folder) for folder in _INSTALLED):
        return _Form(None if package in sys.stdlib_module_names else package)
    if (definition := _source.find(code, namespace)) is None:
        if _changes_values(code):
            importlib.import_module("ms_compat.log").warning(
                f"The source of {code.co_name!r} ({code.co_filename}:{code.co_firstlineno}) is missing or has been "
                "edited. In a graph it changes tensors and lists in place, as Python does."
            )
        return _Form(is_users=True, has_source=False)
    shares = _transform.shares_variables(definition)
    free_names = (*code.co_freevars, _transform.RUNTIME)
    new = _source.compile_alone(_transform.transform(definition, code.co_freevars), code, free_names)
    if sys.version_info >= (3, 11):
        new = new.replace(co_qualname=code.co_qualname)
    pending = [new]
    for inner in pending:
        if _transform.RUNTIME in inner.co_freevars:
            _remember(inner, _Form(is_users=True, shares_variables=shares))
        pending += _source.nested(inner)
    return _Form(is_users=True, code=new, shares_variables=shares)


def _changes_values(code: CodeType) -> bool:
    writes_items = any(
        instruction.opname in ("STORE_SUBSCR", "STORE_SLICE") for instruction in dis.get_instructions(code)
    )
    return writes_items or not _scopes.MUTATORS.isdisjoint(code.co_names)


def _on_stand_ins(function: FunctionType) -> Callable[..., Any]:
    """Without its source, a function can still take its tensors by value."""

    def stand_in(argument: TensorBase) -> TensorBase:
        return argument if isinstance(argument, ParameterBase) else aliasing.stand_in(argument)

    def call(*args: Any, **kwargs: Any) -> Any:
        args, kwargs = tree.map_leaves(stand_in, (args, kwargs), TensorBase)
        return function(*args, **kwargs)

    return call
