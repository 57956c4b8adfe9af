"""`Partial` and `Print`, ready to call."""

from ms_compat.ops import primitives

__all__ = ["partial", "print_"]

partial = primitives.Partial()
print_ = primitives.Print()
