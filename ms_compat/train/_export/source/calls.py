"""What is recorded of a network: each call of a Cell, and the calls of torch and of other Cells that it makes."""

from __future__ import annotations

import dataclasses
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat.train._export.errors import Refusal


@dataclasses.dataclass(eq=False)
class Value:
    """A tensor in one call of a Cell."""

    shape: tuple[int, ...] = ()
    dtype: torch.dtype | None = None
    is_constant: bool = False
    """Whether it depends on no input, no Parameter and no random draw."""
    name: str | None = None
    """That of the user's variable."""


@dataclasses.dataclass(frozen=True)
class Member:
    """A Cell or a tensor below the Cell that is running."""

    path: tuple[tuple[torch.nn.Module, str], ...]
    """Each owner on the way, and its name for the next."""
    held: Any = dataclasses.field(compare=False)


@dataclasses.dataclass
class Node:
    """A call of a Member, a function such as "F.gelu", a method such as ".reshape", or an attribute such as ":T"."""

    target: str | Member
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any
    place: str = ""
    """The user's file and line."""
    has_effect: bool = False

    @property
    def operands(self) -> list[Value]:
        return tree.leaves((self.args, self.kwargs), Value)


@dataclasses.dataclass
class Call:
    """One call of a Cell."""

    cell: torch.nn.Module
    training: bool
    """The mode of the whole network."""
    arguments: dict[str, Any] = dataclasses.field(default_factory=dict)
    declared: list[str] = dataclasses.field(default_factory=list)
    """The parameters of `construct`, given or not."""
    nodes: list[Node] = dataclasses.field(default_factory=list)
    result: Any = None
    numbers: dict[str, int] = dataclasses.field(default_factory=dict)
    """The user's variables that held an int at the end."""


class Entangled(Refusal):
    """These Cells can have no `forward` of their own. Their callers may still do their work."""

    def __init__(self, cells: list[torch.nn.Module], reason: str, origin: str = "") -> None:
        super().__init__(reason, origin)
        self.cells = cells
