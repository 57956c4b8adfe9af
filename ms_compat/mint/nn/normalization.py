"""Normalization layers, with torch's names for their Parameters."""

from __future__ import annotations

from typing import ClassVar

import torch
import torch.distributed as dist

from ms_compat._core import aliasing, changes, checks
from ms_compat._core.base import unwrap_exact
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32, int64
from ms_compat._core.errors import api
from ms_compat._ops.nn import batch_normalization, normalization
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional.normalization import batch_norm
from ms_compat.nn._operators import on_demand
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.ops import primitives

__all__ = ["BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "GroupNorm", "LayerNorm", "SyncBatchNorm"]

_WORLD_GROUPS = (None, "hccl_world_group", "nccl_world_group", "mccl_world_group")


class _BatchNorm(Cell):
    """`momentum` weights the new statistics. None makes the running ones the mean over all batches."""

    _ranks: ClassVar[tuple[int, ...]]
    shape = on_demand(primitives.Shape)

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        dtype: Type | None = None,
    ) -> None:
        super().__init__()
        self.num_features = checks.integer("num_features", num_features, at_least=1)
        self.eps, self.momentum, self.affine, self.track_running_stats = eps, momentum, affine, track_running_stats
        self.dtype, shape, tracks = dtype or float32, (self.num_features,), track_running_stats
        self.weight = new_parameter("weight", "ones", shape, self.dtype) if affine else None
        self.bias = new_parameter("bias", "zeros", shape, self.dtype) if affine else None
        self.running_mean = new_parameter("running_mean", "zeros", shape, self.dtype, False) if tracks else None
        self.running_var = new_parameter("running_var", "ones", shape, self.dtype, False) if tracks else None
        self.num_batches_tracked = Parameter(Tensor(0, int64), "num_batches_tracked", False) if tracks else None

    def reset_running_stats(self) -> None:
        _fill((self.running_mean, 0), (self.running_var, 1), (self.num_batches_tracked, 0))

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        _fill((self.weight, 1), (self.bias, 0))

    @api
    def construct(self, input: Tensor) -> Tensor:
        checks.rank("input", unwrap_exact(input), *self._ranks)
        mean, var, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = var = None
        elif self.training and self.num_batches_tracked is not None:
            batches = self.num_batches_tracked._t + 1
            aliasing.assign(self.num_batches_tracked, batches)
            momentum = 1 / int(batches) if momentum is None else momentum
        training, group = bool(self.training) or mean is None, self._group() if self.training else None
        return batch_norm(input, mean, var, self.weight, self.bias, training, momentum or 0.0, self.eps, group=group)

    def _group(self) -> dist.ProcessGroup | None:
        """The processes that share a batch."""
        return None

    def extend_repr(self) -> str:
        names = ("num_features", "eps", "momentum", "affine", "track_running_stats")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names)


def _fill(*values: tuple[Parameter | None, int]) -> None:
    for parameter, value in values:
        if parameter is not None:
            aliasing.assign(parameter, torch.full_like(parameter._t, value))


class BatchNorm1d(_BatchNorm):
    """Batch normalization of vectors, or of sequences with the channels on axis 1."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Batch normalization of images."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """Batch normalization of volumes."""

    _ranks = (5,)


class SyncBatchNorm(_BatchNorm):
    """Batch normalization over all processes of `torch.distributed`."""

    _ranks = tuple(range(2, 9))

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: str | None = None,
        dtype: Type | None = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, dtype)
        if process_group not in _WORLD_GROUPS:
            checks.unsupported("process_group", process_group)
        self.process_group = process_group

    def _group(self) -> dist.ProcessGroup | None:
        return batch_normalization.sharing_group()


class GroupNorm(Cell):
    """Layer form of `ops.group_norm`. Without `affine`, the weight and the bias are only frozen."""

    @api
    def __init__(
        self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True, dtype: Type | None = None
    ) -> None:
        super().__init__()
        self.num_groups, self.num_channels = normalization.check_groups(num_groups, num_channels)
        self.eps, self.affine = checks.instance("eps", eps, float), checks.flag("affine", affine)
        is_older = changes.mint_group_norm_has_gamma.holds and not changes.mint_group_norm_has_weight
        self._affine_names = ("gamma", "beta") if is_older else ("weight", "bias")
        for name, init in zip(self._affine_names, ("ones", "zeros"), strict=True):
            setattr(self, name, new_parameter(name, init, (self.num_channels,), dtype or float32, affine))

    def construct(self, input: Tensor) -> Tensor:
        weight, bias = (getattr(self, name) for name in self._affine_names)
        return normalization.group_norm(input, self.num_groups, weight, bias, self.eps)

    def extend_repr(self) -> str:
        return f"num_groups={self.num_groups}, num_channels={self.num_channels}, eps={self.eps}, affine={self.affine}"


class LayerNorm(Cell):
    """Layer form of `ops.layer_norm`."""

    @api
    def __init__(
        self,
        normalized_shape: Ints,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        dtype: Type | None = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = shape = checks.integers("normalized_shape", normalized_shape, at_least=0)
        if not shape:
            raise ValueError("'normalized_shape' must not be empty.")
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.weight = new_parameter("weight", "ones", shape, dtype or float32) if elementwise_affine else None
        self.bias = new_parameter("bias", "zeros", shape, dtype or float32) if elementwise_affine and bias else None

    def construct(self, input: Tensor) -> Tensor:
        return normalization.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extend_repr(self) -> str:
        return f"normalized_shape={self.normalized_shape}, eps={self.eps}, elementwise_affine={self.elementwise_affine}"
