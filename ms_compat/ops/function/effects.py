"""`Partial` and `Print`, ready to call, and `move_to`."""

from ms_compat.common.tensor import Tensor
from ms_compat.ops import primitives

__all__ = ["move_to", "partial", "print_"]

partial = primitives.Partial()
print_ = primitives.Print()


def move_to(input: Tensor, to: str = "CPU", blocking: bool = True) -> Tensor:
    """Function form of `Tensor.move_to`."""
    return input.move_to(to, blocking)
