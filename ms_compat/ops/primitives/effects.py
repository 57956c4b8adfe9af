"""Primitives that change a variable, order such changes, or cut the tape."""

from ms_compat._ops import effects
from ms_compat.ops.primitive import Primitive

__all__ = ["Assign", "AssignAdd", "AssignSub", "Depend", "Identity", "StopGradient"]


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
    """Primitive form of `ops.identity`."""

    __call__ = staticmethod(effects.identity)


class StopGradient(Primitive):
    """Primitive form of `ops.stop_gradient`."""

    __call__ = staticmethod(effects.stop_gradient)
