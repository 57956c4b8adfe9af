"""Activation layers."""

from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional import activation as functional
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer import activation
from ms_compat.nn.layer.activation import LogSigmoid, Mish, ReLU, Sigmoid, Tanh

__all__ = [
    "ELU",
    "GELU",
    "GLU",
    "SELU",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "LogSigmoid",
    "LogSoftmax",
    "Mish",
    "PReLU",
    "ReLU",
    "ReLU6",
    "SiLU",
    "Sigmoid",
    "Softmax",
    "Softshrink",
    "Tanh",
    "Threshold",
]


class ReLU6(Cell):
    """Layer form of `mint.nn.functional.relu6`."""

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        self.inplace = inplace

    def construct(self, input: Tensor) -> Tensor:
        return functional.relu6(input, self.inplace)


class SiLU(Cell):
    """Layer form of `mint.nn.functional.silu`."""

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        self.inplace = inplace

    def construct(self, input: Tensor) -> Tensor:
        return functional.silu(input, self.inplace)


class ELU(Cell):
    """Layer form of `mint.nn.functional.elu`."""

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        super().__init__()
        self.alpha = alpha
        self.inplace = inplace

    def construct(self, input: Tensor) -> Tensor:
        return functional.elu(input, self.alpha, self.inplace)


class GELU(Cell):
    """Layer form of `mint.nn.functional.gelu`."""

    def __init__(self, approximate: str = "none") -> None:
        super().__init__()
        self.approximate = approximate

    def construct(self, input: Tensor) -> Tensor:
        return functional.gelu(input, self.approximate)


class GLU(Cell):
    """Layer form of `mint.nn.functional.glu`."""

    def __init__(self, dim: int = -1) -> None:
        super().__init__()
        self.dim = dim

    def construct(self, input: Tensor) -> Tensor:
        return functional.glu(input, self.dim)


class Hardtanh(Cell):
    """Layer form of `mint.nn.functional.hardtanh`."""

    def __init__(self, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> None:
        super().__init__()
        self.min_val = min_val
        self.max_val = max_val
        self.inplace = inplace

    def construct(self, input: Tensor) -> Tensor:
        return functional.hardtanh(input, self.min_val, self.max_val, self.inplace)


class Threshold(Cell):
    """Layer form of `mint.nn.functional.threshold`."""

    def __init__(self, threshold: float, value: float, inplace: bool = False) -> None:
        super().__init__()
        self.threshold = threshold
        self.value = value
        self.inplace = inplace

    def construct(self, input: Tensor) -> Tensor:
        return functional.threshold(input, self.threshold, self.value, self.inplace)


Hardshrink = activation.HShrink
Hardsigmoid = activation.HSigmoid
Hardswish = activation.HSwish
LogSoftmax = activation.LogSoftmaxExt
PReLU = activation.PReLUExt
SELU = activation.SeLU
Softmax = activation.SoftmaxExt
Softshrink = activation.SoftShrink
