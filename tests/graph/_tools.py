"""What the cases of graphs share."""

import functools
import warnings

import mindspore as ms
import numpy as np
from mindspore import nn

from tests.oracle import scenario

in_graph = functools.partial(scenario, modes=("graph",))


def tensor(*values):
    return ms.Tensor(np.array(values, np.float32))


def parameter(*values, name="p", trainable=True):
    return ms.Parameter(tensor(*values), name, trainable)


def cell(construct, **members):
    net = type("Net", (nn.Cell,), {"construct": construct})()
    for name, member in members.items():
        setattr(net, name, member)
    return net


def settled(value):
    """MindSpore's results may share memory that a later call changes."""
    if isinstance(value, (tuple, list)):
        return [settled(item) for item in value]
    return value.asnumpy().copy() if isinstance(value, ms.Tensor) else value


def thrice(net, *inputs):
    return [settled(net(*inputs)) for _ in range(3)]


def quietly(function):
    """For a case that changes what a graph has read. `test_constants.py` checks the warning."""

    @functools.wraps(function)
    def call():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* has changed since this graph first ran")
            return function()

    return call
