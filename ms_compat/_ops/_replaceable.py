"""Operators, or parts of them, that an export format has an operator of its own for."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ms_compat._core.state import state

F = TypeVar("F", bound=Callable[..., Any])


def replaceable(body: F) -> F:
    """Call the exporter's stand-in for `body`, if it has one. That may decline, by returning NotImplemented."""

    @functools.wraps(body)
    def call(*args: Any, **kwargs: Any) -> Any:
        stand_in = state.stand_ins and state.stand_ins.get(call)
        if stand_in and (result := stand_in(*args, **kwargs)) is not NotImplemented:
            return result
        return body(*args, **kwargs)

    return cast(F, call)
