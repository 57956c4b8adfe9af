"""`mindspore.ops.operations._infer_ops`."""

from ms_compat.ops._left_out import primitive

__all__ = ["QuantV2"]

QuantV2 = primitive("QuantV2")
