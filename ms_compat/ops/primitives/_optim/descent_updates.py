"""Primitives that make a step of gradient descent, plain or with momentum. Each changes its variables."""

from ms_compat._core import checks, declare
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Operand
from ms_compat._ops.optim import _update_rules as rules
from ms_compat._ops.optim import updates
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._optim._updating import Tensors, WithNesterov, constant

__all__ = [
    "SGD",
    "ApplyAddSign",
    "ApplyGradientDescent",
    "ApplyKerasMomentum",
    "ApplyMomentum",
    "ApplyPowerSign",
    "ApplyProximalGradientDescent",
    "FusedWeightScaleApplyMomentum",
    "LARSUpdate",
]


class ApplyGradientDescent(Primitive):
    """`var -= alpha * delta`."""

    @op
    def __call__(self, var: Tensor, alpha: Operand, delta: Tensor) -> Tensor:
        return updates.whole(rules.gradient_descent, [var], delta, alpha)[0]


class ApplyProximalGradientDescent(Primitive):
    """A step of gradient descent, shrunk by L1 and L2 penalties."""

    @op
    def __call__(self, var: Tensor, alpha: Operand, l1: Operand, l2: Operand, delta: Tensor) -> Tensor:
        return updates.whole(rules.proximal_gradient_descent, [var], delta, alpha, l1, l2)[0]


@declare.no_effect("gradient_scale", "As on MindSpore's CPU")
class ApplyMomentum(Primitive):
    """The step of `nn.Momentum`. As in MindSpore, `gradient_scale` has no effect."""

    @api
    def __init__(self, use_nesterov: bool = False, use_locking: bool = False, gradient_scale: float = 1.0) -> None:
        super().__init__()
        self.use_nesterov = checks.flag("use_nesterov", use_nesterov)
        self.use_locking = checks.flag("use_locking", use_locking)
        self.gradient_scale = constant("gradient_scale", gradient_scale)

    @op
    def __call__(
        self, variable: Tensor, accumulation: Tensor, learning_rate: Operand, gradient: Tensor, momentum: Operand
    ) -> Tensor:
        return updates.whole(
            rules.momentum, [variable, accumulation], gradient, learning_rate, momentum, nesterov=self.use_nesterov
        )[0]


class FusedWeightScaleApplyMomentum(Primitive):
    """`ApplyMomentum` of `(gradient + weight_decay * variable) * loss_scale`."""

    @op
    def __call__(
        self,
        weight_decay: Operand,
        loss_scale: Operand,
        variable: Tensor,
        accumulation: Tensor,
        learning_rate: Operand,
        gradient: Tensor,
        momentum: Operand,
    ) -> Tensor:
        settings = learning_rate, momentum, weight_decay, loss_scale
        return updates.whole(rules.scaled_momentum, [variable, accumulation], gradient, *settings)[0]


class ApplyKerasMomentum(WithNesterov):
    """Momentum that accumulates steps, and not gradients."""

    @op
    def __call__(self, var: Tensor, accum: Tensor, lr: Operand, grad: Tensor, momentum: Operand) -> Tensors:
        return updates.whole(rules.keras_momentum, [var, accum], grad, lr, momentum, nesterov=self.use_nesterov)


class SGD(Primitive):
    """The step of `nn.SGD`. `stat` is positive where `accum` has not started yet."""

    @api
    def __init__(self, dampening: float = 0.0, weight_decay: float = 0.0, nesterov: bool = False) -> None:
        super().__init__()
        self.dampening = checks.real("dampening", dampening)
        self.weight_decay = checks.real("weight_decay", weight_decay)
        self.nesterov = checks.flag("nesterov", nesterov)
        if nesterov and dampening:
            raise ValueError(f"'dampening' must be 0 when 'nesterov' is True, but got {dampening}.")

    @op
    def __call__(
        self,
        parameters: Tensor,
        gradient: Tensor,
        learning_rate: Operand,
        accum: Tensor,
        momentum: Operand,
        stat: Tensor,
    ) -> Tensor:
        settings = learning_rate, momentum, self.dampening, self.weight_decay
        return updates.whole(rules.sgd, [parameters, accum, stat], gradient, *settings, nesterov=self.nesterov)[0]


class ApplyAddSign(Primitive):
    """A step that is longer where the gradient agrees in sign with its average `m`."""

    @op
    def __call__(
        self, var: Tensor, m: Tensor, lr: Operand, alpha: Operand, sign_decay: Operand, beta: Operand, grad: Tensor
    ) -> Tensors:
        return updates.whole(rules.add_sign, [var, m], grad, lr, alpha, sign_decay, beta)


class ApplyPowerSign(Primitive):
    """Like `ApplyAddSign`, but the agreement goes into an exponent."""

    @op
    def __call__(
        self, var: Tensor, m: Tensor, lr: Operand, logbase: Operand, sign_decay: Operand, beta: Operand, grad: Tensor
    ) -> Tensors:
        return updates.whole(rules.power_sign, [var, m], grad, lr, logbase, sign_decay, beta)


class LARSUpdate(Primitive):
    """The gradient at a layer's own rate. It changes nothing, and the two norms come squared."""

    @api
    def __init__(self, epsilon: float = 1e-05, hyperpara: float = 0.001, use_clip: bool = False) -> None:
        super().__init__()
        self.epsilon = constant("epsilon", epsilon)
        self.hyperpara = constant("hyperpara", hyperpara)
        self.use_clip = checks.flag("use_clip", use_clip)

    @op
    def __call__(
        self,
        weight: Tensor,
        gradient: Tensor,
        norm_weight: Operand,
        norm_gradient: Operand,
        weight_decay: Operand,
        learning_rate: Operand,
    ) -> Tensor:
        return updates.lars(
            weight,
            gradient,
            self.epsilon,
            self.hyperpara,
            self.use_clip,
            norm_weight=norm_weight,
            norm_gradient=norm_gradient,
            weight_decay=weight_decay,
            learning_rate=learning_rate,
        )
