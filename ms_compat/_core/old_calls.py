"""Calls as MindSpore 1.x spells them: with other defaults, or with another signature altogether."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ms_compat._core import errors, release

F = TypeVar("F", bound=Callable[..., Any])


def either(body: F, old: Callable[..., Any], field: str = "", looks_old: Callable[..., bool] | None = None) -> F:
    """`body`, which passes a call on to `old` if that is in the form of 1.x.

    A keyword that only one of them has tells which form it is, and so may `looks_old(*args)`, for arguments that `body`
    refuses. Otherwise `field` of the release does.

    This takes the place of the decorators of `body`, so that a call of 2.x is no deeper than it was. A call that fails
    is repeated the long way, which must be harmless.
    """
    bare, own_names = errors.undecorated(body), set(inspect.signature(body).parameters)
    new_names = {*own_names, *getattr(body, "keyword_aliases", ())}
    old_names = inspect.signature(old).parameters
    only_old, only_new = old_names.keys() - new_names, new_names - old_names.keys()

    def is_old(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        if not only_new.isdisjoint(kwargs):
            return False
        if not only_old.isdisjoint(kwargs) or (looks_old and looks_old(*args)):
            release.note_removed(f"{body.__name__}({', '.join(old_names)})", "1.10", depth=2)
            return True
        return bool(field and getattr(release.current(), field))

    @functools.wraps(body)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not (field and getattr(release.current(), field)) and (not kwargs or own_names.issuperset(kwargs)):
            try:
                return bare(*args, **kwargs)
            except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
                pass  # not every Exception: `recompute` ends its second pass early by raising one
        return (old if is_old(args, kwargs) else body)(*args, **kwargs)

    return cast(F, call)


def old_defaults(field: str, **defaults: Any) -> Callable[[F], F]:
    """Use these defaults instead of the signature's, if `field` of the release is set."""

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if getattr(release.current(), field):
                given = inspect.signature(body).bind_partial(*args, **kwargs).arguments
                kwargs.update({name: value for name, value in defaults.items() if name not in given})
            return body(*args, **kwargs)

        return cast(F, call)

    return decorate


def keyword_only_if(field: str, name: str) -> Callable[[F], F]:
    """Let positional arguments skip the parameter `name`, which 1.x lacks, if `field` of the release is set."""

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if getattr(release.current(), field):
                parameters = inspect.signature(body).parameters
                if len(args) > (position := list(parameters).index(name)):
                    args = (*args[:position], kwargs.pop(name, parameters[name].default), *args[position:])
            return body(*args, **kwargs)

        return cast(F, call)

    return decorate
