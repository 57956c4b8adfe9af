"""Normalization layers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from ms_compat._core import checks
from ms_compat._core.base import unwrap_exact
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops import _window, normalization
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.ops import primitives

__all__ = ["BatchNorm1d", "BatchNorm2d", "LayerNorm"]


class _BatchNorm(Cell):
    """The `momentum` argument weights the old statistics. The attribute, like torch's, weights the new ones."""

    _ranks: ClassVar[tuple[int, ...]]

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
        super().__init__()
        self.num_features = checks.integer("num_features", num_features, at_least=1)
        self.eps = checks.real("eps", eps, 0, 1, "(]")
        self.momentum = 1.0 - checks.real("momentum", momentum, 0, 1)
        self.use_batch_statistics = checks.one_of("use_batch_statistics", use_batch_statistics, (None, True, False))
        self.format = _window.check_data_format(data_format)
        shape = (self.num_features,)
        self.moving_mean = new_parameter("mean", moving_mean_init, shape, dtype, requires_grad=False)
        self.moving_variance = new_parameter("variance", moving_var_init, shape, dtype, requires_grad=False)
        self.gamma = new_parameter("gamma", gamma_init, shape, dtype, checks.flag("affine", affine))
        self.beta = new_parameter("beta", beta_init, shape, dtype, affine)

    @api
    def construct(self, x: Tensor) -> Tensor:
        checks.rank("x", unwrap_exact(x), *self._ranks)
        training = bool(self.training if self.use_batch_statistics is None else self.use_batch_statistics)
        parameters = (self.moving_mean, self.moving_variance, self.gamma, self.beta)
        return normalization.batch_norm(x, *parameters, training, self.momentum, self.eps, data_format=self.format)

    def extend_repr(self) -> str:
        parameters = (f"{name}={getattr(self, name)}" for name in ("gamma", "beta", "moving_mean", "moving_variance"))
        return (
            f"num_features={self.num_features}, eps={self.eps}, momentum={1.0 - self.momentum}, {', '.join(parameters)}"
        )


class BatchNorm1d(_BatchNorm):
    """Batch normalization of vectors, or of sequences with the channels on axis 1."""

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Batch normalization of images."""

    _ranks = (4,)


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
        self.normalized_shape = normalized_shape
        self.begin_norm_axis = checks.integer("begin_norm_axis", begin_norm_axis)
        self.begin_params_axis = checks.integer("begin_params_axis", begin_params_axis)
        self.epsilon = checks.real("epsilon", epsilon)
        self.layer_norm = primitives.LayerNorm(begin_norm_axis, begin_params_axis, epsilon)  # for subclasses
        self.gamma = new_parameter("gamma", gamma_init, tuple(normalized_shape), dtype)
        self.beta = new_parameter("beta", beta_init, tuple(normalized_shape), dtype)

    @api
    def construct(self, input_x: Tensor) -> Tensor:
        axes = (self.begin_norm_axis, self.begin_params_axis)
        return normalization.layer_norm_from_axis(input_x, self.gamma, self.beta, *axes, self.epsilon)

    def extend_repr(self) -> str:
        axes = f"begin_norm_axis={self.begin_norm_axis}, begin_params_axis={self.begin_params_axis}"
        return f"normalized_shape={self.normalized_shape}, {axes}, gamma={self.gamma}, beta={self.beta}"
