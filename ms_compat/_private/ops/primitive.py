"""`mindspore.ops.primitive`."""

import functools
from typing import Any

__all__ = ["_primexpr"]


def _primexpr(fn: Any = None, get_instance: bool = True, name: str | None = None, reuse_result: bool = True) -> Any:
    """Mark a function that the compiler may fold when its arguments are constants. It stays the same function."""
    if fn is None:
        return functools.partial(_primexpr, get_instance=get_instance)
    return fn if get_instance else lambda: fn
