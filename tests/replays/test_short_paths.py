"""On random calls, good and bad, a short path does what the body does: its values, errors, gradients and views."""

import random

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import mint, ops
from ms_compat._ops import _short_paths

TYPES = [ms.float32] * 4 + [ms.float16, ms.bfloat16, ms.int32, ms.uint32, ms.bool_, ms.complex64]


class Draws(random.Random):
    def tensor(self, shape=None, dtype=None):
        shape = [self.choice([0, 1, 2, 2, 3, 3]) for _ in range(self.randrange(4))] if shape is None else shape
        return ms.Tensor(np.arange(1, 1 + np.prod(shape, dtype=int)).reshape(shape), dtype or self.choice(TYPES))

    def beside(self, x, shape):
        return self.choice([self.tensor(shape, x.dtype)] * 4 + [self.tensor(shape), self.tensor(), None, 1.0])

    def int(self):
        return self.choice([*range(-3, 4), 0, 1, -1, True, np.int64(1), 1.0, None, ms.Tensor(1)])

    def shape(self, x):
        return self.choice([(-1,), (1, *x.shape), x.shape[::-1], [*x.shape], (), (self.int(), self.int())])

    def item(self):
        bounds = [self.choice([None, None, self.int()]) for _ in range(3)]
        return self.choice([slice(*bounds), slice(*bounds[:2]), slice(None), None, ..., self.int()])


CALLS = {
    "item": lambda x, draw: x[draw.item()],
    "items": lambda x, draw: x[tuple(draw.item() for _ in range(draw.randrange(4)))],
    "reshape": lambda x, draw: x.reshape(draw.shape(x)),
    "view": lambda x, draw: x.view(*draw.shape(x)),
    "broadcast_to": lambda x, draw: x.broadcast_to(draw.shape(x)),
    "swapaxes": lambda x, draw: x.swapaxes(draw.int(), draw.int()),
    "unsqueeze": lambda x, draw: x.unsqueeze(draw.int()),
    "to": lambda x, draw: x.to(draw.choice([x.dtype, x.dtype, *TYPES, np.float32, None])),
    "cast": lambda x, draw: ops.cast(x, draw.choice([x.dtype, x.dtype, *TYPES, np.float32, None])),
    "cat": lambda x, draw: mint.cat((x, draw.beside(x, x.shape)), draw.int()),
    "matmul": lambda x, draw: x @ draw.beside(x, (*x.shape[-1:], 2)),
    "bmm": lambda x, draw: ops.bmm(x, draw.beside(x, (*x.shape[:-2], *x.shape[-1:], 2))),
    "dense": lambda x, draw: ops.dense(x, draw.beside(x, (2, *x.shape[-1:])), draw.beside(x, (2,))),
    "mean": lambda x, draw: x.mean(draw.int(), draw.choice([True, False, 1])),
}


def described(x):
    return x.dtype, x.shape, str(x.asnumpy().tolist())


def outcome(call, seed):
    draw = Draws(seed)
    x = draw.tensor()
    x = ms.Parameter(x) if draw.random() < 0.2 else x
    found = []

    def use(x):
        found.extend([described(y := call(x, draw)), y is x])
        total = (y * y).sum() if y.dtype is ms.float32 else ms.Tensor(0.0)
        for written, value in draw.sample([(x, 0), (y, 1)], 2):
            written[...] = value
            found.extend([described(x), described(y)])
        return total

    try:
        if x.dtype is ms.float32 and draw.random() < 0.5:
            found.append(described(ms.grad(lambda x: use(x * 2))(x)))
        else:
            with torch.set_grad_enabled(draw.random() < 0.8):
                use(x)
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        found.append(repr(error))
    return found


@pytest.mark.device_assert  # an index that is a Tensor may be out of range
@pytest.mark.filterwarnings("ignore:Casting complex values")
@pytest.mark.parametrize("release", ["2.0", "2.10"])
@pytest.mark.parametrize("name", CALLS)
def test_a_short_path_does_what_the_body_does(name, release, monkeypatch):
    ms.set_api(release)
    found = [outcome(CALLS[name], seed) for seed in range(300)]
    monkeypatch.setattr(_short_paths, "IS_ON", False)
    for seed, each in enumerate(found):
        assert each == outcome(CALLS[name], seed), seed
    assert sum(len(each) > 2 for each in found) > 10
