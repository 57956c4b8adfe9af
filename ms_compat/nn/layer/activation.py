"""Activation layers."""

import functools
from collections.abc import Callable

import numpy as np

from ms_compat._core import changes, checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops import effects
from ms_compat._ops.nn import activation
from ms_compat._ops.shape import shaping
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import on_demand
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = [
    "CELU",
    "ELU",
    "GELU",
    "GLU",
    "FastGelu",
    "HShrink",
    "HSigmoid",
    "HSwish",
    "Hardtanh",
    "LeakyReLU",
    "LogSigmoid",
    "LogSoftmax",
    "LogSoftmaxExt",
    "Mish",
    "PReLU",
    "PReLUExt",
    "RReLU",
    "ReLU",
    "ReLU6",
    "SeLU",
    "SiLU",
    "Sigmoid",
    "SoftShrink",
    "Softmax",
    "Softmax2d",
    "Softmin",
    "Softsign",
    "Tanh",
    "Tanhshrink",
    "Threshold",
    "get_activation",
]


class ReLU(Cell):
    """Layer form of `ops.relu`."""

    relu = on_demand(primitives.ReLU)

    def construct(self, x: Tensor) -> Tensor:
        return self.relu(x) if "relu" in self.__dict__ else activation.relu(x)


class ReLU6(Cell):
    """Layer form of `ops.relu6`."""

    relu6 = on_demand(primitives.ReLU6)

    def construct(self, x: Tensor) -> Tensor:
        return self.relu6(x) if "relu6" in self.__dict__ else activation.relu6(x)


class SeLU(Cell):
    """Layer form of `ops.selu`."""

    selu = on_demand(primitives.SeLU)

    def construct(self, x: Tensor) -> Tensor:
        return self.selu(x) if "selu" in self.__dict__ else activation.selu(x)


class FastGelu(Cell):
    """Layer form of `ops.fast_gelu`."""

    fast_gelu = on_demand(primitives.FastGeLU)

    def construct(self, x: Tensor) -> Tensor:
        return self.fast_gelu(x) if "fast_gelu" in self.__dict__ else activation.fast_gelu(x)


class Sigmoid(Cell):
    """Layer form of `ops.sigmoid`."""

    sigmoid = on_demand(primitives.Sigmoid)

    def construct(self, x: Tensor) -> Tensor:
        return self.sigmoid(x) if "sigmoid" in self.__dict__ else activation.sigmoid(x)


class Tanh(Cell):
    """Layer form of `ops.tanh`."""

    tanh = on_demand(primitives.Tanh)

    def construct(self, x: Tensor) -> Tensor:
        return self.tanh(x) if "tanh" in self.__dict__ else activation.tanh(x)


class SiLU(Cell):
    """Layer form of `ops.silu`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.silu(x)


class Mish(Cell):
    """Layer form of `ops.mish`."""

    mish = on_demand(primitives.Mish)

    def construct(self, x: Tensor) -> Tensor:
        return self.mish(x) if "mish" in self.__dict__ else activation.mish(x)


class HSwish(Cell):
    """Layer form of `ops.hardswish`."""

    hswish = on_demand(primitives.HSwish)

    def construct(self, x: Tensor) -> Tensor:
        return self.hswish(x) if "hswish" in self.__dict__ else activation.hardswish(x)


class HSigmoid(Cell):
    """Layer form of `ops.hardsigmoid`."""

    hsigmoid = on_demand(primitives.HSigmoid)

    def construct(self, x: Tensor) -> Tensor:
        return self.hsigmoid(x) if "hsigmoid" in self.__dict__ else activation.hardsigmoid(x)


class LogSigmoid(Cell):
    """Layer form of `ops.logsigmoid`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.logsigmoid(x)


class Softsign(Cell):
    """Layer form of `ops.softsign`."""

    softsign = on_demand(primitives.Softsign)

    def construct(self, x: Tensor) -> Tensor:
        return self.softsign(x) if "softsign" in self.__dict__ else activation.softsign(x)


class Tanhshrink(Cell):
    """Layer form of `ops.tanhshrink`."""

    def construct(self, x: Tensor) -> Tensor:
        return activation.tanhshrink(x)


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

    @functools.cached_property
    def elu(self) -> Callable[[Tensor], Tensor]:
        return primitives.Elu(float(self.alpha))

    def construct(self, x: Tensor) -> Tensor:
        return self.elu(x) if "elu" in self.__dict__ else activation.elu(x, self.alpha)


class CELU(Cell):
    """Layer form of `ops.celu`."""

    def __init__(self, alpha: float = 1.0) -> None:
        super().__init__()
        self.celu = primitives.CeLU(alpha)

    def construct(self, x: Tensor) -> Tensor:
        return self.celu(x)


class RReLU(Cell):
    """Layer form of `ops.rrelu`."""

    @api
    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3) -> None:
        super().__init__()
        self.lower = checks.real("lower", lower)
        self.upper = checks.real("upper", upper, lower)

    def construct(self, x: Tensor) -> Tensor:
        return activation.rrelu(x, self.lower, self.upper)


class Hardtanh(Cell):
    """Layer form of `ops.hardtanh`."""

    @api
    def __init__(self, min_val: float = -1.0, max_val: float = 1.0) -> None:
        super().__init__()
        self.min_val = checks.real("min_val", min_val)
        self.max_val = checks.real("max_val", max_val, min_val, ends="(]")

    def construct(self, x: Tensor) -> Tensor:
        return activation.hardtanh(x, self.min_val, self.max_val)


