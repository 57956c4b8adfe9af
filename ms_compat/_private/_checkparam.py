"""`mindspore._checkparam`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ms_compat._core.errors import summarize
from ms_compat.common.dtype import issubclass_

__all__ = ["args_type_check", "check_subclass"]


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


def check_subclass(
    arg_name: str, type_: Any, template_types: Any, prim_name: str, addition_error_info: str | None = None
) -> None:
    """`type_` must be one of `template_types`, or in a category among them."""
    kinds = template_types if isinstance(template_types, list | tuple) else [template_types]
    if not any(type_ is kind or issubclass_(type_, kind) for kind in kinds):
        wanted = " or ".join(map(str, kinds))
        raise TypeError(
            f"For {prim_name!r}, {arg_name!r} must be {wanted}, but got {type_}. {addition_error_info or ''}"
        )
