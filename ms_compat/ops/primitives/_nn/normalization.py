"""Primitives for normalization."""

from __future__ import annotations

import torch
import torch.distributed as dist

from ms_compat._core import aliasing, checks, declare
from ms_compat._core.base import unwrap, unwrap_exact, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.nn import _window, batch_normalization, normalization
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["LRN", "BNTrainingReduce", "BNTrainingUpdate", "BatchNorm", "InstanceNorm", "LayerNorm", "RmsNorm"]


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
        self.format = self.data_format = _window.check_data_format(data_format)

    def __call__(
        self, input_x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor
    ) -> tuple[Tensor, ...]:
        y = self._normalize(input_x, scale, bias, mean, variance)
        w = unwrap(scale)
        extras = list(w.new_zeros(4, *w.shape))
        if self.is_training:
            x = _window.channels_first(unwrap(input_x).detach(), self.format)
            extras[2:] = (t.to(w.dtype) for t in batch_normalization.moments(x)[:2])
        return y, *wrap_all(extras)

    def _normalize(
        self,
        x: Tensor,
        scale: Tensor,
        bias: Tensor,
        mean: Tensor,
        variance: Tensor,
        group: dist.ProcessGroup | None = None,
    ) -> Tensor:
        settings = (self.is_training, self.momentum, self.epsilon)
        return batch_normalization.batch_norm(
            x, mean, variance, scale, bias, *settings, data_format=self.format, group=group
        )


class BNTrainingReduce(Primitive):
    """The sum of each channel, and that of its squares."""

    @api
    def __init__(self, data_format: str = "NCHW") -> None:
        super().__init__()
        self.format = _window.check_data_format(data_format)

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, ...]:
        t = _window.channels_first(checks.rank("x", checks.floating("x", unwrap(x)), 4), self.format)
        t = normalization.at_least_float32(t)
        return wrap_all((t.sum((0, 2, 3)), t.square().sum((0, 2, 3))))


class BNTrainingUpdate(Primitive):
    """Batch normalization from the sums of `BNTrainingReduce`.

    It returns the result, the running mean and variance once they have moved by `factor`, and those of the batch.
    """

    @api
    def __init__(
        self, isRef: bool = True, epsilon: float = 1e-5, factor: float = 0.1, data_format: str = "NCHW"
    ) -> None:
        super().__init__()
        self.isRef = checks.flag("isRef", isRef)
        self.epsilon = checks.real("epsilon", epsilon, 0, 1, "(]")
        self.factor = checks.real("factor", factor, 0, 1)
        self.format = _window.check_data_format(data_format)

    @op
    def __call__(
        self, x: Tensor, sum: Tensor, square_sum: Tensor, scale: Tensor, b: Tensor, mean: Tensor, variance: Tensor
    ) -> tuple[Tensor, ...]:
        t = _window.channels_first(checks.rank("x", checks.floating("x", unwrap(x)), 4), self.format)
        count = t.numel() // t.shape[1]
        batch_mean = checks.shape_is("sum", unwrap_exact(sum), t.shape[1:2]) / count
        batch_var = checks.shape_is("square_sum", unwrap_exact(square_sum), t.shape[1:2]) / count - batch_mean.square()
        inverse = torch.rsqrt(batch_var + self.epsilon)
        y = batch_normalization.standardized(t, batch_mean, inverse, unwrap_exact(scale), unwrap_exact(b))
        moved = []
        for running, value in ((mean, batch_mean), (variance, batch_var * (count / max(count - 1, 1)))):
            moved.append(torch.lerp(unwrap_exact(running), value, self.factor).detach())
            if self.isRef:
                aliasing.assign(running, moved[-1])
        return wrap_all((_window.restore_channels(y, self.format), *moved, batch_mean, batch_var))


@declare.no_effect("momentum", "As in MindSpore's kernel, the moving statistics never change")
@declare.no_effect("mean variance", "Each instance's own statistics are used")
class InstanceNorm(Primitive):
    """Normalize each channel of each example. It also returns their means, and one over their deviations.

    As in MindSpore's kernel, `mean` and `variance` are neither read nor changed.
    """

    @api
    def __init__(self, epsilon: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__()
        self.epsilon = checks.real("epsilon", checks.instance("epsilon", epsilon, float), 0, 1, "(]")
        self.momentum = checks.real("momentum", checks.instance("momentum", momentum, float), 0, 1)

    @op
    def __call__(
        self, input_x: Tensor, gamma: Tensor, beta: Tensor, mean: Tensor, variance: Tensor
    ) -> tuple[Tensor, ...]:
        y = normalization.instance_norm(input_x, gamma, beta, self.epsilon)
        instances = unwrap(input_x).detach().flatten(0, 1)[None]
        return y, *batch_normalization.batch_norm_stats(wrap(instances), self.epsilon)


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
        y = self._normalize(input_x, gamma, beta)
        axes = tuple(range(self.begin_norm_axis % y.ndim, y.ndim))
        var, mean = torch.var_mean(
            normalization.at_least_float32(unwrap(input_x).detach()), axes, correction=0, keepdim=True
        )
        return y, wrap(mean), wrap(var)

    def _normalize(self, x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
        axes = (self.begin_norm_axis, self.begin_params_axis)
        return normalization.layer_norm_from_axis(x, gamma, beta, *axes, self.epsilon)


class RmsNorm(Primitive):
    """Primitive form of `ops.rms_norm`."""

    @api
    def __init__(self, epsilon: float = 1e-6) -> None:
        super().__init__()
        self.epsilon = checks.real("epsilon", epsilon)

    def __call__(self, x: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
        return normalization.rms_norm(x, gamma, self.epsilon)


class LRN(Primitive):
    """Primitive form of `ops.lrn`."""

    @api
    def __init__(
        self,
        depth_radius: int = 5,
        bias: float = 1.0,
        alpha: float = 1.0,
        beta: float = 0.5,
        norm_region: str = "ACROSS_CHANNELS",
    ) -> None:
        super().__init__()
        normalization.check_lrn(depth_radius, bias, alpha, beta, norm_region)
        self.depth_radius, self.bias, self.alpha, self.beta = depth_radius, bias, alpha, beta
        self.norm_region = norm_region

    def __call__(self, x: Tensor) -> Tensor:
        return normalization.lrn(x, self.depth_radius, self.bias, self.alpha, self.beta, self.norm_region)
