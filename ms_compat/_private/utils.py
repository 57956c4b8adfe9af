"""`mindspore.utils`."""

from ms_compat._core import left_out

__all__ = ["stress_detect"]

stress_detect = left_out.function("stress_detect", left_out.ASCEND)
