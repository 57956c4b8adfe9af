"""Ascend's attention operators, against NumPy."""

import numpy as np
import pytest
from mindspore import ops
from mindspore.ops.operations.nn_ops import FlashAttentionScore
from numpy.testing import assert_allclose

from tests.oracle.samples import floats, given

Q, K, V = (
    floats(2, heads, length, 2, seed=seed).asnumpy() for seed, (heads, length) in enumerate([(4, 3), (2, 5), (2, 5)])
)
AHEAD = np.arange(5) - np.arange(3)[:, None]
SCATTERED = AHEAD % 3 == 1
LAYOUTS = {
    "BNSD": lambda x: x,
    "BSND": lambda x: x.transpose(0, 2, 1, 3),
    "BSH": lambda x: x.transpose(0, 2, 1, 3).reshape(len(x), x.shape[2], -1),
    "SBH": lambda x: x.transpose(2, 0, 1, 3).reshape(x.shape[2], len(x), -1),
    "TND": lambda x: x.transpose(0, 2, 1, 3).reshape(-1, x.shape[1], 2),
}


def attention(q=Q, k=K, v=V, hidden=False, scale=1.0, shift=0):
    weights = np.where(hidden, 0, np.exp(scale * q @ k.repeat(2, 1).swapaxes(2, 3) + shift))
    return weights / weights.sum(3, keepdims=True) @ v.repeat(2, 1)


def operands(layout):
    return [given(LAYOUTS[layout](x)) for x in (Q, K, V)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({}, SCATTERED),
        ({"pre_tokens": 1, "next_tokens": 2}, SCATTERED | (AHEAD < -1) | (AHEAD > 2)),
        ({"sparse_mode": 1, "next_tokens": 0}, SCATTERED),
        ({"sparse_mode": 2}, AHEAD > 0),
        ({"sparse_mode": 3}, AHEAD > 2),
        ({"sparse_mode": 4, "pre_tokens": 1, "next_tokens": 0}, (AHEAD < 1) | (AHEAD > 2)),
    ],
)
def test_layouts_and_masks(layout, settings, hidden):
    inputs, mask, settings = operands(layout), given(SCATTERED, "uint8"), {**settings, "input_layout": layout}
    ends = {"actual_seq_qlen": (3, 6), "actual_seq_kvlen": [5, 10]} if layout == "TND" else {}
    results = [
        ops.flash_attention_score(*inputs, 4, attn_mask=mask, scalar_value=0.5, **ends, **settings),
        FlashAttentionScore(4, scale_value=0.5, **settings)(*inputs, attn_mask=mask, **ends)[3],
    ]
    if layout in ("BSH", "BNSD"):
        settings = {"next_tokens": 9, "num_heads": 4, "num_key_value_heads": 2, **settings}
        results.append(ops.prompt_flash_attention(*inputs, mask, scale_value=0.5, **settings))
    for result in results:
        assert_allclose(result.asnumpy(), LAYOUTS[layout](attention(hidden=hidden, scale=0.5)), atol=1e-5)


def test_position_bias():
    shift = floats(1, 4, 3, 5)
    result = ops.flash_attention_score(*operands("BNSD"), 4, shift, scalar_value=0.5, input_layout="BNSD")
    assert_allclose(result.asnumpy(), attention(scale=0.5, shift=shift.asnumpy() / 2), atol=1e-5)


def test_a_drop_mask_says_which_weights_to_keep():
    kept = np.broadcast_to(~SCATTERED, (2, 4, 3, 5))
    bits = given(np.packbits(kept, bitorder="little"), "uint8")
    result = ops.flash_attention_score(*operands("BNSD"), 4, None, bits, keep_prob=0.8, input_layout="BNSD")
    weights = np.exp(Q @ K.repeat(2, 1).swapaxes(2, 3))
    assert_allclose(result.asnumpy(), weights / weights.sum(3, keepdims=True) * kept / 0.8 @ V.repeat(2, 1), atol=1e-5)


