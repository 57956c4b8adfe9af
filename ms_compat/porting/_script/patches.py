"""Putting our own code in the framework's way."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any


def around(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """From now on, a call of that method or function is `wrapper(original, ...)`."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    if isinstance(owner, type):
        setattr(owner, name, wrapped)
    else:
        replace(original, wrapped)


def force(owner: Any, method: str, **values: Any) -> None:
    """From now on, that method gets these arguments, if it has them, whatever its caller gives."""
    definitions = [vars(base)[method] for base in owner.__mro__[:-1] if inspect.isfunction(vars(base).get(method))]
    signatures = (inspect.signature(_undecorated(definition)).parameters.values() for definition in definitions)
    named = ([each.name for each in signature if each.kind == each.POSITIONAL_OR_KEYWORD] for signature in signatures)
    names = next((found for found in named if len(found) > 1), [])  # some pass all on to their base
    names = [name for name in names if name != "mode"]  # which MindSpore's recurrent layers add as they do that

    def call(original: Any, *args: Any, **kwargs: Any) -> Any:
        given = [values.get(name, arg) for name, arg in zip(names, args)]  # noqa: B905
        forced = {name: value for name, value in values.items() if name in names[len(args) :]}
        return original(*given, *args[len(given) :], **{**kwargs, **forced})

    if values.keys() & names:
        around(owner, method, call)


def _undecorated(function: Any) -> Any:
    """MindSpore's decorator for deprecated transforms hides their signatures."""
    function = inspect.unwrap(function)
    return inspect.getclosurevars(function).nonlocals["op"] if "op" in function.__code__.co_freevars else function


def replace(old: Any, new: Any) -> None:
    """In each module of the framework that has imported `old`."""
    for module_name, module in list(sys.modules.items()):
        if module_name.partition(".")[0] in ("mindspore", "ms_compat"):
            vars(module).update({name: new for name, value in vars(module).items() if value is old})
