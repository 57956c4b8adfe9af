"""`mindspore.ops.operations._inner_ops`."""

from ms_compat.ops._left_out import primitive

__all__ = ["Dequant", "TopKRouter"]

Dequant = primitive("Dequant")
TopKRouter = primitive("TopKRouter")