class Threshold(Cell):
    """Layer form of `ops.threshold`."""

    @api
    def __init__(self, threshold: float, value: float) -> None:
        super().__init__()
        self.threshold = checks.real("threshold", threshold)
        self.value = checks.real("value", value)

    def construct(self, input_x: Tensor) -> Tensor:
        return activation.threshold(input_x, self.threshold, self.value)


class HShrink(Cell):
    """Layer form of `ops.hardshrink`."""

    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        self.hshrink = primitives.HShrink(lambd)

    def construct(self, input: Tensor) -> Tensor:
        return self.hshrink(input)


class SoftShrink(Cell):
    """Layer form of `ops.softshrink`."""

    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        self.softshrink = primitives.SoftShrink(lambd)

    def construct(self, input: Tensor) -> Tensor:
        return self.softshrink(input)


class GLU(Cell):
    """Layer form of `ops.glu`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.dim = checks.integer("axis", axis)

    def construct(self, x: Tensor) -> Tensor:
        return activation.glu(x, self.dim)


class GELU(Cell):
    """Layer form of `ops.gelu`. Unlike the function, it defaults to the "tanh" form."""

    @api
    def __init__(self, approximate: bool = True) -> None:
        super().__init__()
        self.approximate = "tanh" if checks.flag("approximate", approximate) else "none"

    def construct(self, x: Tensor) -> Tensor:
        if isinstance(self.approximate, bool):  # as 2.0 holds it
            return activation.gelu(x, "tanh" if self.approximate else "none")
        return activation.gelu(x, self.approximate)


class PReLU(Cell):
    """Layer form of `ops.prelu`. `w` gives the starting slopes."""

    prelu = on_demand(primitives.PReLU)

    @api
    def __init__(self, channel: int = 1, w: float | list[float] | Tensor = 0.25) -> None:
        super().__init__()
        channel = checks.integer("channel", channel, at_least=1)
        if not isinstance(checks.instance("w", w, float, np.floating, list, Tensor), Tensor):
            w = Tensor(w if isinstance(w, list) else [w] * channel, float32)
        self.w = Parameter(w, name="a")
        checks.shape_is("w", checks.floating("w", self.w._t), (channel,))

    def construct(self, x: Tensor) -> Tensor:
        slopes: Tensor = self.w
        if changes.prelu_clamps_slopes.holds:
            slopes = activation.relu(slopes)
            if self.training:
                effects.assign(self.w, slopes)
        prelu = self.prelu if "prelu" in self.__dict__ else activation.prelu
        return prelu(x, shaping.cast(slopes, shaping.dtype(x)))


class PReLUExt(Cell):
    """`mint.nn.PReLU`: `PReLU` with torch's argument and weight names."""

    @api
    def __init__(self, num_parameters: int = 1, init: float = 0.25, dtype: Type | None = None) -> None:
        super().__init__()
        slopes = [checks.real("init", init)] * checks.integer("num_parameters", num_parameters, at_least=1)
        self.weight = Parameter(Tensor(slopes, dtype or float32), name="weight")

    def construct(self, input: Tensor) -> Tensor:
        return activation.prelu(input, self.weight)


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


class Softmin(Cell):
    """Layer form of `ops.softmin`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)

    def construct(self, x: Tensor) -> Tensor:
        return activation.softmin(x, self.axis)


class Softmax2d(Cell):
    """`ops.softmax` over the channels of a CHW or NCHW tensor."""

    softmax = on_demand(primitives.Softmax, -3)

    @api
    def construct(self, x: Tensor) -> Tensor:
        x = wrap(checks.rank("x", unwrap(x), 3, 4))
        return self.softmax(x) if "softmax" in self.__dict__ else activation.softmax(x, -3)


class SoftmaxExt(Cell):
    """`mint.nn.Softmax`: `Softmax` with torch's default axis."""

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def construct(self, input: Tensor) -> Tensor:
        return activation.softmax_by_dim(input, self.dim)


class LogSoftmaxExt(Cell):
    """`mint.nn.LogSoftmax`: `LogSoftmax` with torch's default axis."""

    log_softmax = on_demand(primitives.LogSoftmaxExt)

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def construct(self, x: Tensor) -> Tensor:
        log_softmax = self.log_softmax if "log_softmax" in self.__dict__ else activation.log_softmax_by_dim
        return log_softmax(x, dim=self.dim)


_BY_NAME: dict[str, type[Cell]] = {
    "elu": ELU,
    "fast_gelu": FastGelu,
    "gelu": GELU,
    "hardtanh": Hardtanh,
    "hshrink": HShrink,
    "hsigmoid": HSigmoid,
    "hswish": HSwish,
    "leakyrelu": LeakyReLU,
    "logsigmoid": LogSigmoid,
    "logsoftmax": LogSoftmax,
    "logsoftmaxExt": LogSoftmaxExt,
    "mish": Mish,
    "prelu": PReLU,
    "preluExt": PReLUExt,
    "relu": ReLU,
    "relu6": ReLU6,
    "rrelu": RReLU,
    "sigmoid": Sigmoid,
    "silu": SiLU,
    "softmax": Softmax,
    "softmax2d": Softmax2d,
    "softmin": Softmin,
    "softshrink": SoftShrink,
    "softsign": Softsign,
    "tanh": Tanh,
    "tanhshrink": Tanhshrink,
    "threshold": Threshold,
}


def get_activation(name: str | None, prim_name: str | None = None) -> Cell | None:
    """A new layer of the named kind, with its default settings. `prim_name` is the caller to name in an error."""
    if name is not None and name not in _BY_NAME:
        raise KeyError(f"For {prim_name or 'get_activation'!r}, 'name' must be in {list(_BY_NAME)}, but got {name!r}.")
    return None if name is None else _BY_NAME[name]()
