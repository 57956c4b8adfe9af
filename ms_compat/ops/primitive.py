"""The base of the operator classes."""

from __future__ import annotations

from typing import Any


class Primitive:
    """An operator as an object: its settings go to the constructor, and its operands to the call."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or type(self).__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"The primitive {self.name!r} has no implementation in ms_compat.")

    @property
    def attrs(self) -> dict[str, Any]:
        """The settings."""
        return {key: value for key, value in vars(self).items() if key != "name" and not key.startswith("_")}

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.attrs.items())
        return f"Prim[{self.name}]<{settings}>" if settings else f"Prim[{self.name}]"
