"""With a seed, the initializers give MindSpore's very values."""

import mindspore as ms
import numpy as np
from mindspore import Parameter, nn
from mindspore.common import initializer as init
from mindspore.common.initializer import initializer

from tests.oracle import given, raised, scenario


def drawn(how, shape, dtype=ms.float32):
    return Parameter(initializer(how, shape, dtype), "p").asnumpy()


@scenario
def by_name():
    ms.set_seed(3)
    names = (
        "zeros One uniform normal TruncatedNormal xavier_uniform XavierNormal he_uniform HeNormal orthogonal identity"
    )
    return {name: drawn(name, (3, 4)) for name in names.split()}, np.random.rand()


@scenario
def with_settings():
    ms.set_seed(4)
    shape = (4, 3, 2)
    return [
        drawn(init.Normal(0.5), shape),
        drawn(init.Normal(2, 10), (5,)),
        drawn(init.Uniform(3), shape),
        drawn(init.TruncatedNormal(1.5), shape),
        drawn(init.XavierUniform(2), shape),
        drawn(init.XavierNormal(2), shape),
        drawn(init.HeUniform(0.3, "fan_out"), shape),
        drawn(init.HeNormal(nonlinearity="tanh"), shape),
        drawn(init.VarianceScaling(), shape),
        drawn(init.VarianceScaling(2.0, "fan_avg", "untruncated_normal"), shape),
        drawn(init.VarianceScaling(2.0, "fan_out", "uniform"), shape),
        drawn(init.Orthogonal(2.0), shape),
        drawn(init.Orthogonal(), (5, 2)),
        drawn(init.Sparse(0.4, 1.0), (5, 3)),
        drawn(init.Dirac(2), (4, 3, 3, 2)),
        drawn(init.Constant(2.5), (2,), ms.float16),
        drawn(7, (2,), ms.int32),
        drawn(init.Normal(1.0), (), ms.float64),
    ]


@scenario(releases=["2.10"])
def truncated_between_bounds():
    ms.set_seed(5)
    return drawn(init.TruncatedNormal(2.0, 1.0, 0.0, 5.0), (8,))


@scenario
def far_into_a_large_tensor():
    ms.set_seed(6)
    return [drawn(how, (300, 701)).ravel()[::9973] for how in (init.Normal(1.0), init.Uniform(1.0))]


@scenario
def defaults_of_layers():
    ms.set_seed(7)
    layers = nn.Dense(3, 2), nn.Conv2d(2, 2, 2, has_bias=True), nn.Embedding(3, 2), nn.Embedding(3, 2, False, "uniform")
    return [[100 * p.asnumpy() for p in layer.get_parameters()] for layer in layers], ms.get_seed()


class FanCount(init.Initializer):
    def _initialize(self, arr):
        init._assignment(arr, sum(init._calculate_fan_in_and_fan_out(arr.shape)) * init._calculate_gain("relu"))


@scenario
def a_users_own():
    return drawn(FanCount(), (2, 3, 2))


@scenario
def bad_input():
    return [
        raised(drawn, "unknown", (2,)),
        raised(drawn, np.ones(2), (2,)),
        raised(drawn, "zeros", (0, 2)),
        raised(drawn, given([1, 2]), (3,)),
        raised(drawn, "xavier_uniform", (2,)),
        raised(drawn, "identity", (2, 2, 2)),
        raised(drawn, init.HeNormal(mode="fan"), (2, 2)),
        raised(drawn, init.HeNormal(nonlinearity="cube"), (2, 2)),
        raised(drawn, init.Normal(-1), (2,)),
        raised(drawn, init.Dirac(2), (3, 3, 3)),
        raised(init.VarianceScaling, 0),
        raised(ms.set_seed, -1),
        raised(ms.set_seed, 1.0),
    ]


@scenario(tolerance=1e-6)
def tails_of_a_truncated_normal():
    ms.set_seed(7)
    ordered = np.sort(drawn(init.TruncatedNormal(), (200_000,))) * 100
    return ordered[:8], ordered[-8:]
