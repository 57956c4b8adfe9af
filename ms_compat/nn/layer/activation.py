"""Activation layers."""

import numpy as np

from ms_compat._core import checks
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat._ops import activation, shaping
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = [
    "ELU",
    "GELU",
    "FastGelu",
    "HSigmoid",
    "HSwish",
    "LeakyReLU",
    "LogSigmoid",
    "LogSoftmax",
    "Mish",
    "PReLU",
    "ReLU",
    "ReLU6",
    "SeLU",
    "SiLU",
    "Sigmoid",
    "Softmax",
    "Tanh",
    "get_activation",
]


class ReLU(Cell):
    """Layer form of `ops.relu`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.relu(x)


class ReLU6(Cell):
    """Layer form of `ops.relu6`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.relu6(x)


class SeLU(Cell):
    """Layer form of `ops.selu`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.selu(x)


class FastGelu(Cell):
    """Layer form of `ops.fast_gelu`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.fast_gelu(x)


class Sigmoid(Cell):
    """Layer form of `ops.sigmoid`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.sigmoid(x)


class Tanh(Cell):
    """Layer form of `ops.tanh`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.tanh(x)


class SiLU(Cell):
    """Layer form of `ops.silu`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.silu(x)


class Mish(Cell):
    """Layer form of `ops.mish`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.mish(x)


class HSwish(Cell):
    """Layer form of `ops.hardswish`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.hardswish(x)


class HSigmoid(Cell):
    """Layer form of `ops.hardsigmoid`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.hardsigmoid(x)


class LogSigmoid(Cell):
    """Layer form of `ops.logsigmoid`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.logsigmoid(x)


class LeakyReLU(Cell):
    """Layer form of `ops.leaky_relu`."""

    @api
    def __init__(self, alpha: float = 0.2) -> None:
        super().__init__()
        self.alpha = checks.real("alpha", alpha)

    def construct(self, x: Tensor) -> Tensor:
        return activation.leaky_relu(x, self.alpha)


class ELU(Cell):
    """Layer form of `ops.elu`."""

    @api
    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__()
        self.alpha = checks.real("alpha", alpha)

    def construct(self, x: Tensor) -> Tensor:
        return activation.elu(x, self.alpha)


class GELU(Cell):
    """Layer form of `ops.gelu`. Unlike the function, it defaults to the "tanh" form."""

    @api
    def __init__(self, approximate: bool = True) -> None:
        super().__init__()
        self.approximate = "tanh" if checks.flag("approximate", approximate) else "none"

    def construct(self, x: Tensor) -> Tensor:
        return activation.gelu(x, self.approximate)


class PReLU(Cell):
    """Layer form of `ops.prelu`. `w` gives the starting slopes."""

    @api
    def __init__(self, channel: int = 1, w: float | list[float] | Tensor = 0.25) -> None:
        super().__init__()
        channel = checks.integer("channel", channel, at_least=1)
        if not isinstance(checks.instance("w", w, float, np.floating, list, Tensor), Tensor):
            w = Tensor(w if isinstance(w, list) else [w] * channel, float32)
        self.w = Parameter(w, name="a")
        checks.shape_is("w", checks.floating("w", self.w._t), (channel,))

    def construct(self, x: Tensor) -> Tensor:
        return activation.prelu(x, shaping.cast(self.w, shaping.dtype(x)))


class Softmax(Cell):
    """Layer form of `ops.softmax`."""

    def __init__(self, axis: int | tuple[int] = -1) -> None:
        super().__init__()
        self.softmax = primitives.Softmax(axis)

    def construct(self, x: Tensor) -> Tensor:
        return self.softmax(x)


class LogSoftmax(Cell):
    """Layer form of `ops.log_softmax`."""

    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.log_softmax = primitives.LogSoftmax(axis)

    def construct(self, x: Tensor) -> Tensor:
        return self.log_softmax(x)


_BY_NAME: dict[str, type[Cell]] = {
    "elu": ELU,
    "fast_gelu": FastGelu,
    "gelu": GELU,
    "hsigmoid": HSigmoid,
    "hswish": HSwish,
    "leakyrelu": LeakyReLU,
    "logsigmoid": LogSigmoid,
    "logsoftmax": LogSoftmax,
    "mish": Mish,
    "prelu": PReLU,
    "relu": ReLU,
    "relu6": ReLU6,
    "sigmoid": Sigmoid,
    "silu": SiLU,
    "softmax": Softmax,
    "tanh": Tanh,
}


def get_activation(name: str | None, prim_name: str | None = None) -> Cell | None:
    """A new layer of the named kind, with its default settings. `prim_name` is the caller to name in an error."""
    if name is not None and name not in _BY_NAME:
        raise KeyError(f"For {prim_name or 'get_activation'!r}, 'name' must be in {list(_BY_NAME)}, but got {name!r}.")
    return None if name is None else _BY_NAME[name]()
