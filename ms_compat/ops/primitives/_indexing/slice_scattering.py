"""Primitives that combine updates into whole slices of a tensor."""

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._ops.indexing import slice_scattering
from ms_compat.ops.primitive import Primitive

__all__ = [
    "ScatterAdd",
    "ScatterDiv",
    "ScatterMax",
    "ScatterMin",
    "ScatterMul",
    "ScatterNd",
    "ScatterNdAdd",
    "ScatterNdDiv",
    "ScatterNdMax",
    "ScatterNdMin",
    "ScatterNdMul",
    "ScatterNdSub",
    "ScatterNdUpdate",
    "ScatterNonAliasingAdd",
    "ScatterSub",
    "ScatterUpdate",
    "TensorScatterAdd",
    "TensorScatterDiv",
    "TensorScatterMax",
    "TensorScatterMin",
    "TensorScatterMul",
    "TensorScatterSub",
    "TensorScatterUpdate",
]


class _Locking(Primitive):
    @api
    def __init__(self, use_locking: bool = False) -> None:
        super().__init__()
        self.use_locking = checks.flag("use_locking", use_locking)


class _LockingByDefault(_Locking):
    def __init__(self, use_locking: bool = True) -> None:
        super().__init__(use_locking)


class ScatterUpdate(_LockingByDefault):
    """Primitive form of `ops.scatter_update`."""

    __call__ = staticmethod(slice_scattering.scatter_update)


@declare.departure(
    "The result of `ScatterAdd` and its kin is a copy of the variable. In MindSpore it shares the variable's memory"
)
class ScatterAdd(_Locking):
    """Primitive form of `ops.scatter_add`."""

    __call__ = staticmethod(slice_scattering.scatter_add)


class ScatterSub(_Locking):
    """Subtract from the rows of a variable, and return its new value."""

    __call__ = staticmethod(slice_scattering.scatter_sub)


class ScatterMul(_Locking):
    """Primitive form of `ops.scatter_mul`."""

    __call__ = staticmethod(slice_scattering.scatter_mul)


@declare.departure("It accepts a float divisor of 0, where MindSpore raises")
class ScatterDiv(_Locking):
    """Primitive form of `ops.scatter_div`."""

    __call__ = staticmethod(slice_scattering.scatter_div)


class ScatterMax(_Locking):
    """Primitive form of `ops.scatter_max`."""

    __call__ = staticmethod(slice_scattering.scatter_max)


class ScatterMin(_Locking):
    """Primitive form of `ops.scatter_min`."""

    __call__ = staticmethod(slice_scattering.scatter_min)


class ScatterNd(Primitive):
    """Primitive form of `ops.scatter_nd`."""

    __call__ = staticmethod(slice_scattering.scatter_nd)


class ScatterNdUpdate(_LockingByDefault):
    """Primitive form of `ops.scatter_nd_update`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_update)


class ScatterNdAdd(_Locking):
    """Primitive form of `ops.scatter_nd_add`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_add)


class ScatterNdSub(_Locking):
    """Primitive form of `ops.scatter_nd_sub`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_sub)


class ScatterNdMul(_Locking):
    """Primitive form of `ops.scatter_nd_mul`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_mul)


class ScatterNdDiv(_Locking):
    """Primitive form of `ops.scatter_nd_div`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_div)


class ScatterNdMax(_Locking):
    """Primitive form of `ops.scatter_nd_max`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_max)


class ScatterNdMin(_Locking):
    """Primitive form of `ops.scatter_nd_min`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_min)


class ScatterNonAliasingAdd(Primitive):
    """Primitive form of `ops.scatter_nd_add`."""

    __call__ = staticmethod(slice_scattering.scatter_nd_add)


class TensorScatterUpdate(Primitive):
    """Primitive form of `ops.tensor_scatter_update`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_update)


class TensorScatterAdd(Primitive):
    """Primitive form of `ops.tensor_scatter_add`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_add)


class TensorScatterSub(Primitive):
    """Primitive form of `ops.tensor_scatter_sub`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_sub)


class TensorScatterMul(Primitive):
    """Primitive form of `ops.tensor_scatter_mul`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_mul)


class TensorScatterDiv(Primitive):
    """Primitive form of `ops.tensor_scatter_div`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_div)


class TensorScatterMax(Primitive):
    """Primitive form of `ops.tensor_scatter_max`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_max)


class TensorScatterMin(Primitive):
    """Primitive form of `ops.tensor_scatter_min`."""

    __call__ = staticmethod(slice_scattering.tensor_scatter_min)
