"""Writes to views and to their sources under a gradient."""

import mindspore as ms
from mindspore import Parameter, Tensor, mint, nn, ops

from tests.oracle import scenario
from tests.oracle.samples import count

VIEWS = [
    "a[0]",
    "a[:, 1:]",
    "a.view(6)",
    "a.reshape(3, 2)",
    "a.narrow(1, 1, 2)",
    "a.chunk(2)[0]",
    "a.split(2, 1)[1]",
    "a.T",
    "a.transpose(1, 0)[1]",
    "a.swapaxes(0, 1)",
    "a.expand_dims(0).squeeze()",
    "a.view(6)[1:5].view(2, 2)",
    "ops.unstack(a)[1]",
    "ops.diagonal(a)",
    "ops.stop_gradient(a)",
]
WRITES = ["b[0] = w", "a[0] = w", "b[b > 2] = w", "a[a > 2] = w", "b += w", "ops.assign(b, ops.ones_like(b) * w)"]
IN_PLACE = [
    "b.copy_(w)",
    "b.zero_()",
    "b.mul_(3)",
    "b.add_(w)",
    "a.mul_(3)",
    "a[1].add_(w)",
    "b[0] = w; a[:, 1] = w * w",
]
