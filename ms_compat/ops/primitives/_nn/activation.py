"""Primitives for activation functions."""

from ms_compat._core import checks, declare
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat._ops.nn import activation
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "GLU",
    "CeLU",
    "Elu",
    "FastGeLU",
    "FastGelu",
    "GeLU",
    "Gelu",
    "HShrink",
    "HSigmoid",
    "HSwish",
    "LogSoftmax",
    "LogSoftmaxExt",
    "Mish",
    "PReLU",
    "ReLU",
    "ReLU6",
    "ReLUV2",
    "ReLUV3",
    "SeLU",
    "Sigmoid",
    "SoftShrink",
    "Softmax",
    "Softplus",
    "Softsign",
    "Tanh",
]


class ReLU(Primitive):
    """Primitive form of `ops.relu`."""

    __call__ = staticmethod(activation.relu)


class ReLU6(Primitive):
    """Primitive form of `ops.relu6`."""

    __call__ = staticmethod(activation.relu6)


class PReLU(Primitive):
    """Primitive form of `ops.prelu`."""

    __call__ = staticmethod(activation.prelu)


class SeLU(Primitive):
    """Primitive form of `ops.selu`."""

    __call__ = staticmethod(activation.selu)


class FastGeLU(Primitive):
    """Primitive form of `ops.fast_gelu`."""

    __call__ = staticmethod(activation.fast_gelu)


class Sigmoid(Primitive):
    """Primitive form of `ops.sigmoid`."""

    __call__ = staticmethod(activation.sigmoid)


class Tanh(Primitive):
    """Primitive form of `ops.tanh`."""

    __call__ = staticmethod(activation.tanh)


class Mish(Primitive):
    """Primitive form of `ops.mish`."""

    __call__ = staticmethod(activation.mish)


class HSwish(Primitive):
    """Primitive form of `ops.hardswish`."""

    __call__ = staticmethod(activation.hardswish)


class HSigmoid(Primitive):
    """Primitive form of `ops.hardsigmoid`."""

    __call__ = staticmethod(activation.hardsigmoid)


class Softplus(Primitive):
    """Primitive form of `ops.softplus`."""

    __call__ = staticmethod(activation.softplus)


class Softsign(Primitive):
    """Primitive form of `ops.softsign`."""

    __call__ = staticmethod(activation.softsign)


class LogSoftmaxExt(Primitive):
    """Primitive form of `mint.nn.functional.log_softmax`."""

    __call__ = staticmethod(activation.log_softmax_by_dim)


@declare.departure(
    "The mask has MindSpore's shape, with one bit for each positive element. MindSpore does not document its contents"
)
class ReLUV2(Primitive):
    """`ops.relu` of an NCHW tensor, with a packed mask of its positive elements."""

    def __init__(self) -> None:
        super().__init__()

    __call__ = staticmethod(activation.relu_with_mask)


class GeLU(Primitive):
    """The "tanh" form of `ops.gelu`."""

    def __call__(self, x: Tensor) -> Tensor:
        return activation.gelu(x, "tanh")


class Elu(Primitive):
    """Primitive form of `ops.elu`."""

    @api
    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__()
        self.alpha = checks.real("alpha", alpha)

    def __call__(self, input_x: Tensor) -> Tensor:
        return activation.elu(input_x, self.alpha)


class CeLU(Primitive):
    """Primitive form of `ops.celu`."""

    @api
    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__()
        self.alpha = activation.celu_alpha(alpha)

    def __call__(self, x: Tensor) -> Tensor:
        return activation.celu(x, self.alpha)


class HShrink(Primitive):
    """Primitive form of `ops.hardshrink`."""

    @api
    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        self.lambd = checks.real("lambd", lambd)

    def __call__(self, input: Tensor) -> Tensor:
        return activation.hardshrink(input, self.lambd)


class SoftShrink(Primitive):
    """Primitive form of `ops.softshrink`."""

    @api
    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        self.lambd = checks.real("lambd", lambd, 0)

    def __call__(self, input: Tensor) -> Tensor:
        return activation.softshrink(input, self.lambd)


class GLU(Primitive):
    """Primitive form of `ops.glu`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)

    def __call__(self, x: Tensor) -> Tensor:
        return activation.glu(x, self.axis)


@declare.refused("Several axes (ValueError)")
class Softmax(Primitive):
    """Primitive form of `ops.softmax`."""

    @api
    def __init__(self, axis: Ints = -1) -> None:
        super().__init__()
        self.axis = checks.integers("axis", axis)
        if len(self.axis) != 1:
            raise ValueError(f"'axis' must name one axis, but got {axis}.")

    def __call__(self, input: Tensor) -> Tensor:
        return activation.softmax(input, self.axis[0])


class LogSoftmax(Primitive):
    """Primitive form of `ops.log_softmax`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)

    def __call__(self, logits: Tensor) -> Tensor:
        return activation.log_softmax(logits, self.axis)


Gelu = GeLU
ReLUV3 = ReLU
FastGelu = FastGeLU