@pytest.mark.parametrize(("mask", "hidden"), [(None, False), (np.triu(np.full((128, 128), -1e4), 1), AHEAD > 2)])
def test_joined_prompts_with_their_lengths(mask, hidden):
    inputs = [x.reshape(-1, x.shape[2]) for x in operands("BSH")]
    lengths = {"actual_seq_qlen": given([3, 3], "int32"), "actual_seq_kvlen": given([5, 5], "int32")}
    result = FlashAttentionScore(4, input_layout="TH")(
        *inputs, attn_mask=mask if mask is None else given(mask), **lengths
    )
    assert_allclose(result[3].asnumpy(), LAYOUTS["BSH"](attention(hidden=hidden)).reshape(6, -1), atol=1e-5)


def test_without_a_mask_only_a_cached_prompt_is_causal():
    (q, k, v), flash = operands("BSH"), FlashAttentionScore(4, next_tokens=0)
    assert_allclose(flash(q, k, v)[3].asnumpy(), LAYOUTS["BSH"](attention()), atol=1e-5)
    ops.ReshapeAndCache()(k, None, ops.zeros((5, 2, 2, 2)), None, ops.arange(10))
    assert_allclose(flash(q, k.contiguous(), v)[3].asnumpy(), LAYOUTS["BSH"](attention(hidden=AHEAD > 2)), atol=1e-5)


def test_dropout_keeps_the_mean():
    ones = ops.ones((1, 256, 2))
    result = ops.flash_attention_score(ones, ones, ones, 1, keep_prob=0.5).asnumpy()
    assert abs(result.mean() - 1) < 0.03 < result.std()


def test_prompts_of_unequal_length():
    settings = {"num_heads": 4, "num_key_value_heads": 2, "input_layout": "BNSD", "sparse_mode": 3}
    result = ops.prompt_flash_attention(
        *operands("BNSD"), given(AHEAD > 0, "bool"), [3, 2], given([5, 3], "int64"), **settings
    )
    short = attention(Q[1:, :, :2], K[1:, :, :3], V[1:, :, :3], AHEAD[:2, :3] > 1)
    expected = [attention(hidden=AHEAD > 2)[0], np.pad(short[0], ((0, 0), (0, 1), (0, 0)))]
    assert_allclose(result.asnumpy(), expected, atol=1e-5)


@pytest.mark.parametrize("layout", ["BSH", "BNSD"])
def test_one_new_token(layout):
    q, (_, k, v) = given(LAYOUTS[layout](Q[:, :, :1])), operands(layout)
    settings = {"num_heads": 4, "num_key_value_heads": 2, "input_layout": layout, "scale_value": 0.5}
    result = ops.incre_flash_attention(q, [k], [v[:1], v[1:]], given(SCATTERED[:2], "bool"), [5, 4], **settings)
    hidden = SCATTERED[:2] | (np.arange(5) >= [[5], [4]])
    assert_allclose(
        result.asnumpy(), LAYOUTS[layout](attention(Q[:, :, :1], hidden=hidden[:, None, None], scale=0.5)), atol=1e-5
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"padding_mask": given([1])},
        {"prefix": [1]},
        {"sparse_mode": 5},
    ],
)
def test_what_is_not_supported_is_named(settings):
    with pytest.raises(NotImplementedError, match=next(iter(settings))):
        ops.flash_attention_score(*operands("BSH"), 4, **settings)


@pytest.mark.parametrize(("mode", "real", "imaginary"), [(0, [0, 1], [2, 3]), (1, [0, 2], [1, 3])])
def test_rotary_embedding_is_a_complex_rotation(mode, real, imaginary):
    x, angles = floats(2, 1, 3, 4).asnumpy(), np.empty((1, 1, 3, 4))
    angles[..., real] = angles[..., imaginary] = floats(3, 2).asnumpy()
    y = ops.rotary_position_embedding(given(x), given(np.cos(angles)), given(np.sin(angles)), mode).asnumpy()
    expected = (x[..., real] + 1j * x[..., imaginary]) * np.exp(1j * angles[..., real])
    assert_allclose(y[..., real] + 1j * y[..., imaginary], expected, atol=1e-5)
