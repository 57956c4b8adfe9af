"""The reducing Primitives, ready to call."""

from ms_compat.ops import primitives

__all__ = ["reduce_max", "reduce_mean", "reduce_min", "reduce_prod", "reduce_sum"]

reduce_max = primitives.ReduceMax()
reduce_mean = primitives.ReduceMean()
reduce_min = primitives.ReduceMin()
reduce_prod = primitives.ReduceProd()
reduce_sum = primitives.ReduceSum()
