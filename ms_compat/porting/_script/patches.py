"""Putting our own code in the framework's way."""

from __future__ import annotations

import functools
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


def replace(old: Any, new: Any) -> None:
    """In each module of the framework that has imported `old`."""
    for module_name, module in list(sys.modules.items()):
        if module_name.partition(".")[0] in ("mindspore", "ms_compat"):
            vars(module).update({name: new for name, value in vars(module).items() if value is old})
