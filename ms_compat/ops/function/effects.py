"""`MoveTo`, `Partial` and `Print`, ready to call."""

from ms_compat.ops import primitives

__all__ = ["move_to", "partial", "print_"]

move_to = primitives.MoveTo()
partial = primitives.Partial()
print_ = primitives.Print()
