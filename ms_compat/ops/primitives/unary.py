"""Primitives for mathematical functions of one tensor."""

from ms_compat._ops import unary
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "Abs",
    "Ceil",
    "Cos",
    "Erf",
    "Exp",
    "Floor",
    "Log",
    "Neg",
    "Reciprocal",
    "Round",
    "Rsqrt",
    "Sign",
    "Sin",
    "Sqrt",
    "Square",
    "Tan",
]


class Neg(Primitive):
    """Primitive form of `ops.neg`."""

    __call__ = staticmethod(unary.neg)


class Abs(Primitive):
    """Primitive form of `ops.abs`."""

    __call__ = staticmethod(unary.abs)


class Sign(Primitive):
    """Primitive form of `ops.sign`."""

    __call__ = staticmethod(unary.sign)


class Square(Primitive):
    """Primitive form of `ops.square`."""

    __call__ = staticmethod(unary.square)


class Sqrt(Primitive):
    """Primitive form of `ops.sqrt`."""

    __call__ = staticmethod(unary.sqrt)


class Rsqrt(Primitive):
    """Primitive form of `ops.rsqrt`."""

    __call__ = staticmethod(unary.rsqrt)


class Reciprocal(Primitive):
    """Primitive form of `ops.reciprocal`."""

    __call__ = staticmethod(unary.reciprocal)


class Exp(Primitive):
    """Primitive form of `ops.exp`."""

    __call__ = staticmethod(unary.exp)


class Log(Primitive):
    """Primitive form of `ops.log`."""

    __call__ = staticmethod(unary.log)


class Sin(Primitive):
    """Primitive form of `ops.sin`."""

    __call__ = staticmethod(unary.sin)


class Cos(Primitive):
    """Primitive form of `ops.cos`."""

    __call__ = staticmethod(unary.cos)


class Tan(Primitive):
    """Primitive form of `ops.tan`."""

    __call__ = staticmethod(unary.tan)


class Erf(Primitive):
    """Primitive form of `ops.erf`."""

    __call__ = staticmethod(unary.erf)


class Floor(Primitive):
    """Primitive form of `ops.floor`."""

    __call__ = staticmethod(unary.floor)


class Ceil(Primitive):
    """Primitive form of `ops.ceil`."""

    __call__ = staticmethod(unary.ceil)


class Round(Primitive):
    """Primitive form of `ops.round`."""

    def __call__(self, input: Tensor, decimals: int = 0) -> Tensor:
        return unary.round(input, decimals=decimals)
