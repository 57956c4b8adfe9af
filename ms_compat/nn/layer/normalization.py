"""Normalization layers."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import ClassVar

import torch
import torch.distributed as dist

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import unwrap, unwrap_exact, wrap
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api, op
from ms_compat._ops.nn import batch_normalization, normalization
from ms_compat.common.initializer import Init, Initializer
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import is_plain
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.ops import primitives

__all__ = [
    "LRN",
    "BatchNorm1d",
    "BatchNorm2d",
    "BatchNorm3d",
    "GroupNorm",
    "InstanceNorm1d",
    "InstanceNorm2d",
    "InstanceNorm3d",
    "LayerNorm",
    "SyncBatchNorm",
]


class _PerChannel(Cell):
    """A scale, a shift and moving statistics for each channel. Without `affine` the first two are only frozen."""

    _ranks: ClassVar[tuple[int, ...]]

    def __init__(self, num_features: int, affine: bool, inits: tuple[Init, Init, Init, Init], dtype: Type) -> None:
        super().__init__()
        self.num_features = checks.integer("num_features", num_features, at_least=1)
        self.gamma_init, self.beta_init, self.moving_mean_init, self.moving_var_init = inits
        shape = (self.num_features,)
        self.moving_mean = new_parameter("mean", self.moving_mean_init, shape, dtype, requires_grad=False)
        self.moving_variance = new_parameter("variance", self.moving_var_init, shape, dtype, requires_grad=False)
        self.gamma = new_parameter("gamma", self.gamma_init, shape, dtype, checks.flag("affine", affine))
        self.beta = new_parameter("beta", self.beta_init, shape, dtype, affine)
        self._is_affine = affine

    def _describe(self, eps: float, momentum: float) -> str:
        parameters = (f"{name}={getattr(self, name)}" for name in ("gamma", "beta", "moving_mean", "moving_variance"))
        return f"num_features={self.num_features}, eps={eps}, momentum={momentum}, {', '.join(parameters)}"


class _BatchNorm(_PerChannel):
    """The `momentum` argument weights the old statistics. The attribute, like torch's, weights the new ones.

    As in MindSpore, the two Primitives hold the settings that count, so a later change to an attribute does nothing.
    """

    _ranks: ClassVar[tuple[int, ...]] = (2, 3, 4)

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.9,
        affine: bool = True,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        moving_mean_init: Init = "zeros",
        moving_var_init: Init = "ones",
        use_batch_statistics: bool | None = None,
        data_format: str = "NCHW",
        dtype: Type = float32,
    ) -> None:
        super().__init__(num_features, affine, (gamma_init, beta_init, moving_mean_init, moving_var_init), dtype)
        self.eps = checks.real("eps", eps, 0, 1, "(]")
        self.momentum = 1.0 - checks.real("momentum", momentum, 0, 1)
        self.use_batch_statistics = checks.one_of("use_batch_statistics", use_batch_statistics, (None, True, False))
        self.format = data_format
        self.bn_train = primitives.BatchNorm(True, self.eps, self.momentum, data_format)
        self.bn_infer = primitives.BatchNorm(False, self.eps, data_format=data_format)

    @api
    def construct(self, x: Tensor) -> Tensor:
        checks.rank("x", unwrap_exact(x), *self._ranks)
        trains = self.training if self.use_batch_statistics is None else self.use_batch_statistics
        operator, group = (self.bn_train, self._group()) if trains else (self.bn_infer, None)
        if type(operator) is primitives.BatchNorm and (group is not None or not operator._hints):
            return operator._normalize(x, self.gamma, self.beta, self.moving_mean, self.moving_variance, group)
        return operator(x, self.gamma, self.beta, self.moving_mean, self.moving_variance)[0]

    def _group(self) -> dist.ProcessGroup | None:
        """The processes that share a batch."""
        return None

    def extend_repr(self) -> str:
        return self._describe(self.eps, 1.0 - self.momentum)


class BatchNorm1d(_BatchNorm):
    """Batch normalization of vectors, or of sequences with the channels on axis 1."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Batch normalization of images."""

    _ranks = (4,)


class BatchNorm3d(Cell):
    """Batch normalization of volumes. Its Parameters belong to a `BatchNorm2d` inside it."""

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.9,
        affine: bool = True,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        moving_mean_init: Init = "zeros",
        moving_var_init: Init = "ones",
        use_batch_statistics: bool | None = None,
        dtype: Type | str = float32,
        *,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__()
        if isinstance(dtype, str):  # 1.x has `data_format` in that place
            data_format = dtype
            dtype = float32
        self.format = checks.one_of("data_format", data_format, ("NCDHW",))
        inits = (gamma_init, beta_init, moving_mean_init, moving_var_init)
        self.bn2d = BatchNorm2d(num_features, eps, momentum, affine, *inits, use_batch_statistics, dtype=dtype)

    @api
    def construct(self, x: Tensor) -> Tensor:
        t = checks.rank("x", unwrap(x), 5)
        return wrap(self.bn2d(wrap(t.flatten(2, 3)))._t.reshape(t.shape))


