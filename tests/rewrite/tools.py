"""What the tests of `rewrite` share."""

import contextlib

import mindspore as ms
import numpy as np
import pytest
from mindspore import nn
from mindspore.rewrite import Node, ScopedValue

from ms_compat._core import tree as trees
from tests.rewrite.networks import batch


class Shift(nn.Cell):
    def __init__(self, by=1.0):
        super().__init__()
        self.by = by

    def construct(self, x):
        return x + self.by


def call(cell, target, *args, **options):
    """A node for `target = cell(*args)`."""
    return Node.create_call_cell(cell, [target], ScopedValue.create_name_values(args), **options)


def in_place_of(node, cell, **options):
    return Node.create_call_cell(cell, node.get_targets(), node.get_args(), **options)


def results(net):
    """The outputs, and the gradients of the input and of the weights."""

    def loss(x):
        outputs = []
        trees.map_leaves(outputs.append, net(x), ms.Tensor)
        return sum((y * y).sum() for y in outputs), outputs

    ms.set_seed(1)
    (_, outputs), (dx, dw) = ms.value_and_grad(loss, 0, net.trainable_params(), has_aux=True)(batch())
    return [x.asnumpy() for x in (*outputs, dx, *dw)]


def assert_gives(tree, expected):
    np.testing.assert_allclose(tree.get_network()(batch()).asnumpy(), expected.asnumpy(), 1e-6, 1e-6)


def state(tree):
    nodes = [(node, node.get_name(), node.get_targets(), node.get_args()) for node in tree.all_nodes()]
    return nodes, list(tree.nodes()), tree.get_code()


@contextlib.contextmanager
def refused(tree, kind, match):
    """The edit must raise, and leave `tree` as it was."""
    before = state(tree)
    with pytest.raises(kind, match=match):
        yield
    assert state(tree) == before
