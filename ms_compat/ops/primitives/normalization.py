"""Primitives for normalization."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import _window, creation, effects, normalization, reduction, shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["BatchNorm", "LayerNorm"]


class BatchNorm(Primitive):
    """Primitive form of `ops.batch_norm`.

    It returns the result and four more tensors. In training the last two are the batch's mean and variance. The
    rest are zeros, as on MindSpore's CPU back end.
    """

    @api
    def __init__(
        self, is_training: bool = False, epsilon: float = 1e-5, momentum: float = 0.1, data_format: str = "NCHW"
    ) -> None:
        super().__init__()
        self.is_training = checks.flag("is_training", is_training)
        self.epsilon = checks.real("epsilon", epsilon, 0, 1, "(]")
        self.momentum = checks.real("momentum", momentum, 0, 1)
        self.format = _window.check_data_format(data_format)

    def __call__(
        self, input_x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor
    ) -> tuple[Tensor, ...]:
        settings = (self.is_training, self.momentum, self.epsilon)
        y = normalization.batch_norm(input_x, mean, variance, scale, bias, *settings, data_format=self.format)
        extras = [creation.zeros_like(scale) for _ in range(4)]
        if self.is_training:
            channel = y.ndim - 1 if self.format == "NHWC" else 1
            x, others = (
                shaping.cast(effects.stop_gradient(input_x), scale.dtype),
                [axis for axis in range(y.ndim) if axis != channel],
            )
            extras[2:] = reduction.mean(x, others), reduction.var(x, others)
        return y, *extras


class LayerNorm(Primitive):
    """Normalize over the axes from `begin_norm_axis` on. It returns the result, the mean and the variance."""

    @api
    def __init__(self, begin_norm_axis: int = 1, begin_params_axis: int = 1, epsilon: float = 1e-7) -> None:
        super().__init__()
        self.begin_norm_axis = checks.integer("begin_norm_axis", begin_norm_axis)
        self.begin_params_axis = checks.integer("begin_params_axis", begin_params_axis)
        self.epsilon = checks.real("epsilon", epsilon)

    @api
    def __call__(self, input_x: Tensor, gamma: Tensor, beta: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        y = normalization.layer_norm_from_axis(
            input_x, gamma, beta, self.begin_norm_axis, self.begin_params_axis, self.epsilon
        )
        x, axes = effects.stop_gradient(input_x), tuple(range(self.begin_norm_axis % y.ndim, y.ndim))
        return y, reduction.mean(x, axes, keep_dims=True), reduction.var(x, axes, keepdims=True)