@declare.departure(
    "`SyncBatchNorm` needs no `init()`. In one process it is `BatchNorm`; under `torch.distributed` it shares "
    "statistics and gradients. It looks its group up on each training call"
)
class SyncBatchNorm(_BatchNorm):
    """Batch normalization over all processes of `torch.distributed`, or within each list of `process_groups`."""

    _ranks = (2, 4)

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.9,
        affine: bool = True,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        moving_mean_init: Init = "zeros",
        moving_var_init: Init = "ones",
        use_batch_statistics: bool | None = None,
        process_groups: list[list[int]] | None = None,
        dtype: Type = float32,
    ) -> None:
        inits = (gamma_init, beta_init, moving_mean_init, moving_var_init)
        super().__init__(num_features, eps, momentum, affine, *inits, use_batch_statistics, dtype=dtype)
        self.process_groups = checks.instance("process_groups", process_groups, list, type(None))
        self._members: batch_normalization.Ranks | None = None
        if process_groups is not None:
            lists = [checks.instance("process_groups", members, list) for members in process_groups]
            self._members = tuple([checks.integers("process_groups", members, at_least=0) for members in lists])
            if sum(map(len, self._members)) > len(set().union(*self._members)):
                raise ValueError(f"'process_groups' must not hold a rank twice, but got {process_groups}.")

    def _group(self) -> dist.ProcessGroup | None:
        return batch_normalization.sharing_group(self._members)


class _InstanceNorm(_PerChannel):
    """It uses each example's own statistics in evaluation too, and the moving ones never change."""

    @api
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = True,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        dtype: Type = float32,
    ) -> None:
        for name, init in (("gamma_init", gamma_init), ("beta_init", beta_init)):
            checks.instance(name, init, Tensor, numbers.Number, str, Initializer)
        super().__init__(num_features, affine, (gamma_init, beta_init, "zeros", "ones"), dtype)
        self.instance_bn = primitives.InstanceNorm(eps, momentum)
        self.eps, self.momentum = eps, momentum

    @op
    def construct(self, x: Tensor) -> Tensor:
        checks.rank("x", unwrap_exact(x), *self._ranks)
        if is_plain(self.instance_bn, primitives.InstanceNorm):
            return normalization.instance_norm(x, self.gamma, self.beta, self.instance_bn.epsilon)
        return self.instance_bn(x, self.gamma, self.beta, self.moving_mean, self.moving_variance)[0]

    def extend_repr(self) -> str:
        return self._describe(self.eps, self.momentum)


@declare.no_effect("momentum", "As in MindSpore's kernel, the moving statistics never change")
class InstanceNorm1d(_InstanceNorm):
    """Normalize each channel of each sequence."""

    _ranks = (3,)


@declare.no_effect("momentum", "As in MindSpore's kernel, the moving statistics never change")
class InstanceNorm2d(_InstanceNorm):
    """Normalize each channel of each image."""

    _ranks = (4,)


@declare.no_effect("momentum", "As in MindSpore's kernel, the moving statistics never change")
class InstanceNorm3d(_InstanceNorm):
    """Normalize each channel of each volume."""

    _ranks = (5,)


class GroupNorm(Cell):
    """Layer form of `ops.group_norm`."""

    @api
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        self.num_groups, self.num_channels = normalization.check_groups(num_groups, num_channels)
        self.eps, self.affine = checks.instance("eps", eps, float), checks.flag("affine", affine)
        self.gamma = new_parameter("gamma", gamma_init, (self.num_channels,), dtype, affine)
        self.beta = new_parameter("beta", beta_init, (self.num_channels,), dtype, affine)

    @api
    def construct(self, x: Tensor) -> Tensor:
        return self._cal_output(x)

    def _cal_output(self, x: Tensor) -> Tensor:
        """Users' subclasses call and override this name."""
        t = checks.floating("x", unwrap(x))
        wider = torch.promote_types(t.dtype, unwrap(self.gamma).dtype)
        if wider is not t.dtype and changes.group_norm_promotes:
            t = t.to(wider)
        return normalization.group_norm(wrap(t), self.num_groups, self.gamma, self.beta, self.eps)

    def extend_repr(self) -> str:
        return f"num_groups={self.num_groups}, num_channels={self.num_channels}"


class LayerNorm(Cell):
    """Normalize over the axes from `begin_norm_axis` on. `normalized_shape` is only the shape of the Parameters."""

    @api
    def __init__(
        self,
        normalized_shape: Sequence[int],
        begin_norm_axis: int = -1,
        begin_params_axis: int = -1,
        gamma_init: Init = "ones",
        beta_init: Init = "zeros",
        epsilon: float = 1e-7,
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        if not checks.instance("normalized_shape", normalized_shape, tuple, list):
            raise ValueError("'normalized_shape' must not be empty.")
        self.normalized_shape, self.epsilon = normalized_shape, epsilon
        self.begin_norm_axis, self.begin_params_axis = begin_norm_axis, begin_params_axis
        self.layer_norm = primitives.LayerNorm(begin_norm_axis, begin_params_axis, epsilon)
        self.gamma = new_parameter("gamma", gamma_init, tuple(normalized_shape), dtype)
        self.beta = new_parameter("beta", beta_init, tuple(normalized_shape), dtype)

    @api
    def construct(self, input_x: Tensor) -> Tensor:
        if is_plain(self.layer_norm, primitives.LayerNorm):
            return self.layer_norm._normalize(input_x, self.gamma, self.beta)
        return self.layer_norm(input_x, self.gamma.astype(input_x.dtype), self.beta.astype(input_x.dtype))[0]

    def extend_repr(self) -> str:
        axes = f"begin_norm_axis={self.begin_norm_axis}, begin_params_axis={self.begin_params_axis}"
        return f"normalized_shape={self.normalized_shape}, {axes}, gamma={self.gamma}, beta={self.beta}"


class LRN(Cell):
    """Layer form of `ops.lrn`."""

    def __init__(
        self,
        depth_radius: int = 5,
        bias: float = 1.0,
        alpha: float = 1.0,
        beta: float = 0.5,
        norm_region: str = "ACROSS_CHANNELS",
    ) -> None:
        super().__init__()
        self.lrn_op = primitives.LRN(depth_radius, bias, alpha, beta, norm_region)

    def construct(self, input_x: Tensor) -> Tensor:
        return self.lrn_op(input_x)
