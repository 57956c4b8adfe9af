"""Putting randomness out of the way. MindSpore compiles the stand-ins here, so they keep to what a graph allows."""

from __future__ import annotations

import contextlib
import functools
import importlib
import random
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .patches import around, force

ms: Any = importlib.import_module("mindspore")
ops, nn = ms.ops, ms.nn

_OPERATOR_MODULES = ("ops", "ops.operations", "ops.functional", "ops.composite", "ops.function", "mint")
_RANDOM_TRANSFORM = re.compile("Random|Augment|Cut[Oo]ut|CutMix|MixUp|Masking|Dither")
_CERTAIN: dict[str, dict[str, Any]] = {
    "RandomColorAdjust": {"brightness": (1, 1), "contrast": (1, 1), "saturation": (1, 1), "hue": (0, 0)},
    "RandomErasing": {"prob": 0.0},
    "RandomGrayscale": {"prob": 0.0},
    "RandomHorizontalFlip": {"prob": 1.0},
    "RandomResizedCrop": {"scale": (1.0, 1.0), "ratio": (1.0, 1.0)},
    "RandomVerticalFlip": {"prob": 1.0},
}
"""The arguments that leave a transform nothing to draw."""


def seed() -> None:
    """The script may go on to choose its own."""
    random.seed(1)
    ms.set_seed(1)
    ms.dataset.config.set_seed(1)


def divert_generators(is_script: Callable[[], bool], on_diverted: Callable[[], None]) -> None:
    """Keep NumPy's and Python's generators for the script, by giving others to initializers and to data workers.

    Those draw at other times on each side, which would shift what the script draws.
    """

    def divert(module: Any, name: str, spare: Any) -> None:
        own, other = getattr(module, name), getattr(spare, name)

        def draw(*args: Any, **kwargs: Any) -> Any:
            if is_script():
                return own(*args, **kwargs)
            if "seed" not in name and "state" not in name:
                on_diverted()
            return other(*args, **kwargs)

        setattr(module, name, draw)

    for module, spare in ((np.random, np.random.RandomState(2)), (random, random.Random(2))):
        for name in module.__all__:
            if hasattr(spare, name):
                divert(module, name, spare)
    default_rng = np.random.default_rng
    np.random.default_rng = lambda seed=None: default_rng(np.random.randint(2**31) if seed is None else seed)


def fix_transforms(on_random: Callable[[], None]) -> None:
    """`on_random` is called when the script makes one that stays random."""

    def make(original: Any, transform: Any, *args: Any, **kwargs: Any) -> None:
        if type(transform).__name__ not in _CERTAIN:
            on_random()
        original(transform, *args, **kwargs)

    topics = [f"dataset.{topic}" for topic in ("vision", "transforms", "audio")]
    older = [f"{topic}.{kind}_transforms" for topic in topics[:2] for kind in ("c", "py")]
    for module in _modules("dataset", *topics, *older):
        for name in filter(_RANDOM_TRANSFORM.search, dir(module)):
            if name == "RandomCropDecodeResize":
                setattr(module, name, functools.partial(_decode_and_resize, module))
            elif name in _CERTAIN:
                force(getattr(module, name), "__init__", **_CERTAIN[name])
            elif isinstance(getattr(module, name), type) and not name.endswith("Sampler"):
                around(getattr(module, name), "__init__", make)


