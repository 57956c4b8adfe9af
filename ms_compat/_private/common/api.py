"""`mindspore.common.api`."""

from ms_compat._core import left_out

__all__ = ["flops_collection"]

flops_collection = left_out.function("flops_collection", left_out.COMPILER)
