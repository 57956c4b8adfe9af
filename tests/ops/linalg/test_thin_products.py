"""A few rows times large weights take other kernels on some processors. Only the rounding may show that."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, mint, nn, ops
from ms_compat._ops import _thin_products

pytestmark = pytest.mark.skipif(not ms.to_torch(ops.ones(1)).is_cpu, reason="only a CPU takes them")


@pytest.fixture(autouse=True)
def bands(monkeypatch):
    """The number of bands of each such product, as on six threads."""
    found, mm, bmm = [], torch.mm, torch.bmm
    monkeypatch.setattr(_thin_products, "SHORTEST_SIDE", 1)
    monkeypatch.setattr(torch, "mm", lambda a, b: found.append(1) or mm(a, b))
    monkeypatch.setattr(_thin_products, "PAYS", True)
    monkeypatch.setattr(_thin_products, "FEWEST_WEIGHTS", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 6)
    monkeypatch.setattr(torch, "bmm", lambda a, b: found.append(len(a)) or bmm(a, b))
    return found


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float32)


def assert_close(found, expected):
    assert (found.shape, found.asnumpy().dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(found.asnumpy(), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("batch", [(), (1,), (3,), (1, 1), (2, 1), (2, 3, 4)], ids=str)
@pytest.mark.parametrize(("height", "count"), [(1, 0), (9, 0), (8, 4), (10, 5), (12, 6)])
def test_each_spelling(batch, height, count, bands):
    x, w, b = normal(*batch, 5), normal(height, 5), normal(height)
    assert_close(ops.dense(Tensor(x), Tensor(w)), x @ w.T)
    assert_close(mint.nn.functional.linear(Tensor(x), Tensor(w), Tensor(b)), x @ w.T + b)
    assert_close(nn.Dense(5, height, Tensor(w), Tensor(b))(Tensor(x)), x @ w.T + b)
    assert bands == ([1] * 3 if np.prod(batch) > 1 else [count] * 3 * bool(count))


def test_a_product_with_transposed_weights(bands):
    x, w = normal(3, 5), normal(8, 5)
    assert_close(ops.MatMul(transpose_b=True)(Tensor(x), Tensor(w)), x @ w.T)
    assert_close(Tensor(x) @ Tensor(w).T, x @ w.T)
    assert bands == [1, 1]


PICKS = [lambda x: x[:, ::2], lambda x: x.T[2:5], lambda x: x[1:2, 3:8], lambda x: x[3, ::2], lambda x: x.T[2:3]]


@pytest.mark.parametrize("pick", PICKS)
def test_rows_in_any_layout(pick, bands):
    x, w = normal(5, 10), normal(8, 5)
    y = ops.dense(pick(Tensor(x)), Tensor(w))
    assert_close(y, pick(x) @ w.T)
    assert y.is_contiguous() and len(bands) == 1


def test_what_is_not_finite_stays_in_its_row_and_column():
    x, w = normal(3, 5), normal(8, 5)
    x[1, 2], w[6, 0] = np.inf, np.nan
    assert_close(ops.dense(Tensor(x), Tensor(w)), x @ w.T)


def test_other_products_are_left_to_torch(bands):
    w = normal(8, 5)
    for x in (normal(33, 5), normal(0, 5), normal(2, 5).astype(np.float64)):
        assert_close(ops.dense(Tensor(x), Tensor(w.astype(x.dtype))), x @ w.T)
    assert_close(ops.dense(Tensor(normal(2, 8)), Tensor(w).T), normal(2, 8) @ w)
    assert_close(ms.vmap(ops.dense, (0, None))(Tensor(normal(4, 2, 5)), Tensor(w)), normal(4, 2, 5) @ w.T)
    assert_close(ms.grad(ops.dense)(Tensor(normal(1, 5)), Tensor(w)), w.sum(0, keepdims=True))
    assert not bands


def test_the_bias_alone_gets_its_gradient():
    gradient = ms.grad(ops.dense, 2)(Tensor(normal(3, 5)), Tensor(normal(8, 5)), Tensor(normal(8)))
    assert_close(gradient, np.full(8, 3, np.float32))


@pytest.mark.parametrize("shapes", [[(2, 4), (8, 5)], [(10,), (8, 5)], [(2, 5), (8, 5), (7,)]], ids=str)
def test_shapes_that_do_not_fit_are_refused(shapes):
    with pytest.raises(ValueError, match="For 'dense'"):
        ops.dense(*[Tensor(normal(*shape)) for shape in shapes])


def test_an_exporter_sees_the_plain_product(tmp_path):
    ms.export(nn.Dense(5, 8), Tensor(normal(1, 5)), file_name=str(tmp_path / "dense"), file_format="MINDIR")
    assert b"BatchMatMul" not in (tmp_path / "dense.mindir").read_bytes()