def _decode_and_resize(vision: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    """MindSpore's own decodes the window alone, which changes the colours at its edge."""
    transforms = ms.dataset.transforms
    compose = transforms.c_transforms.Compose if vision.__name__.endswith("c_transforms") else transforms.Compose
    return compose([vision.Decode(), vision.RandomResizedCrop(size, *args, **kwargs)])


def stop_dropout() -> None:
    for name in ("Dropout", "Dropout1d", "Dropout2d", "Dropout3d"):
        for namespace in _modules("nn", "mint.nn"):
            if hasattr(namespace, name):
                getattr(namespace, name).construct = _pass_on
    for name in ("Dropout", "Dropout2D", "Dropout3D"):
        force(getattr(ops, name), "__init__", keep_prob=1.0)
    for name in ("RNN", "GRU", "LSTM", "MultiheadAttention"):
        if hasattr(nn, name):
            force(getattr(nn, name), "__init__", dropout=0.0)
    gives_mask = ms.__version__.startswith("1.")
    for name in ("dropout", "dropout1d", "dropout2d", "dropout3d"):
        _stand_in(name, _keep_with_mask if gives_mask else _keep, ("mint.nn.functional", *_OPERATOR_MODULES))


def _pass_on(self: Any, x: Any) -> Any:
    return x


def _keep(input: Any, p: float = 0.5, training: bool = True, seed: Any = None, inplace: bool = False) -> Any:
    return input


def _keep_with_mask(x: Any, p: float = 0.5, seed0: int = 0, seed1: int = 0) -> Any:
    return x, ops.ones_like(x)


def fix_operators() -> None:
    """Normal and uniform draws become a pattern that follows from their shape."""
    for stand_in in (StandardNormal, UniformReal, UniformInt, RandomChoiceWithMask):
        _stand_in(stand_in.__name__, stand_in, ("ops", "ops.operations"))
    for function in (standard_normal, normal, uniform, rand, randn, rand_like, randn_like, randint):
        is_alike_in_mint = function.__name__.startswith("rand") and function is not randint
        _stand_in(function.__name__, function, _OPERATOR_MODULES if is_alike_in_mint else _OPERATOR_MODULES[:-1])


def _modules(*names: str) -> list[Any]:
    """Those that this release has."""
    modules = []
    for name in names:
        with contextlib.suppress(ModuleNotFoundError):
            modules.append(importlib.import_module(f"mindspore.{name}"))
    return modules


def _stand_in(name: str, new: Any, module_names: tuple[str, ...]) -> None:
    for module in _modules(*module_names):
        if hasattr(module, name):
            setattr(module, name, new)


@ops.constexpr
def _pattern(is_normal: bool, shape: Any, dtype: Any = None) -> Any:
    shape = shape[0] if len(shape) == 1 and isinstance(shape[0], (tuple, list)) else shape
    lengths = [int(length) for length in (shape.asnumpy() if isinstance(shape, ms.Tensor) else shape)]
    generator = np.random.RandomState([0, *lengths])
    values = generator.standard_normal(lengths) if is_normal else generator.random_sample(lengths)
    return ms.Tensor(np.asarray(values, np.float32), dtype or ms.float32)


def standard_normal(shape: Any, seed: Any = None, seed2: Any = None) -> Any:
    return _pattern(True, shape)


def normal(shape: Any, mean: Any, stddev: Any, seed: Any = None) -> Any:
    return _pattern(True, shape) * stddev + mean


def uniform(shape: Any, minval: Any, maxval: Any, seed: Any = None, dtype: Any = ms.float32) -> Any:
    return (_pattern(False, shape) * (maxval - minval)).astype(dtype) + minval


def rand(*size: Any, dtype: Any = None, seed: Any = None, generator: Any = None) -> Any:
    return _pattern(False, size, dtype)


def randn(*size: Any, dtype: Any = None, seed: Any = None, generator: Any = None) -> Any:
    return _pattern(True, size, dtype)


def rand_like(input: Any, seed: Any = None, dtype: Any = None) -> Any:
    return _pattern(False, input.shape, input.dtype if dtype is None else dtype)


def randn_like(input: Any, seed: Any = None, dtype: Any = None) -> Any:
    return _pattern(True, input.shape, input.dtype if dtype is None else dtype)


def randint(low: int, high: int, size: Any, seed: Any = None, dtype: Any = None) -> Any:
    return uniform(size, low, high, None, ms.int64 if dtype is None else dtype)


class StandIn(nn.Cell):  # type: ignore[name-defined]
    """It takes the place of a Primitive."""

    def __init__(self, seed: int = 0, seed2: int = 0) -> None:
        super().__init__()

    def add_prim_attr(self, name: str, value: Any) -> StandIn:
        return self


class StandardNormal(StandIn):
    def construct(self, shape: Any) -> Any:
        return _pattern(True, shape)


class UniformReal(StandIn):
    def construct(self, shape: Any) -> Any:
        return _pattern(False, shape)


class UniformInt(StandIn):
    def construct(self, shape: Any, minval: Any, maxval: Any) -> Any:
        return uniform(shape, minval, maxval, None, ms.int32)


class RandomChoiceWithMask(StandIn):
    """It chooses the first."""

    def __init__(self, count: int = 256, seed: int = 0, seed2: int = 0) -> None:
        super().__init__()
        self.count = count
        self.first = ops.TopK(sorted=True)

    def construct(self, mask: Any) -> Any:
        scores, places = _ranks(mask.shape, self.count)
        flat = ops.concat((mask.astype(ms.float32).reshape(-1), ops.zeros((self.count,), ms.float32)))
        best, chosen = self.first(flat * scores, self.count)
        found = best > 0
        return ops.gather(places, chosen, 0) * found.astype(ms.int32).reshape(-1, 1), found


@ops.constexpr
def _ranks(shape: tuple[int, ...], padding: int) -> Any:
    """A falling score for each element and for the padding, and the coordinates of each."""
    places = np.pad(np.argwhere(np.ones(shape)), [(0, padding), (0, 0)])
    return ms.Tensor(np.arange(len(places), 0, -1, dtype=np.float32)), ms.Tensor(places.astype(np.int32))
