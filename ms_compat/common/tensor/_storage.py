"""Tensor methods about the memory under a tensor, and about its device."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import torch
import torch.utils.dlpack

from ms_compat._core import aliasing, arrays, checks, declare, device, dtypes, placement
from ms_compat._core.aliasing import wrap_detached, write_through
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Operand, as_type, operand

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class StorageMethods(TensorBase):
    __slots__ = ()

    @property
    def data(self) -> Tensor:
        """A tensor over the same memory, off the tape. Assigning to it replaces this tensor's contents."""
        return wrap_detached(self._t, self)

    @data.setter
    def data(self, value: Tensor) -> None:
        self.set_(value)

    @api
    def set_(
        self,
        source: Tensor | None = None,
        storage_offset: int = 0,
        size: checks.Ints | None = None,
        stride: checks.Ints | None = None,
    ) -> Any:
        """Become `source`, or a strided view of its memory. Without a source, become empty."""
        t = self._t.new_empty(0) if source is None else unwrap_exact(source).detach()
        if size is not None:
            shape = checks.integers("size", size, at_least=0)
            steps = torch.empty(shape, device="meta").stride() if stride is None else checks.integers("stride", stride)
            t = t.as_strided(shape, steps, checks.integer("storage_offset", storage_offset, at_least=0))
        aliasing.replace(self, t)
        return self

    @op
    @declare.no_effect("non_blocking", "The result is the same either way")
    def copy_(self, src: Operand, non_blocking: bool = False) -> Any:
        """Overwrite this tensor with `src`, which is cast and broadcast to fit."""
        write_through(self, as_type(operand(src), self._t.dtype, self._t.device).expand(self._t.shape))
        return self

    def is_contiguous(self) -> bool:
        return self._t.is_contiguous()

    def contiguous(self) -> Any:
        return self if self._t.is_contiguous() else wrap(self._t.contiguous())

    def stride(self, dim: int | None = None) -> Any:
        """The elements between neighbours along each axis, or along `dim`."""
        steps = list(self._t.stride())
        return steps if dim is None else steps[dim]

    def storage_offset(self) -> int:
        return int(self._t.storage_offset())

    def data_ptr(self) -> int:
        return self._t.data_ptr()

    def get_bytes(self) -> bytes:
        """The elements in row-major order."""
        return arrays.to_numpy(self._t).tobytes()

    @staticmethod
    @api
    def convert_bytes_to_tensor(bytes_obj: bytes, dims: checks.Ints, type_ptr: Type) -> Tensor:
        """The inverse of `get_bytes`."""
        array = np.frombuffer(bytes_obj, dtypes.numpy_dtype(type_ptr)).reshape(checks.integers("dims", dims))
        return wrap(arrays.from_numpy(array, copy=True))

    def __dlpack__(self, **options: Any) -> Any:
        return self._t.detach().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._t.__dlpack_device__()

    def to_dlpack(self) -> Any:
        """A DLPack capsule over this tensor's memory."""
        return self.__dlpack__()

    @staticmethod
    def from_dlpack(dlpack: Any) -> Tensor:
        """A tensor from a DLPack capsule or exporter. It shares the memory if that is on the current device."""
        return wrap(torch.utils.dlpack.from_dlpack(dlpack).to(device.current()))

    @api
    @declare.no_effect("blocking", "The result is the same either way")
    def move_to(self, to: str, blocking: bool = True) -> Tensor:
        """A copy on the device `to`."""
        return wrap(self._t.to(placement.named(checks.one_of("to", to, device.TARGETS), "to"), copy=True))

    @api
    @declare.no_effect("non_blocking", "The result is the same either way")
    def to_(self, device: str | None = None, non_blocking: bool = False) -> Any:
        """Move this tensor itself."""
        placement.move(self, placement.named(checks.one_of("device", device, ("Ascend", "CPU"))))
        return self

    def is_pinned(self) -> bool:
        return self._t.is_pinned()

    def is_shared(self) -> bool:
        return self._t.is_shared()

    @declare.no_effect("need_wait", "Reading a value always waits for it")
    def data_sync(self, need_wait: bool = True) -> None:
        """Wait for the device to finish this tensor."""
        if self._t.is_cuda:
            torch.cuda.synchronize(self._t.device)

    def flush_from_cache(self) -> None:
        """Nothing to do: there is no embedding cache."""


@api
def frombuffer(buffer: Any, dtype: Type, count: int = -1, offset: int = 0) -> Tensor:
    """A vector over the bytes of `buffer`. It shares them if they are writable and the device is the CPU."""
    kind = dtypes.numpy_dtype(checks.instance("dtype", dtype, Type))
    array = np.frombuffer(buffer, kind, checks.integer("count", count), checks.integer("offset", offset, at_least=0))
    return wrap(arrays.from_numpy(array, copy=False))
