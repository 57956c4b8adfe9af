"""Starting values for Parameters. An initializer fills a NumPy array, so a user's own subclass works unchanged."""

import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._core.slot import Box
from ms_compat.common import _philox
from ms_compat.common.tensor import Tensor


class Initializer:
    """The base of all initializers. A subclass implements `_initialize`."""

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = kwargs

    def _initialize(self, arr: np.ndarray) -> Any:
        raise NotImplementedError("a subclass of Initializer must define '_initialize'.")

    @api
    def __call__(self, arr: np.ndarray) -> Any:
        return self._initialize(arr)


class _Settled(Initializer):
    """One whose values follow from the shape and a seed, so that they can be drawn later, and in pieces."""

    def _values(self, shape: tuple[int, ...]) -> Any:
        """A stream, which takes its seed now, or a constant."""
        raise NotImplementedError

    def _initialize(self, arr: np.ndarray) -> None:
        if isinstance(values := self._values(arr.shape), _philox.Stream):
            values.fill(arr)
        else:
            arr[...] = values

    @api
    def _plan(self, shape: tuple[int, ...], dtype: Any) -> Callable[[np.ndarray, Box], None] | None:
        """What fills an array with a piece of the values. None if a user has given this initializer other ones."""
        own = getattr(self._initialize, "__func__", None), type(self).__call__
        if own != (_Settled._initialize, Initializer.__call__):
            return None
        if isinstance(values := self._values(shape), _philox.Stream):
            return lambda array, box: values.fill_piece(array, shape, box)
        if not isinstance(values, numbers.Number):
            return None
        constant = _assignment(np.empty((), dtype), values)
        return lambda array, box: array.fill(constant[()])


class Constant(_Settled):
    """One value everywhere."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def _values(self, shape: tuple[int, ...]) -> Any:
        return self.value


class Zero(_Settled):
    """Zeros."""

    def _values(self, shape: tuple[int, ...]) -> int:
        return 0


class One(_Settled):
    """Ones."""

    def _values(self, shape: tuple[int, ...]) -> int:
        return 1


class Uniform(_Settled):
    """Uniform between `-scale` and `scale`."""

    def __init__(self, scale: float = 0.07) -> None:
        self.scale = scale

    def _values(self, shape: tuple[int, ...]) -> _philox.Stream:
        return _philox.uniform(-self.scale, self.scale)


class Normal(_Settled):
    """Normal. The standard deviation comes first."""

    def __init__(self, sigma: float = 0.01, mean: float = 0.0) -> None:
        self.sigma = sigma
        self.mean = mean

    def _values(self, shape: tuple[int, ...]) -> _philox.Stream:
        return _philox.normal(self.mean, self.sigma)


class TruncatedNormal(_Settled):
    """Normal, cut off at the values `a` and `b`, which do not scale with `sigma`."""

    def __init__(self, sigma: float = 0.01, mean: float = 0.0, a: float = -2.0, b: float = 2.0) -> None:
        self.sigma = sigma
        self.mean = mean
        self.a = a
        self.b = b

    def _values(self, shape: tuple[int, ...]) -> _philox.Stream:
        return _philox.truncated_normal(self.mean, self.sigma, self.a, self.b)


class _FanScaled(_Settled):
    """Zero mean, and a standard deviation that depends on the shape."""

    _normal = False

    def _std(self, shape: tuple[int, ...]) -> float:
        raise NotImplementedError

    def _values(self, shape: tuple[int, ...]) -> _philox.Stream:
        std = self._std(shape)
        return _philox.normal(0, std) if self._normal else _philox.uniform(-math.sqrt(3) * std, math.sqrt(3) * std)


class _Xavier(_FanScaled):
    def __init__(self, gain: float = 1) -> None:
        self.gain = gain

    def _std(self, shape: tuple[int, ...]) -> float:
        return self.gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(shape)))


class XavierUniform(_Xavier):
    """Uniform, with variance `gain**2 * 2 / (fan_in + fan_out)`."""


class XavierNormal(_Xavier):
    """Normal, with variance `gain**2 * 2 / (fan_in + fan_out)`."""

    _normal = True


class _He(_FanScaled):
    def __init__(self, negative_slope: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> None:
        self.negative_slope = negative_slope
        self.mode = mode
        self.nonlinearity = nonlinearity

    def _std(self, shape: tuple[int, ...]) -> float:
        gain = _calculate_gain(self.nonlinearity, self.negative_slope)
        return gain / math.sqrt(_calculate_correct_fan(shape, self.mode))


class HeUniform(_He):
    """Uniform, with the variance that keeps activations steady through `nonlinearity`."""


class HeNormal(_He):
    """Normal, with the variance that keeps activations steady through `nonlinearity`."""

    _normal = True


class VarianceScaling(_FanScaled):
    """Variance `scale / fan`. For "truncated_normal" every release draws uniform values, and so does this."""

    @api
    def __init__(self, scale: float = 1.0, mode: str = "fan_in", distribution: str = "truncated_normal") -> None:
        distributions = ("uniform", "truncated_normal", "untruncated_normal")
        self.scale = checks.real("scale", scale, 0, ends="()")
        self.mode = checks.one_of("mode", mode, ("fan_in", "fan_out", "fan_avg"))
        self.distribution = checks.one_of("distribution", distribution, distributions)
        self._normal = distribution == "untruncated_normal"

    def _std(self, shape: tuple[int, ...]) -> float:
        fan_in, fan_out = _calculate_fan_in_and_fan_out(shape)
        fan = {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[self.mode]
        return math.sqrt(self.scale / max(fan, 1))


class Identity(Initializer):
    """Ones on the diagonal of a matrix."""

    def _initialize(self, arr: np.ndarray) -> None:
        rows, columns = _with_rank(arr.shape, 2, 2)
        arr[...] = np.eye(rows, columns)


class Dirac(Initializer):
    """A convolution kernel that passes each input channel through, within each of `groups`."""

    def __init__(self, groups: int = 1) -> None:
        self.groups = groups

    def _initialize(self, arr: np.ndarray) -> None:
        outputs, inputs, *kernel = _with_rank(arr.shape, 3, 5)
        if outputs % self.groups:
            raise ValueError(f"'groups' must divide the first axis of shape {arr.shape}, but got {self.groups}.")
        arr[...] = 0
        centre: Any = (..., *(length // 2 for length in kernel))
        arr[centre] = np.tile(np.eye(outputs // self.groups, inputs), (self.groups, 1))


class Sparse(Initializer):
    """A normal matrix in which the fraction `sparsity` of each column is zero."""

    def __init__(self, sparsity: float, sigma: float = 0.01) -> None:
        self.sparsity = sparsity
        self.sigma = sigma

    def _initialize(self, arr: np.ndarray) -> None:
        rows, _ = _with_rank(arr.shape, 2, 2)
        _philox.normal(0, self.sigma).fill(arr)
        for column in arr.T:
            column[np.random.permutation(rows)[: math.ceil(self.sparsity * rows)]] = 0


class Orthogonal(Initializer):
    """Orthonormal rows or columns, times `gain`. The axes after the first count as one."""

    def __init__(self, gain: float = 1.0) -> None:
        self.gain = gain

    def _initialize(self, arr: np.ndarray) -> None:
        rows, *others = _with_rank(arr.shape, 2)
        noise = np.empty((rows, math.prod(others)), np.float32)
        _philox.normal(0, 1).fill(noise)
        wide = rows < noise.shape[1]
        basis, triangle = np.linalg.qr(noise.T if wide else noise)
        basis *= self.gain * np.sign(triangle.diagonal())  # the signs make the distribution uniform
        arr[...] = (basis.T if wide else basis).reshape(arr.shape)


Init: TypeAlias = Initializer | Tensor | str | float

_BY_NAME: dict[str, type[Initializer]] = {
    **{cls.__name__.lower(): cls for cls in (Zero, One, Uniform, Normal, TruncatedNormal, Identity, Dirac, Orthogonal)},
    **{cls.__name__.lower(): cls for cls in (XavierUniform, XavierNormal, HeUniform, HeNormal, VarianceScaling)},
    "zeros": Zero,
    "ones": One,
    "xavier_uniform": XavierUniform,
    "xavier_normal": XavierNormal,
    "he_uniform": HeUniform,
    "he_normal": HeNormal,
}


def _register(*aliases: str) -> Callable[[type[Initializer]], type[Initializer]]:
    """Decorates a user's Initializer, so that its name in lower case, and `aliases`, stand for it."""

    def register(cls: type[Initializer]) -> type[Initializer]:
        for name in (cls.__name__.lower(), *aliases):
            _BY_NAME.setdefault(name, cls)
        return cls

    return register


