"""Names that can be imported and declared, as on MindSpore's CPU build, and that refuse by name when they are run."""

from collections.abc import Callable
from typing import Any, NoReturn

ASCEND = "it exists only for Ascend"
CLUSTER = "it needs MindSpore's cluster runtime"
COMPILER = "it is a part of MindSpore's compiler"


def refuse(name: str, why: str) -> NoReturn:
    raise NotImplementedError(f"ms_compat cannot run {name!r}: {why}.")


def function(name: str, why: str) -> Callable[..., NoReturn]:
    """A function that is left out. A class says so in its attribute `_left_out`, and calls `refuse` when it is run."""

    def call(*args: Any, **kwargs: Any) -> NoReturn:
        refuse(name, why)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"Left out: {why}."
    call._left_out = why  # type: ignore[attr-defined]
    return call


def reason(value: object) -> str | None:
    """Why `value` is left out, if it is. `check` and the coverage page count such a name as lacking."""
    why = getattr(value, "__dict__", {}).get("_left_out")
    return why if isinstance(why, str) else None  # a package may hold a module of that name
