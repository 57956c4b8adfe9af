"""Primitives that make tensors."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import creation
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Eye", "Fill", "OneHot", "Ones", "OnesLike", "Zeros", "ZerosLike"]


class Zeros(Primitive):
    """Primitive form of `ops.zeros`."""

    __call__ = staticmethod(creation.zeros)


class Ones(Primitive):
    """Primitive form of `ops.ones`."""

    __call__ = staticmethod(creation.ones)


class Fill(Primitive):
    """Primitive form of `ops.fill`."""

    __call__ = staticmethod(creation.fill)


class ZerosLike(Primitive):
    """Primitive form of `ops.zeros_like`."""

    __call__ = staticmethod(creation.zeros_like)


class OnesLike(Primitive):
    """Primitive form of `ops.ones_like`."""

    __call__ = staticmethod(creation.ones_like)


class Eye(Primitive):
    """Primitive form of `ops.eye`."""

    __call__ = staticmethod(creation.eye)


class OneHot(Primitive):
    """Primitive form of `ops.one_hot`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis, at_least=-1)

    def __call__(self, indices: Tensor, depth: int, on_value: Tensor, off_value: Tensor) -> Tensor:
        return creation.one_hot(indices, depth, on_value, off_value, self.axis)
