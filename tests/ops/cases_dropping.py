"""Masks are random, so these compare what does not depend on them."""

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
