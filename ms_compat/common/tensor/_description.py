"""What can be told of a Tensor without its values, which may not have been drawn yet."""

from __future__ import annotations

import torch

from ms_compat._core import placement
from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import Type, from_torch_dtype


class Description(TensorBase):
    __slots__ = ()

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._form.shape)

    @property
    def dtype(self) -> Type:
        return from_torch_dtype(self._form.dtype)

    @property
    def ndim(self) -> int:
        return self._form.ndim

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._form.numel()

    @property
    def itemsize(self) -> int:
        return self._form.element_size()

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes between neighbours along each axis, were the tensor contiguous."""
        return tuple(self.itemsize * step for step in torch.empty(self.shape, device="meta").stride())

    def dim(self) -> int:
        return self._form.ndim

    ndimension = dim

    def numel(self) -> int:
        return self._form.numel()

    nelement = numel

    @property
    def device(self) -> str:
        """In the program's own terms: "CPU", "meta", or for example "Ascend:0"."""
        return placement.name_of(placement.of(self))

    @property
    def is_meta(self) -> bool:
        return placement.of(self).type == "meta"
