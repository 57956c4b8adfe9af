"""`mindspore.ops.operations._tensor_array`."""

from ms_compat.ops.primitives._stores.tensor_array import (
    TensorArray,
    TensorArrayClear,
    TensorArrayClose,
    TensorArrayGather,
    TensorArrayRead,
    TensorArraySize,
    TensorArrayStack,
    TensorArrayWrite,
)

__all__ = [
    "TensorArray",
    "TensorArrayClear",
    "TensorArrayClose",
    "TensorArrayGather",
    "TensorArrayRead",
    "TensorArraySize",
    "TensorArrayStack",
    "TensorArrayWrite",
]
