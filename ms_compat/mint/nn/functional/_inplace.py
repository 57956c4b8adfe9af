"""The `inplace` argument."""

from ms_compat._core.aliasing import overwrite
from ms_compat.common.tensor import Tensor


def deliver(result: Tensor, input: Tensor, inplace: bool) -> Tensor:
    return overwrite(input, result) if inplace else result
