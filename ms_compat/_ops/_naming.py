"""The name that a body has in error messages."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def known_as(name: str) -> Callable[[F], F]:
    """Goes under `op`, on a body whose public spellings have another name than it has."""

    def rename(body: F) -> F:
        body.__name__ = body.__qualname__ = name
        return body

    return rename
