"""`mindspore.ops.operations._rl_inner_ops`."""

from ms_compat.ops.primitives._nn.recurrent import CudnnGRU

__all__ = ["CudnnGRU"]
