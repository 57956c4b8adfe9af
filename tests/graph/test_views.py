"""A write to one of `mint`'s views in a graph. MindSpore's CPU refuses most of these, so torch is the judge."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import mint, nn

X = np.arange(1, 7, dtype=np.float32).reshape(2, 3)

VIEWS = {
    "transpose": lambda api, y: api.transpose(y, 0, 1),
    "permute": lambda api, y: api.permute(y, (1, 0)),
    "select": lambda api, y: api.select(y, 1, -1),
    "narrow": lambda api, y: api.narrow(input=y, dim=1, start=1, length=2),
    "unsqueeze": lambda api, y: api.unsqueeze(y, 1),
    "a view of a view": lambda api, y: api.select(api.transpose(y, 0, 1), 0, 2),
    "an item of a view": lambda api, y: api.transpose(y, 0, 1)[1],
    "a view of an item": lambda api, y: api.narrow(y[1], 0, 0, 2),
}


def written(api, view, x):
    y = x * x
    other = api.select(y, 0, 1)
    view(api, y).mul_(3.0)
    return y * x + other


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_write_reaches_the_source_its_other_views_and_the_gradient(view):
    t = torch.tensor(X, requires_grad=True)
    expected = written(torch, view, t)
    expected.sum().backward()

    def function(x):
        return written(mint, view, x)

    graph, gradient = ms.jit(function), ms.jit(ms.grad(function))
    for _ in range(2):
        np.testing.assert_allclose(graph(ms.Tensor(X)).asnumpy(), expected.detach())
        np.testing.assert_allclose(gradient(ms.Tensor(X)).asnumpy(), t.grad)
    mapped = ms.vmap(function)(ms.Tensor(np.stack([X, X])))
    np.testing.assert_allclose(mapped.asnumpy()[1], expected.detach())


@pytest.mark.parametrize("cut", [lambda y: mint.chunk(y, 2), lambda y: mint.split(y, 1), lambda y: mint.unbind(y)])
def test_each_piece_is_a_view(cut):
    @ms.jit
    def function(x):
        y = x * 1
        first, second = cut(y)
        second.copy_(first)
        first += 10
        return y

    assert function(ms.Tensor(X)).tolist() == [[11, 12, 13], [1, 2, 3]]


def test_a_view_of_a_parameter_writes_to_it():
    class Cache(nn.Cell):
        def __init__(self):
            super().__init__()
            self.rows = ms.Parameter(np.zeros((2, 3), np.float32), requires_grad=False)

        @ms.jit
        def construct(self, x):
            mint.select(self.rows, 0, 1).add_(x)
            return self.rows.sum()

    cache = Cache()
    assert [cache(ms.Tensor(X[0])).item() for _ in range(3)] == [6, 12, 18]
    assert cache.rows.tolist() == [[0, 0, 0], [3, 6, 9]]


def test_a_broadcast_view_refuses_a_write():
    @ms.jit
    def function(x):
        return mint.broadcast_to(x * 1, (2, 2, 3)).add_(1.0)

    with pytest.raises(ValueError, match="broadcast"):
        function(ms.Tensor(X))
