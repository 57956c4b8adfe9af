"""Tensor methods for arithmetic and matrix products."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch

from ms_compat._core import aliasing, arrays, changes, tree
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.old_calls import old_form, renamed
from ms_compat._core.promotion import Operand
from ms_compat._ops import _old_forms
from ms_compat._ops.elementwise import arithmetic, binary_math, bits, special
from ms_compat._ops.elementwise._shortcut import operator_shortcut
from ms_compat._ops.linalg import linalg

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

Other: TypeAlias = Operand | Sequence[Any]


class ArithmeticMethods(TensorBase):
    __slots__ = ()

    # NumPy scalars rank lower and arrays higher, so `np.sqrt(2) * x` is a Tensor and `array * x` an array.
    __array_priority__ = -1.0

    add = arithmetic.add_scaled
    sub = subtract = renamed(y="other")(arithmetic.subtract)
    mul = multiply = renamed(value="other")(arithmetic.mul)
    div = divide = true_divide = renamed(value="other")(arithmetic.div)
    floor_divide = arithmetic.floor_divide
    remainder = renamed(divisor="other")(arithmetic.remainder)
    pow = arithmetic.pow
    maximum = arithmetic.maximum
    minimum = arithmetic.minimum
    clamp = arithmetic.clamp
    clip = old_form(None, _old_forms.clip, looks_old=lambda *args: len(args) == 4)(arithmetic.clamp)
    bitwise_and = renamed(x="other")(bits.bitwise_and)
    __and__ = __rand__ = bits.bitwise_and
    bitwise_or = renamed(x="other")(bits.bitwise_or)
    __or__ = __ror__ = bits.bitwise_or
    bitwise_xor = renamed(x="other")(bits.bitwise_xor)
    __xor__ = __rxor__ = bits.bitwise_xor
    bitwise_left_shift = bits.bitwise_left_shift
    bitwise_right_shift = bits.bitwise_right_shift
    gcd = bits.gcd
    lcm = bits.lcm
    atan2 = arctan2 = binary_math.atan2
    hypot = binary_math.hypot
    copysign = binary_math.copysign
    heaviside = binary_math.heaviside
    ldexp = binary_math.ldexp
    nextafter = binary_math.nextafter
    logaddexp = binary_math.logaddexp
    logaddexp2 = binary_math.logaddexp2
    fmax = binary_math.fmax
    fmin = binary_math.fmin
    fmod = binary_math.fmod
    xdivy = binary_math.xdivy
    lerp = binary_math.lerp
    addcmul = binary_math.addcmul
    addcdiv = binary_math.addcdiv
    xlogy = renamed(y="other")(binary_math.xlogy)
    float_power = renamed(other="exponent")(binary_math.float_power)
    igamma = special.igamma
    igammac = special.igammac
    matmul = renamed(tensor2="other")(linalg.matmul)
    __matmul__ = linalg.matmul
    mm = linalg.mm
    bmm = linalg.bmm

    @operator_shortcut(torch.add)
    def __add__(self, other: Other) -> Tensor:
        return NotImplemented if isinstance(other, tree.Holder) else arithmetic.add(self, _operand(other, self))

    @operator_shortcut(torch.add)
    def __radd__(self, other: Other) -> Tensor:
        return arithmetic.add(_operand(other, self), self)

    def __iadd__(self, other: Other) -> Tensor:
        return _augment(self, self.__add__(other))

    @operator_shortcut(torch.sub)
    def __sub__(self, other: Other) -> Tensor:
        return NotImplemented if isinstance(other, tree.Holder) else arithmetic.sub(self, _operand(other, self))

    @operator_shortcut(torch.rsub)
    def __rsub__(self, other: Other) -> Tensor:
        return arithmetic.sub(_operand(other, self), self)

    def __isub__(self, other: Other) -> Tensor:
        return _augment(self, self.__sub__(other))

    @operator_shortcut(torch.mul)
    def __mul__(self, other: Other) -> Tensor:
        return NotImplemented if isinstance(other, tree.Holder) else arithmetic.mul(self, _operand(other, self))

    @operator_shortcut(torch.mul)
    def __rmul__(self, other: Other) -> Tensor:
        return arithmetic.mul(_operand(other, self), self)

    def __imul__(self, other: Other) -> Tensor:
        return _augment(self, self.__mul__(other))

    @operator_shortcut(torch.div)
    def __truediv__(self, other: Other) -> Tensor:
        return arithmetic.slash(self, _operand(other, self))

    def __rtruediv__(self, other: Other) -> Tensor:
        return arithmetic.slash(_operand(other, self), self)

    def __itruediv__(self, other: Other) -> Tensor:
        return _augment(self, self.__truediv__(other))

    def __floordiv__(self, other: Other) -> Tensor:
        return arithmetic.floor_divide(self, _operand(other, self))

    def __rfloordiv__(self, other: Other) -> Tensor:
        return arithmetic.floor_divide(_operand(other, self), self)

    def __ifloordiv__(self, other: Other) -> Tensor:
        return _augment(self, self.__floordiv__(other))

    def __mod__(self, other: Other) -> Tensor:
        return arithmetic.remainder(self, _operand(other, self))

    def __rmod__(self, other: Other) -> Tensor:
        return arithmetic.remainder(_operand(other, self), self)

    def __imod__(self, other: Other) -> Tensor:
        return _augment(self, self.__mod__(other))

    @operator_shortcut(torch.pow)
    def __pow__(self, other: Other) -> Tensor:
        return arithmetic.pow(self, _operand(other, self))

    def __rpow__(self, other: Other) -> Tensor:
        return arithmetic.pow(_operand(other, self), self)


def _operand(other: Any, like: TensorBase) -> Operand:
    """An operator sign also takes a list of numbers, which adopts the tensor's type."""
    if type(other) is list or type(other) is tuple:
        return wrap(arrays.from_data(other, like._t.dtype).to(like._t.device))
    return other


def _augment(x: Any, result: Tensor) -> Tensor:
    """Finish `x += y`."""
    if result._t.shape != x._t.shape or not changes.augmented_assignment_writes:
        return result
    aliasing.augment(x, result._t.to(x._t.device, x._t.dtype))
    return x
