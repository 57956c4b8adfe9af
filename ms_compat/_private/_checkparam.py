"""`mindspore._checkparam`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ms_compat._core.errors import summarize

__all__ = ["args_type_check"]


def args_type_check(*type_args: Any, **type_kwargs: Any) -> Callable[..., Any]:
    """A decorator that is given the types of some arguments, as a call is given their values. None always passes."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(function)

        def by_name(args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
            bound = signature.bind_partial(*args, **kwargs).arguments
            return bound.get("kwargs", bound)

        types = by_name(type_args, type_kwargs)

        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            for name, value in by_name(args, kwargs).items():
                if value is not None and not isinstance(value, types.get(name, object)):
                    raise TypeError(
                        f"For {function.__name__!r}, {name!r} must be {types[name]}, but got {summarize(value)}."
                    )
            return function(*args, **kwargs)

        return checked

    return decorate
