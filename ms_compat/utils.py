"""`mindspore.utils`, which is also `mindspore.utils.dlpack`."""

from typing import Any

from ms_compat.common.tensor import Tensor

from_dlpack = Tensor.from_dlpack


def to_dlpack(tensor: Tensor) -> Any:
    """Function form of `Tensor.to_dlpack`."""
    return tensor.to_dlpack()
