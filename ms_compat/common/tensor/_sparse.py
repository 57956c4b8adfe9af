"""Tensor methods that give sparse tensors, whose module needs Tensor and so is imported late."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ms_compat._core.base import TensorBase
from ms_compat._core.errors import api

if TYPE_CHECKING:
    from ms_compat.common.sparse_tensor import COOTensor, CSRTensor


class SparseMethods(TensorBase):
    __slots__ = ()

    @api
    def to_coo(self) -> COOTensor:
        """The elements of this matrix that are not zero, with their places."""
        from ms_compat.common.sparse_tensor import from_dense

        return from_dense(self)

    def to_csr(self) -> CSRTensor:
        """The elements of this matrix that are not zero, by row."""
        return self.to_coo().to_csr()
