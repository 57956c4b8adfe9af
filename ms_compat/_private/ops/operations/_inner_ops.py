"""`mindspore.ops.operations._inner_ops`."""

from ms_compat.mint.auto_generate import CLASSES
from ms_compat.ops._left_out import primitive

__all__ = ["Dequant", "SiLU", "TopKRouter"]

SiLU = CLASSES["SiLU"]
Dequant = primitive("Dequant")
TopKRouter = primitive("TopKRouter")
