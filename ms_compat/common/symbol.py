"""Lengths that are not known until a network is called."""

from __future__ import annotations

import dataclasses

from ms_compat._core import checks
from ms_compat._core.errors import api


@dataclasses.dataclass(eq=False)
class Symbol:
    """An unknown length, with what MindSpore's compiler may assume of it. Here it counts as None in a shape."""

    max: int = 0
    min: int = 1
    divisor: int = 1
    remainder: int = 0
    unique: bool = False

    @api
    def __post_init__(self) -> None:
        checks.integer("min", self.min, at_least=1)
        if checks.integer("max", self.max) > 0:
            checks.integer("max", self.max, at_least=self.min)
        checks.integer("divisor", self.divisor, at_least=1)
        checks.real("remainder", checks.integer("remainder", self.remainder), 0, self.divisor, "[)")
        checks.flag("unique", self.unique)