@api
def initializer(init: Init, shape: Ints | None = None, dtype: Type = float32) -> Tensor:
    """A tensor of `shape` from an Initializer, the name of one, or a number. A Tensor is returned as it is."""
    checks.instance("init", init, Initializer, Tensor, str, numbers.Number, bool)
    if isinstance(init, Tensor):
        if shape is not None:
            checks.shape_is("init", init._form, checks.integers("shape", shape))
        return init
    if isinstance(init, str):
        init = _BY_NAME[checks.one_of("init", init.lower(), sorted(_BY_NAME))]()
    elif not isinstance(init, Initializer):
        init = Constant(init)
    return Tensor(shape=None if shape is None else checks.integers("shape", shape, at_least=1), dtype=dtype, init=init)


def _with_rank(shape: Sequence[int], least: int, most: float = math.inf) -> Sequence[int]:
    if not least <= len(shape) <= most:
        expected = least if least == most else f"at least {least}" if most == math.inf else f"{least} to {most}"
        raise ValueError(f"the tensor must have {expected} axes, but got shape {tuple(shape)}.")
    return shape


# Users' own initializers import the helpers below by these private names.


def _assignment(arr: np.ndarray, num: Any) -> np.ndarray:
    arr[...] = num
    return arr


def _calculate_fan_in_and_fan_out(shape: Sequence[int]) -> tuple[int, int]:
    outputs, inputs, *kernel = _with_rank(shape, 2)
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _calculate_correct_fan(shape: Sequence[int], mode: str) -> int:
    fan_in, fan_out = _calculate_fan_in_and_fan_out(shape)
    return fan_in if checks.one_of("mode", mode.lower(), ("fan_in", "fan_out")) == "fan_in" else fan_out


def _calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else checks.real("negative_slope", param)) ** 2))
    linear = ["linear", "sigmoid", *(f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3))]
    gains = {"relu": math.sqrt(2), "tanh": 5 / 3, **dict.fromkeys(linear, 1.0)}
    return gains[checks.one_of("nonlinearity", nonlinearity, ["leaky_relu", *gains])]
