"""The operators on Ascend's overflow flag. `_core/overflow.py` says what stands for it."""

from __future__ import annotations

import torch

from ms_compat._core import aliasing, device, overflow
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "NPUAllocFloatStatus",
    "NPUClearFloatStatus",
    "NPUClearFloatStatusV2",
    "NPUGetFloatStatus",
    "NPUGetFloatStatusV2",
]


class NPUAllocFloatStatus(Primitive):
    """Eight zeros, for `NPUGetFloatStatus` to write to."""

    def __init__(self) -> None:
        super().__init__()
        overflow.watch()

    def __call__(self) -> Tensor:
        return wrap(torch.zeros(8, device=device.current()))


class NPUClearFloatStatus(Primitive):
    """Clear the flag, and `status`. Returns zeros."""

    @api
    def __call__(self, status: Tensor) -> Tensor:
        overflow.clear()
        aliasing.assign(status, torch.zeros_like(unwrap_exact(status)))
        return status.copy()


class NPUGetFloatStatus(Primitive):
    """Fill `status` with the flag. Returns zeros."""

    @api
    def __call__(self, status: Tensor) -> Tensor:
        t = unwrap_exact(status)
        aliasing.assign(status, overflow.read().expand_as(t))
        return wrap(torch.zeros_like(t))


class NPUClearFloatStatusV2(NPUClearFloatStatus):
    """Clear the flag."""

    def __init__(self) -> None:
        super().__init__()
        overflow.watch()


class NPUGetFloatStatusV2(Primitive):
    """The flag, in the shape and type of `status`."""

    def __init__(self) -> None:
        super().__init__()
        overflow.watch()

    @api
    def __call__(self, status: Tensor) -> Tensor:
        t = unwrap_exact(status)
        return wrap(overflow.read().to(t.dtype).expand_as(t).clone())
