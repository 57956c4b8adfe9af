"""Masks are random, so these compare what does not depend on them."""

import mindspore as ms
import numpy as np
from mindspore import nn, ops

from tests.oracle import BOTH_MODES, Operator, scenario

TABLE = [
    Operator(
        "no_dropping",
        [
            "ops.dropout(x, 0.5, False)",
            "ops.dropout(x, 0.0)",
            "nn.Dropout(0.5)(x)",
            "nn.Dropout(1.0).set_train()(x)",
            "ops.Dropout(1.0)(x)[0]",
        ],
        ["x=floats(2, 3)"],
    ),
    Operator(
        "no_dropping_of_channels",
        [
            "ops.dropout2d(x, 0.0)",
            "ops.dropout2d(x, 0.5, False)",
            "ops.dropout1d(x[0], 0.0)[None]",
            "ops.dropout3d(x[None], 0.0)[0]",
            "nn.Dropout1d()(x)",
            "nn.Dropout2d()(x)",
            "nn.Dropout3d()(x)",
            "mint.nn.Dropout()(x)",
            "mint.nn.Dropout2d()(x)",
            "F.dropout2d(x, 0.5, False)",
        ],
        ["x=floats(2, 3, 1, 2)", "x=ints(2, 3, 1, 2)"],
    ),
    Operator(
        "channel_masks",
        ["ops.Dropout2D(keep)(x)", "ops.Dropout3D(keep)(x[None])"],
        ["x=ints(1, 2, 1, 2), keep=1.0", "x=ints(1, 2, 1, 2), keep=0.0"],
        ["x=floats(2, 2), keep=0.5", "x=floats(1, 2, 1, 2), keep=1", "x=floats(1, 2, 1, 2), keep=1.5"],
    ),
    Operator(
        "bad_rates",
        ["nn.Dropout(**kw)"],
        [],
        ["kw=dict(keep_prob=0.0)", "kw=dict(keep_prob=1)", "kw=dict(p=1.0)", "kw=dict(p='a')"],
    ),
]


def dropped_and_scale(y):
    values = y.asnumpy()
    return round(float((values == 0).mean()), 1), np.unique(values)


@scenario(modes=BOTH_MODES)
def what_the_rate_means():
    x = ops.ones((100, 200))
    y, mask = ops.Dropout(0.8)(x)
    return {
        "positional": dropped_and_scale(nn.Dropout(0.9).set_train()(x)),
        "p": dropped_and_scale(nn.Dropout(p=0.9).set_train()(x)),
        "function": dropped_and_scale(ops.dropout(x, 0.9)),
        "primitive": (dropped_and_scale(y), np.array_equal(mask.asnumpy() != 0, y.asnumpy() != 0), mask.dtype),
    }


@scenario
def whole_channels_go():
    layers = {3: nn.Dropout1d(0.8), 4: nn.Dropout2d(0.8), 5: nn.Dropout3d(0.8)}
    results = [layer.set_train()(ops.ones((80, 100, *(2,) * (ndim - 2)))) for ndim, layer in layers.items()]
    return [(dropped_and_scale(y), float(np.ptp(y.asnumpy().reshape(8000, -1), 1).max())) for y in results]


@scenario
def the_primitive_holds_the_rate():
    layer = nn.Dropout(p=0.8).set_train()
    layer.p = 0.1
    return dropped_and_scale(layer(ops.ones((100, 200)))), layer.dropout.keep_prob


@scenario(releases=("2.10",))
def whether_a_rate_of_0_copies():
    def after_a_write(dropout):
        dropout(x := ops.ones(3), 0.0, True)[0] = 5
        return x

    dropout = ms.mint.nn.functional.dropout
    gradient = ms.grad(lambda x: dropout(x, 0.0) * x)(ops.arange(3.0))
    return after_a_write(dropout), after_a_write(ops.dropout), dropout(ops.ones(2, ms.int32), 0.0), gradient
