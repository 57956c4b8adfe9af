"""The operators of the parameter server, which some optimizers declare whether or not there is one."""

from ms_compat._core import left_out
from ms_compat.ops._left_out import primitive

__all__ = ["Pull", "Push"]

Pull = primitive("Pull", left_out.CLUSTER)
Push = primitive("Push", left_out.CLUSTER)
