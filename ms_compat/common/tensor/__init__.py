"""Tensor, assembled from one mixin per topic."""

from ms_compat.common.tensor import _pending as _pending
from ms_compat.common.tensor._tensor import Tensor as Tensor
from ms_compat.common.tensor._tensor import tensor as tensor
