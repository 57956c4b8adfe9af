"""How projects that copy MindSpore's own functions make their Primitives."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


def _get_cache_prim(cls: T) -> T:
    """`cls`. A Primitive is cheap to make here, so none is kept."""
    return cls
