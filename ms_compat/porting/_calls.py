"""What `check` finds in calls: methods that we lack, and arguments and settings that we refuse."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch

import ms_compat
from ms_compat._core import left_out
from ms_compat.porting import _refusals
from ms_compat.porting._advice import is_foreign
from ms_compat.porting._real_names import members_of
from ms_compat.porting._source import ROOTS, root_of
from ms_compat.porting._uses import Module, Scope

_RECORDED = ("mindspore.Tensor", "mindspore.Parameter", "mindspore.nn.Cell", "mindspore.Model")
"""The classes whose members in real MindSpore are known."""


class Lack(NamedTuple):
    call: ast.Call
    name: str
    error: type[Exception]
    refused: str = ""
    left_out: str = ""


def lacks_in_calls(module: Module) -> Iterator[Lack]:
    supplied = _supplied(module)
    for call, scope in module.nodes:
        if not isinstance(call, ast.Call):
            continue
        if meanings := scope.meanings(call.func):
            if len(meanings) == 1 and isinstance(name := meanings[0], str):
                yield from _refused(call, name, _object(name))
        elif isinstance(call.func, ast.Attribute) and call.func.attr not in supplied:
            yield from _of_method(call, call.func.value, call.func.attr, scope)


def _of_method(call: ast.Call, owner: ast.expr, method: str, scope: Scope) -> Iterator[Lack]:
    """Where the owner's class is not plain to see, a method counts by its name, if that is MindSpore's alone."""
    if (kind := _class_of(owner, scope)) is not None:
        name, member = f"{kind}.{method}", getattr(_object(kind), method, None)
        if why := left_out.reason(member):
            yield Lack(call, name, NotImplementedError, left_out=why)
        elif inspect.isfunction(inspect.getattr_static(_object(kind), method, None)):
            yield from _refused(call, name, member, _refusals.UNKNOWN)
        elif not _may_have(_object(kind), method) or (member is None and method in _lacking_methods()):
            yield Lack(call, name, AttributeError)
    elif method in _lacking_methods() and _is_distinctive(method) and not is_foreign(owner, scope):
        yield Lack(call, _lacking_methods()[method], AttributeError)


def _is_distinctive(method: str) -> bool:
    """A single word, or a method of torch's, may well be another library's."""
    return "_" in method and not hasattr(torch.Tensor, method)


def _refused(call: ast.Call, name: str, api: object, *owner: object) -> Iterator[Lack]:
    plain = next((index for index, node in enumerate(call.args) if isinstance(node, ast.Starred)), len(call.args))
    args = [*owner, *map(_refusals.literal, call.args[:plain])]
    kwargs = {keyword.arg: _refusals.literal(keyword.value) for keyword in call.keywords if keyword.arg}
    is_whole = plain == len(call.args) and len(kwargs) == len(call.keywords)
    for error in _refusals.refused(api, args, kwargs, is_whole):
        yield Lack(call, name, type(error), str(error))


def _class_of(node: ast.expr, scope: Scope) -> str | None:
    """For a call of one of our classes or of a function that gives a Tensor, and a variable that holds nothing else."""
    values = scope.values_of(node.id) if isinstance(node, ast.Name) else [(node, scope)]
    kinds = {_made_by(value, home) for value, home in values}
    return kinds.pop() if len(kinds) == 1 else None


def _made_by(node: ast.expr, scope: Scope) -> str | None:
    match scope.meanings(node.func) if isinstance(node, ast.Call) else []:
        case [str(name)] if isinstance(maker := _object(name), type):
            return name if "__new__" not in vars(maker) or issubclass(maker, ms_compat.Tensor) else None
        case [str(name)] if getattr(_object(name), "__annotations__", {}).get("return") in ("Tensor", ms_compat.Tensor):
            return f"{root_of(name)}.Tensor"
    return None


@functools.cache
def _object(name: str) -> Any:
    """None for a name that is not ours, or that we lack."""
    root, *parts = name.split(".")
    found: Any = ms_compat if root in ROOTS else None
    for part in parts:
        found = getattr(found, part, None)
    return found


def _may_have(kind: type, name: str) -> bool:
    """Also if its instances may: by `__getattr__`, as a dataclass's field, or since one of its methods names it."""
    members = (member for base in kind.__mro__ for member in vars(base).values())
    functions = (inspect.unwrap(member) for member in members if inspect.isfunction(member))
    is_named = any(name in function.__code__.co_names for function in functions if inspect.isfunction(function))
    return is_named or hasattr(kind, name) or hasattr(kind, "__getattr__")


@functools.cache
def _lacking_methods() -> dict[str, str]:
    """The whole name of each public one that none of the recorded classes has here."""
    ours = {name for kind in (*map(_object, _RECORDED), str, list, dict, set) for name in dir(kind)}
    theirs = ((name, kind) for kind in reversed(_RECORDED) for name in members_of(kind))
    return {name: f"{kind}.{name}" for name, kind in theirs if name not in ours and not name.startswith("_")}


def _supplied(module: Module) -> set[str]:
    """The attributes that the file itself defines or assigns."""
    stored = (node for node, _ in module.nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    defined = (node for kind in module.classes for node in kind.body if isinstance(node, ast.FunctionDef))
    return {node.attr for node in stored} | {node.name for node in defined}
