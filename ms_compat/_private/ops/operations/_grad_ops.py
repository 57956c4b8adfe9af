"""The gradients of operators, which users' own `bprop`s call."""

from ms_compat.ops._gradients import CLASSES

globals().update(CLASSES)

__all__ = sorted(CLASSES)
