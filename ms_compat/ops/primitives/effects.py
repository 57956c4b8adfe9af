"""Primitives that change a variable, order such changes, or cut the tape."""

from typing import Any

from ms_compat._core.base import TensorBase
from ms_compat._ops import effects
from ms_compat._ops.shape import shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Assign", "AssignAdd", "AssignSub", "Depend", "Identity", "MoveTo", "StopGradient"]


class Assign(Primitive):
    """Primitive form of `ops.assign`."""

    __call__ = staticmethod(effects.assign)


class AssignAdd(Primitive):
    """Primitive form of `ops.assign_add`."""

    __call__ = staticmethod(effects.assign_add)


class AssignSub(Primitive):
    """Primitive form of `ops.assign_sub`."""

    __call__ = staticmethod(effects.assign_sub)


class Depend(Primitive):
    """Primitive form of `ops.depend`."""

    __call__ = staticmethod(effects.depend)


class Identity(Primitive):
    """A copy of a tensor, unlike `ops.identity`. Any other value stays as it is."""

    def __call__(self, x: Any) -> Any:
        return shaping.deepcopy(x) if isinstance(x, TensorBase) else x


class MoveTo(Primitive):
    """Primitive form of `Tensor.move_to`."""

    def __call__(self, input: Tensor, to: str = "CPU", blocking: bool = True) -> Tensor:
        return input.move_to(to, blocking)


class StopGradient(Primitive):
    """Primitive form of `ops.stop_gradient`."""

    __call__ = staticmethod(effects.stop_gradient)
