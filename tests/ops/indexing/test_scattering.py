"""Gathering and scattering against NumPy, on random input and where MindSpore's CPU cannot show the result."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import Parameter, Tensor, mint, nn, ops
from numpy.testing import assert_allclose, assert_array_equal

import ms_compat

UFUNCS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
}


def ids(values):
    return Tensor(np.array(values, "int32"))


@pytest.mark.parametrize("kind", UFUNCS)
def test_a_repeated_coordinate_applies_each_update(kind):
    random = np.random.default_rng(0)
    for _ in range(10):
        shape = tuple(random.integers(1, 4, random.integers(1, 4)))
        depth = random.integers(1, len(shape) + 1)
        coordinates = random.integers(0, shape[:depth], (2, 4, depth))
        x, updates = random.uniform(-2, 2, shape), random.uniform(0.5, 2, (2, 4, *shape[depth:]))
        found = getattr(ops, f"tensor_scatter_{kind}")(Tensor(x), Tensor(coordinates), Tensor(updates))
        UFUNCS[kind].at(x, tuple(np.moveaxis(coordinates, -1, 0)), updates)
        assert_allclose(found.asnumpy(), x)


def test_the_last_of_many_updates_wins():
    rows = np.random.default_rng(0).integers(0, 3, 5000)
    updates = np.arange(5000 * 16, dtype="float32").reshape(-1, 16)
    found = ops.scatter_update(Parameter(ops.zeros((3, 16))), Tensor(rows), Tensor(updates))
    assert_array_equal(found.asnumpy(), updates[[np.flatnonzero(rows == row)[-1] for row in range(3)]])


def test_half_divisors_do_not_overflow():
    x, divisors = Tensor([60000], ms.float16), Tensor([300, 400], ms.float16)
    assert ops.tensor_scatter_div(x, ids([[0], [0]]), divisors).asnumpy() == 0.5


ROW = ops.ones((1, 32))
BY_POSITION = {
    "gather_nd": lambda x, i: ops.gather_nd(x, i[None]),
    "gather_elements": lambda x, i: ops.gather_elements(x, 0, i[None]),
    "take": lambda x, i: ops.take(x[:, 0], i),
    "take_raising": lambda x, i: x.take(i, 0, "raise"),
    "embedding": lambda x, i: ops.embedding(i, x),
    "embedding_with_limit": lambda x, i: ops.embedding(i, x, max_norm=1.0),
    "scatter": lambda x, i: x.scatter_(0, i[None], 1.0),
    "index_add": lambda x, i: x.index_add_(0, i, ROW),
    "index_copy": lambda x, i: x.index_copy_(0, i, ROW),
    "index_fill": lambda x, i: x.index_fill_(0, i, 1),
    "put": lambda x, i: x[:, 0].put_(i, ROW[0, :1]),
    **{kind: lambda x, i, kind=kind: getattr(ops, f"Scatter{kind}")()(x, i, ROW) for kind in ("Update", "Mul", "Max")},
    **{kind: lambda x, i, kind=kind: getattr(ops, f"Scatter{kind}")()(x, i[None], ROW) for kind in ("NdAdd", "NdMin")},
}


@pytest.mark.parametrize("position", [3, -4, 2**31 - 1])
@pytest.mark.parametrize("name", BY_POSITION)
@pytest.mark.device_assert
def test_an_index_out_of_range_is_named_and_changes_nothing(name, position):
    x = ops.zeros((3, 32))
    with pytest.raises(RuntimeError, match=rf"For '\w+', '\w+' must .* but holds \[?{position}"):
        BY_POSITION[name](x, ids([position]))
    assert not x.any()


def test_an_in_place_method_reaches_the_source_of_a_view():
    x = ops.zeros((2, 3))
    x[1].scatter_(0, ids([2]), 5.0).scatter_(0, ids([2, 2]), Tensor([2.0, 3.0, 9.0]), reduce="multiply")
    assert_array_equal(x.asnumpy(), [[0, 0, 0], [0, 0, 30]])


def test_put_accumulates_at_positions_in_the_flattened_tensor():
    x = ops.ones((2, 2)).put_(ids([[-1, 3], [0, 3]]), Tensor([1.0, 2.0, 3.0, 4.0]), accumulate=True)
    assert_array_equal(x.asnumpy(), [[4, 1], [1, 8]])


@pytest.mark.parametrize(("api", "left"), [("2.0", [0, 2]), ("2.10", [0, 0])])
def test_the_index_add_method_changes_its_tensor_in_the_older_release_alone(api, left):
    ms_compat.set_api(api)
    x = ops.zeros(2)
    assert_array_equal(x.index_add(0, ids([1]), Tensor([2.0])).asnumpy(), [0, 2])
    assert_array_equal(x.asnumpy(), left)


@pytest.mark.parametrize("mode", ["raise", "wrap", "clip"])
def test_choose_keeps_fractions(mode):
    random = np.random.default_rng(0)
    choices, index = random.normal(size=(3, 2, 4)), random.integers(*((0, 3) if mode == "raise" else (-5, 5)), 4)
    assert_array_equal(Tensor(index).choose(Tensor(choices), mode).asnumpy(), index.choose(choices, mode=mode))


def test_an_empty_half_segment_gives_a_finite_limit():
    x = Tensor([1], ms.float16)
    assert_array_equal(ops.unsorted_segment_max(x, ids([0]), 2).asnumpy(), [1, -65504])


def table_gradient(layer, index):
    (gradient,) = ms.grad(layer, None, layer.trainable_params())(ids(index))
    return gradient.asnumpy()[:, 0]


def test_the_padding_row_of_mint_embedding_is_zero_and_does_not_train():
    layer = mint.nn.Embedding(4, 2, padding_idx=-1)
    assert_array_equal(layer.weight.asnumpy().any(1), [True, True, True, False])
    assert_array_equal(table_gradient(layer, [3, 1, 1]), [0, 2, 0, 0])


def test_mint_embedding_can_divide_gradients_by_frequency():
    assert_array_equal(table_gradient(mint.nn.Embedding(3, 2, scale_grad_by_freq=True), [2, 1, 1]), [0, 1, 1])


def test_mint_embedding_limits_the_rows_that_it_uses_in_the_table():
    layer = mint.nn.Embedding(3, 2, max_norm=1.0, _weight=Tensor([[3, 4], [0.3, 0.4], [6, 8]]))
    assert_array_equal(table_gradient(layer, [0, 0, 1]), [2, 1, 0])
    assert_allclose(layer.weight.asnumpy(), [[0.6, 0.8], [0.3, 0.4], [6, 8]], rtol=1e-6)


def test_mint_embedding_starts_standard_normal():
    ms.set_seed(0)
    assert mint.nn.Embedding(100, 100).weight.asnumpy().std() == pytest.approx(1, abs=0.05)


def test_embedding_lookup_limits_each_row_of_its_result():
    layer = nn.EmbeddingLookup(3, 2, Tensor([[3, 4], [0.3, 0.4], [5, 12]]), max_norm=1.0)
    assert_allclose(layer(ids([[0, 1, 2, 7]])).asnumpy(), [[[0.6, 0.8], [0.3, 0.4], [5 / 13, 12 / 13], [0, 0]]], 1e-6)


def test_embedding_lookup_has_a_dense_gradient():
    assert_array_equal(table_gradient(nn.EmbeddingLookup(3, 2), [2, 2, 0, 7, -1]), [1, 0, 2])


def test_gradients_at_a_repeated_or_overwritten_coordinate():
    x, updates = Tensor([2.0, 1.0]), Tensor([3.0, 5.0])
    found = ms.grad(lambda x, v: ops.tensor_scatter_mul(x, ids([[0], [0]]), v), (0, 1))(x, updates)
    assert [gradient.tolist() for gradient in found] == [[15, 1], [10, 6]]
    assert ms.grad(lambda x: ops.scatter_nd_update(x, ids([[0]]), updates[:1]))(x).tolist() == [0, 1]


@pytest.mark.parametrize(
    "place",
    [
        lambda i, v: ops.scatter_nd(i[:, None], v, (3,)),
        lambda i, v: ops.tensor_scatter_elements(ids([0, 0, 0]), i, v),
        lambda i, v: ops.unsorted_segment_sum(v, i, 3),
        lambda i, v: ids([0, 0, 0]).index_put([i], v),
    ],
)
def test_integer_updates_have_gradients(place):
    assert ms.grad(lambda v: place(ids([2, 0]), v) * ids([5, 6, 7]))(ids([1, 1])).tolist() == [7, 5]
