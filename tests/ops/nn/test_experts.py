"""Each way to route tokens gives what the experts, applied to one token at a time, give in NumPy."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import ops
from mindspore.ops import auto_generate as G
from numpy.testing import assert_allclose, assert_array_equal

from tests.oracle.samples import floats, given

X, W, BIAS = floats(5, 3), floats(4, 3, 3), floats(4, 3)
CHOSEN = np.array([[3, 0], [0, 1], [1, 0], [3, 1], [0, 3]])  # expert 2 gets nothing
SHARES = floats(5, 2)


def mixture(chosen=CHOSEN, shares=SHARES, bias=0 * BIAS):
    outputs = np.einsum("ti,tkio->tko", X.asnumpy(), W.asnumpy()[chosen]) + bias.asnumpy()[chosen]
    return (shares.asnumpy()[..., None] * outputs).sum(1)


def by_permuting(x, w):
    copies, places = ops.moe_token_permute(x, given(CHOSEN, "int32"))
    (y,) = G.GroupedMatmul(3, 0)([copies], [w], group_list=given([4, 7, 7, 10], "int64"))
    return ops.moe_token_unpermute(y, places, SHARES)


def test_permuting_and_its_gradients():
    assert_allclose(by_permuting(X, W).asnumpy(), mixture(), atol=1e-5)
    of_x, of_w = ms.grad(by_permuting, (0, 1))(X, W)
    shares = np.einsum("tk,tke->te", SHARES.asnumpy(), np.eye(4)[CHOSEN])
    assert_allclose(of_x.asnumpy(), shares @ W.asnumpy().sum(2), atol=1e-5)
    assert_allclose(of_w.asnumpy(), (shares.T @ X.asnumpy())[..., None].repeat(3, 2), atol=1e-5)


@pytest.mark.parametrize(("flag", "kind", "listed"), [(1, 0, [4, 7, 7, 10]), (2, 1, [4, 3, 0, 3])])
def test_the_second_form_of_routing(flag, kind, listed):
    copies, places, groups, _ = G.MoeInitRoutingV2()(X, given(CHOSEN, "int32"), 0, 0, 4, 0, flag, False)
    assert groups.tolist() == listed
    settings = {"group_list": groups, "split_item": 3, "group_type": 0, "group_list_type": kind}
    (y,) = G.GroupedMatmulV4()([copies], [W], [BIAS], **settings)
    assert_allclose(G.MoeTokenUnpermute()(y, places, SHARES).asnumpy(), mixture(bias=BIAS), atol=1e-5)


def test_a_capacity_drops_the_later_tokens():
    copies, places, _, counts = ops.moe_init_routing_v2(X, given(CHOSEN, "int32"), 0, 3, 4, 1, 0, True)
    assert counts.tolist() == [4, 3, 0, 3] and not copies[2].any()
    shares = SHARES.copy()
    shares[4, 0] = 0
    result = ops.moe_token_unpermute((copies @ W).reshape(12, 3), places, SHARES)
    assert_allclose(result.asnumpy(), mixture(shares=shares), atol=1e-5)


def test_only_some_copies_are_made():
    for copies, places, *_ in (
        G.MoeTokenPermute()(X, given(CHOSEN, "int64"), 7),
        ops.moe_init_routing_v2(X, given(CHOSEN, "int32"), 7, 0, 0, 0, 0, False),
    ):
        assert_array_equal(copies.asnumpy(), X.asnumpy()[[0, 1, 2, 4, 1, 2, 3]])
        restored = ops.moe_token_unpermute(copies, places).asnumpy().reshape(5, 2, 3)
        assert_array_equal(restored, X.asnumpy()[:, None] * (CHOSEN < 3)[..., None])


def test_the_first_form_from_gating_to_merging():
    logits = floats(5, 4)
    shares, chosen, rows = G.MoeGatingTopKSoftmax()(logits, None, 2)
    odds = np.exp(logits.asnumpy())
    assert_array_equal(chosen.asnumpy(), np.argsort(-odds)[:, :2])
    assert_allclose(shares.asnumpy(), -np.sort(-odds)[:, :2] / odds.sum(1, keepdims=True), atol=1e-6)
    assert G.MoeGatingTopKSoftmax()(logits, given([1, 0, 0, 0, 0], "bool"), 2)[1][0].tolist() == [4, 4]
    copies, places, in_order = G.MoeInitRouting()(X, rows, chosen, 5)
    ends = G.MoeComputeExpertTokens()(in_order, 4)
    (y,) = G.grouped_matmul([copies], [W.mT], group_list=ends, split_item=3, group_type=0, transpose_b=True)
    result = G.MoeFinalizeRouting()(y, X, 2 * X, BIAS, shares, places, chosen)
    assert_allclose(result.asnumpy(), 3 * X.asnumpy() + mixture(chosen.asnumpy(), shares, BIAS), atol=1e-5)


def test_choosing_within_the_best_groups():
    scores, bias = np.array([[0.9, 0.1, 0.6, 0.5, 0.2, 0.3]]), [0, 0, 0, 0, 0.5, 0.2]
    weights, chosen = G.FusedAddTopKDiv()(given(np.log(scores / (1 - scores))), given(bias), 3, 2, 2, 2, 0, True, 2.0)
    assert chosen.tolist() == [[4, 2]]
    assert_allclose(weights.asnumpy(), [[0.5, 1.5]], atol=1e-6)


def test_lists_of_products_and_rows_past_the_last_group():
    first, second = G.GroupedMatmul()([X, X[:2]], [W[0], W[1]], [BIAS[0], BIAS[1]])
    x, w, bias = X.asnumpy(), W.asnumpy(), BIAS.asnumpy()
    assert_allclose(ops.cat([first, second]).asnumpy(), [*x @ w[0] + bias[0], *x[:2] @ w[1] + bias[1]], atol=1e-5)
    (y,) = G.GroupedMatmul(3, 0)([X], [W], group_list=[0, 0, 3, 3])
    assert_allclose(y.asnumpy(), np.pad(x[:3] @ w[2], ((0, 2), (0, 0))), atol=1e-5)


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"group_list": [1, 0, 2, 5]}, ValueError),
        ({"group_list": None}, TypeError),
        ({"scale": [X]}, NotImplementedError),
    ],
)
def test_what_does_not_fit_is_named(change, error):
    with pytest.raises(error, match=next(iter(change))):
        G.GroupedMatmul(3, 0)([X], [W], **{"group_list": [1, 2, 3, 5], **change})
