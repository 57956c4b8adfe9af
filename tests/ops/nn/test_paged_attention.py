"""The operators that serve a language model, against NumPy."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import ops
from numpy.testing import assert_allclose, assert_array_equal

from tests.oracle.samples import floats, given

ANGLES = np.arange(6)[:, None] * np.array([1.0, 0.3])
TABLES = np.array([[5, 1, -1], [0, 4, 2], [3, -1, -1]])
LENGTHS = np.array([3, 6, 2])


@pytest.mark.parametrize("neighbours", [0, 1])
@pytest.mark.parametrize(
    ("form", "tokens", "given_ids", "positions", "rows"),
    [
        (0, (2, 2), [[4, 5], [0, 2]], [4, 5, 0, 2], range(6)),
        (2, (2, 2), [1, 2], [0, 1, 0, 1], range(6)),  # padded prompts
        (2, (2, 2), [1, 2], [0, 1, 0, 1], [0, 1, 0, 1]),
        (2, (1, 5), [2, 3], [0, 1, 0, 1, 2], range(6)),  # joined prompts
        (2, (6,), [2, 4], [0, 1, 0, 1, 2, 3], range(6)),  # as many as the table has rows
        (2, (5,), [2, 3], [0, 1, 0, 1, 2], [0, 1, 0, 1, 2]),
        (2, (3,), [5, 2], [3, 4, 1], [3, 4, 1]),  # a later chunk
        (2, (2,), [5, 3], [4, 2], [4, 2]),  # one new token each
        (2, (2, 1), [5, 3], [4, 2], [4, 2]),
    ],
)
def test_rotation_by_position(neighbours, form, tokens, given_ids, positions, rows):
    real, imaginary = ([0, 2], [1, 3]) if neighbours else ([0, 1], [2, 3])
    angles = (ANGLES.repeat(2, 1) if neighbours else np.tile(ANGLES, 2))[list(rows)]
    inputs = floats(*tokens, 8), floats(*tokens, 4)
    results = ops.ApplyRotaryPosEmb(form + neighbours)(
        *inputs, given(np.cos(angles)), given(np.sin(angles)), given(given_ids, "int32")
    )
    for before, after in zip(inputs, results, strict=True):
        assert after.shape == before.shape
        x, y = (t.asnumpy().reshape(len(positions), -1, 4) for t in (before, after))
        expected = (x[..., real] + 1j * x[..., imaginary]) * np.exp(1j * ANGLES[positions][:, None])
        assert_allclose(y[..., real] + 1j * y[..., imaginary], expected, atol=1e-5)


@pytest.mark.parametrize("api", ["2.0", "2.10"])
@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
@pytest.mark.parametrize("kind", [ms.Tensor, ms.Parameter])
def test_caching_writes_the_slots_and_skips_padding(api, mode, kind):
    class Fill(ms.nn.Cell):
        def construct(self, new, caches, slots):
            return ops.ReshapeAndCache()(new, -new, caches[0], caches[1], slots)

    ms.set_api(api)
    ms.set_context(mode=mode)
    new, caches = floats(1, 3, 4), [kind(ops.zeros((3, 2, 2, 2))) for _ in range(2)]
    Fill()(new, caches, given([3, -1, 0], "int32"))
    expected = np.zeros((6, 4), "float32")
    expected[[3, 0]] = new.asnumpy()[0, [0, 2]]
    assert_array_equal([cache.asnumpy().reshape(6, 4) for cache in caches], [expected, -expected])


def filled():
    """Each sequence's keys and values, and caches that hold NaN in all other slots."""
    pairs = [[floats(n, 2, 3, seed=seed) for seed in range(2)] for n in LENGTHS]
    caches = [ops.full((6, 2, 2, 3), np.nan, dtype=ms.float32) for _ in range(2)]
    for table, (k, v) in zip(TABLES, pairs, strict=True):
        places = np.arange(len(k))
        ops.ReshapeAndCache()(k, v, *caches, given(table[places // 2] * 2 + places % 2, "int32"))
    return [[x.asnumpy().repeat(2, 1) for x in pair] for pair in pairs], caches


def attention(q, k, v, bias=0):
    weights = np.exp(0.5 * np.einsum("hd,khd->hk", q.reshape(4, 3), k) + bias)
    return np.einsum("hk,khd->hd", weights / weights.sum(1, keepdims=True), v)


WHERE = given(TABLES, "int32"), given(LENGTHS, "int32")


@pytest.mark.parametrize("shape", [(3, 12), (3, 1, 12), (3, 4, 3)])
def test_one_new_token_each(shape):
    q, (pairs, caches) = floats(*shape), filled()
    expected = np.reshape([attention(row, *pair) for row, pair in zip(q.asnumpy(), pairs, strict=True)], shape)
    for given_caches in (caches, [cache.reshape(6, 2, 6) for cache in caches]):
        assert_allclose(ops.PagedAttention(4, 0.5, 2)(q, *given_caches, *WHERE).asnumpy(), expected, atol=1e-5)


@pytest.mark.parametrize("counts", [[2, 2, 2], [1, 3, 2]])
def test_several_new_tokens_see_their_past(counts):
    q, (pairs, caches) = floats(6, 12), filled()
    tokens = [(i, seen + 1) for i, count in enumerate(counts) for seen in range(LENGTHS[i] - count, LENGTHS[i])]
    expected = [
        attention(row, *(x[:seen] for x in pairs[i])).ravel()
        for row, (i, seen) in zip(q.asnumpy(), tokens, strict=True)
    ]
    mask, sizes = given([(np.arange(8) >= seen) * -1e4 for _, seen in tokens]), given(counts, "int32")
    for result in (
        ops.PagedAttention(4, 0.5, 2)(q, *caches, *WHERE, None, None, mask, sizes),
        ops.PagedAttention(4, 0.5, 2, mask_mode="TRAPEZOIDAL")(q, *caches, *WHERE, q_seq_lens=sizes),
    ):
        assert_allclose(result.asnumpy(), expected, atol=1e-5)


def test_a_position_bias_and_values_within_the_keys():
    q, bias, (pairs, caches) = floats(3, 4, 3), floats(3, 4, 1, 8), filled()
    rows = list(zip(q.asnumpy(), pairs, bias.asnumpy(), strict=True))
    biased = ops.PagedAttentionMask(4, 0.5, 2)(q, *caches, *WHERE, None, None, bias)
    assert_allclose(biased.asnumpy(), [attention(row, k, v, b[:, 0, : len(k)]) for row, (k, v), b in rows], atol=1e-5)
    latent = ops.PagedAttention(4, 0.5, 2, mla_v_dim=2)(q, caches[0], caches[0], *WHERE)
    assert_allclose(latent.asnumpy(), [attention(row, k, k[..., :2]) for row, (k, _), _ in rows], atol=1e-5)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"antiquant_scale": floats(2, 6)}, NotImplementedError, "antiquant_scale"),
        ({"context_lens": given([3, 7, 2], "int32")}, ValueError, "only 6 slots"),
        ({"q_seq_lens": given([1, 1, 2], "int32")}, ValueError, "3 queries"),
    ],
)
def test_what_does_not_fit_is_named(change, error, words):
    arguments = {"block_tables": WHERE[0], "context_lens": WHERE[1], **change}
    with pytest.raises(error, match=words):
        ops.PagedAttention(4, 0.5, 2)(floats(3, 12), *filled()[1], **arguments)
