"""Whether a tensor wants a gradient."""

from __future__ import annotations

from typing_extensions import Self

from ms_compat._core import checks
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.errors import api


class GradientMethods(TensorBase):
    __slots__ = ()

    _requires_grad = False

    @api
    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Make a Parameter trainable, or freeze it. Another tensor only keeps the flag: `grad` says what it wants."""
        name = "requires_grad" if isinstance(self, ParameterBase) else "_requires_grad"
        setattr(self, name, checks.flag("requires_grad", requires_grad))
        return self
