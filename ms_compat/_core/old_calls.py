"""Calls as other releases spell them. The form of a call is settled from its arguments, before anything runs."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ms_compat._core.release import Change

F = TypeVar("F", bound=Callable[..., Any])


def renamed(**aliases: str) -> Callable[[F], F]:
    """Also accept the keyword names that other releases use: `@renamed(x="input")`."""

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not kwargs:
                return body(*args)
            ours = {aliases.get(name, name): value for name, value in kwargs.items()}
            if len(ours) < len(kwargs):
                raise TypeError(f"For '{body.__qualname__}', {list(kwargs)} give one argument twice.")
            return body(*args, **ours)

        call.keyword_aliases = {**getattr(body, "keyword_aliases", {}), **aliases}  # type: ignore[attr-defined]
        return cast(F, call)

    return decorate


def also_by_position(names: str) -> Callable[[F], F]:
    """Take further positional arguments as the keywords `names`, which another release lists in this order."""

    def decorate(body: F) -> F:
        count = sum(p.kind is p.POSITIONAL_OR_KEYWORD for p in inspect.signature(body).parameters.values())
        later = names.split()

        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not count < len(args) <= count + len(later):
                return body(*args, **kwargs)
            return body(*args[:count], **dict(zip(later, args[count:], strict=False)), **kwargs)

        call.later_positions = later  # type: ignore[attr-defined]
        return cast(F, call)

    return decorate


def in_forms(*forms: Callable[..., Any]) -> Callable[[F], F]:
    """Declare the forms of a function that tells them apart itself. `help` shows the first, and the stubs have all."""

    def decorate(body: F) -> F:
        vars(body).update(forms=forms, __signature__=inspect.signature(forms[0]))
        return body

    return decorate


def old_form(
    change: Change | None,
    old: Callable[..., Any] | None = None,
    *,
    looks_old: Callable[..., bool] | None = None,
    without: str = "",
    **defaults: Any,
) -> Callable[[F], F]:
    """Pass a call that is in an older form on to `old`.

    By default that is the body itself, with these `defaults`, and with `without` taken by keyword only.

    A keyword that only one form has tells which is meant, and so may `looks_old(*args)`, for arguments that the body
    would refuse. Otherwise the call is old while `change` holds.
    """

    def decorate(body: F) -> F:
        older = old or _edited(body, without, defaults)
        new_names = {*inspect.signature(body).parameters, *getattr(body, "keyword_aliases", ())}
        old_names = inspect.signature(older).parameters
        only_old, only_new = old_names.keys() - new_names, new_names - old_names.keys()

        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if kwargs and not only_new.isdisjoint(kwargs):
                return body(*args, **kwargs)
            if (kwargs and not only_old.isdisjoint(kwargs)) or (looks_old and looks_old(*args)):
                return older(*args, **kwargs)
            if defaults and defaults.keys() <= {*list(old_names)[: len(args)], *kwargs}:
                return body(*args, **kwargs)
            return (older if change else body)(*args, **kwargs)

        call.older = older  # type: ignore[attr-defined]
        return cast(F, call)

    return decorate


def _edited(body: Callable[..., Any], without: str, defaults: dict[str, Any]) -> Callable[..., Any]:
    parameters = [
        p.replace(default=defaults.get(name, p.default), kind=p.KEYWORD_ONLY if name == without else p.kind)
        for name, p in inspect.signature(body).parameters.items()
    ]
    signature = inspect.Signature(sorted(parameters, key=lambda p: p.kind))

    @functools.wraps(body)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        (_, first), *others = bound.arguments.items()
        return body(first, **dict(others))

    call.__signature__ = signature  # type: ignore[attr-defined]
    return call
