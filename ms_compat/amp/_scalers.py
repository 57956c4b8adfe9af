"""Loss scalers, for training loops that take their own gradients."""

from __future__ import annotations

import abc
from typing import Any

import torch

from ms_compat._core import aliasing, checks, declare, dtypes, overflow, tree
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import api
from ms_compat._ops.elementwise import binary_math
from ms_compat.common import Parameter, Tensor

__all__ = ["DynamicLossScaler", "LossScaler", "StaticLossScaler", "all_finite"]


@declare.no_effect("status", "The tensors themselves are tested")
def all_finite(inputs: Any, status: Any = None) -> Tensor:
    """Whether every element of every tensor in `inputs` is finite."""
    return wrap(overflow.all_finite([x._t for x in tree.leaves(inputs, TensorBase)]))


class LossScaler(abc.ABC):
    """The base of the scalers."""

    @abc.abstractmethod
    def scale(self, inputs: Any) -> Any:
        """Multiply each tensor by the scale."""

    @abc.abstractmethod
    def unscale(self, inputs: Any) -> Any:
        """Divide each tensor by the scale."""

    @abc.abstractmethod
    def adjust(self, grads_finite: Tensor) -> bool:
        """Update the scale after a step. Returns whether this scaler ever does."""


class _Scaler(LossScaler):
    def __init__(self, scale_value: float) -> None:
        self.scale_value = Parameter(Tensor(checks.real("scale_value", scale_value, 1), dtypes.float32), "scale_value")

    def scale(self, inputs: Any) -> Any:
        return _times(inputs, self.scale_value._t.clone())  # `adjust` may come before the backward pass

    def unscale(self, inputs: Any) -> Any:
        return _times(inputs, self.scale_value._t.reciprocal())


def _times(inputs: Any, factor: torch.Tensor) -> Any:
    return tree.map_leaves(lambda x: binary_math.scaled(x, wrap(factor)), inputs, TensorBase)


class StaticLossScaler(_Scaler):
    """A scale that never changes."""

    @api
    def __init__(self, scale_value: float) -> None:
        super().__init__(scale_value)

    @declare.no_effect("grads_finite", "The scale is fixed")
    def adjust(self, grads_finite: Tensor) -> bool:
        return False


class DynamicLossScaler(_Scaler):
    """A scale that shrinks on overflow, down to 1, and grows after `scale_window` good steps."""

    @api
    def __init__(self, scale_value: float, scale_factor: int, scale_window: int) -> None:
        super().__init__(scale_value)
        self.scale_factor = checks.integer("scale_factor", scale_factor, at_least=1)
        self.scale_window = checks.integer("scale_window", scale_window, at_least=1)
        self.counter = Parameter(Tensor(0, dtypes.int32), "counter")

    def adjust(self, grads_finite: Tensor) -> bool:
        finite, scale, good_steps = Tensor(grads_finite)._t.reshape(()), self.scale_value._t, self.counter._t + 1
        grown = scale * self.scale_factor
        kept = torch.where((good_steps == self.scale_window) & grown.isfinite(), grown, scale)
        aliasing.assign(self.scale_value, torch.where(finite, kept, (scale / self.scale_factor).clamp(min=1)))
        aliasing.assign(self.counter, good_steps % self.scale_window * finite)
        return True
