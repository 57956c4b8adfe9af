"""`mindspore.ops._grad_experimental.grad_comm_ops`."""

from ms_compat._core import left_out

__all__ = ["get_squared_device_local_norm_param"]

get_squared_device_local_norm_param = left_out.function("get_squared_device_local_norm_param", left_out.COMPILER)
