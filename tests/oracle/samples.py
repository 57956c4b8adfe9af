"""Repeatable inputs. The text of a sample or a spelling may use every public name here."""

from functools import cache as _cache

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

nan, inf = np.nan, np.inf


@_cache
def _drawn(distribution, seed, shape, *bounds):
    """Seeding takes longer than most calls of a table do."""
    return getattr(np.random.RandomState([seed, *shape]), distribution)(*bounds, size=shape)


def given(values, dtype="float32"):
    if dtype == "bfloat16":
        return given(values).astype(ms.bfloat16)
    return Tensor(np.array(values, dtype))


def floats(*shape, seed=0, dtype="float32"):
    """Values on both sides of zero, with no ties."""
    return given(_drawn("standard_normal", seed, shape), dtype)


def positive(*shape, seed=0, dtype="float32"):
    return given(_drawn("uniform", seed, shape, 0.25, 2), dtype)


def ints(*shape, low=1, high=9, seed=0, dtype="int32"):
    return given(_drawn("randint", seed, shape, low, high), dtype)


def bools(*shape, seed=0):
    return ints(*shape, low=0, high=2, seed=seed, dtype="bool")


def count(*shape, dtype="float32"):
    """0, 1, 2 and so on."""
    return given(np.arange(np.prod(shape, dtype=int)).reshape(shape), dtype)


def param(x):
    return Parameter(x, name="p")


def put(x, index, value):
    """Index assignment as an expression."""
    x = x.copy()
    x[index] = value
    return x


NAMESPACE = {
    **{name: value for name, value in globals().items() if not name.startswith("_")},
    "Parameter": Parameter,
    "nn": nn,
    "ops": ops,
    "s": np.s_,
    **({"mint": ms.mint, "F": ms.mint.nn.functional} if hasattr(ms, "mint") else {}),
}
