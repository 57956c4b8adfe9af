"""`mindspore.common.api`."""

from ms_compat._core import left_out

__all__ = ["cells_compile_cache", "flops_collection"]

cells_compile_cache: dict[int, set[str]] = {}
"""Where MindSpore lists the graphs to free with each Cell. Ours go with the Cell, so nothing reads this."""

flops_collection = left_out.function("flops_collection", left_out.COMPILER)
