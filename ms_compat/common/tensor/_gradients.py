"""Whether a tensor wants a gradient."""

from __future__ import annotations

import weakref
from typing import Any

from typing_extensions import Self

from ms_compat import _split
from ms_compat._core import checks, parallel
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.errors import api
from ms_compat.common.tensor._param_info import FIELDS, InfoOf

library_weights: weakref.WeakValueDictionary[int, TensorBase] = weakref.WeakValueDictionary()
"""The tensors that a library has made its weights by giving them a `param_info`, by their `id`."""


class GradientMethods(TensorBase):
    __slots__ = ()

    _requires_grad = False
    _param_info: Any = None

    grad: Any = None
    """Where a library keeps this tensor's gradient."""

    @property
    def param_info(self) -> Any:
        """With one, a plain Tensor is a weight: a gradient follows it wherever it is used, as it does a Parameter."""
        return InfoOf(self) if isinstance(self, ParameterBase) else self._param_info

    @param_info.setter
    def param_info(self, info: Any) -> None:
        if isinstance(self, ParameterBase):
            for name in FIELDS:
                setattr(self, name, getattr(info, name))
            if parallel.world_size() > 1 and (original := getattr(info, "_cloned_from", None)) is not None:
                _split.follow(self, original)
        else:
            self._param_info, library_weights[id(self)] = info, self

    def _data_ptr(self) -> int:
        return self._t.data_ptr()

    @api
    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Make a Parameter trainable, or freeze it. Another tensor only keeps the flag: `grad` says what it wants."""
        name = "requires_grad" if isinstance(self, ParameterBase) else "_requires_grad"
        setattr(self, name, checks.flag("requires_grad", requires_grad))
        return self
