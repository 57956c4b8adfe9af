"""Operators in primitives, against the same operators run eagerly and differentiated by `ms_compat.grad`."""

import re

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import mint, nn, ops, prim
from tests.prim._checks import assert_close, constants, like, normal, types

INPUTS = {
    "x": normal(3, 4),
    "y": normal(3, 4, seed=1),
    "v": normal(4, seed=2),
    "w": normal(5, 4, seed=3),
    "cube": normal(2, 3, 4, seed=4),
    "image": normal(2, 4, 6, 5, seed=5),
    "kernel": normal(6, 2, 3, 2, seed=6),
    "positive": abs(normal(3, 4, seed=7)) + 0.5,
    "kinks": ms.Tensor([[-3.0, -1, -0.5, 0], [0, 0.5, 1, 3], [6, 6, -6, 0]], ms.float64),
    "ties": ms.Tensor([[-3.0, 1, 1, 0], [0, 0, 1, 3], [6, 6, 6, 6]], ms.float64),
    "large": ms.Tensor([[1e4, -1e4, 0, 1e4], [-1e4, -1e4, -1e4, -1e4], [9999, 1e4, 1, -1]], ms.float64),
    "labels": ms.Tensor([3, 0, 3], ms.int32),
    "index": ms.Tensor([[0, 3, 3], [2, 1, 0], [1, 1, 1]], ms.int32),
    "mask": normal(3, 4, seed=8) > 0,
}


def put(x, index, value):
    x = x * 1
    x[index] = value
    return x


ARITHMETIC = """
    x + v; x - y; 2 - x; x * v * 3; x / positive; 2 / positive; -x; x ** 3; positive ** y; 2 ** x; x.square()
    x % positive; ops.fmod(x, positive); x // positive * x; ops.floor(x) * x; ops.sign(x) * x; ops.lerp(x, y, 0.3)
    ops.sqrt(positive); ops.rsqrt(positive); ops.reciprocal(positive); ops.exp(x); ops.expm1(x); ops.log(positive)
    ops.log1p(positive); ops.log2(positive); ops.log10(positive); ops.sin(x); ops.cos(x); ops.tan(x); ops.sinh(x)
    ops.cosh(x); ops.asin(x / 3); ops.acos(x / 3); ops.atan(x); ops.asinh(x); ops.acosh(positive + 1); ops.atanh(x / 3)
    ops.erf(x); ops.erfc(x); ops.deg2rad(x); ops.rad2deg(x); ops.logaddexp(x, v)
    ops.where(mask, x, y); ops.where((x > 0) & ~(y <= 0), x, y * 2); x.masked_fill(mask, 2.0); x * mask
    x.astype(ms.float32).astype(ms.float64); ops.stop_gradient(x) * x; ops.zeros_like(x) + ops.ones_like(x) * x
"""
PRODUCTS = """
    x @ w.T; ops.matmul(cube, w.T); ops.matmul(x, v); ops.matmul(v, v); ops.bmm(cube, cube.swapaxes(1, 2))
    ops.dense(x, w, w[:, 0]); ops.dense(cube, w); ops.addmm(x[:, :3], x, y.T, beta=2, alpha=3); ops.outer(v, v)
    ops.einsum('abc,dc->bda', cube, w)
"""
REDUCTIONS = """
    x.sum(); cube.sum((0, 2)); cube.mean(1, True); x.max(); x.min(axis=0); ops.amax(cube, (0, 1)); ops.max(x, 1)
    ops.min(x, 0); kinks.prod(1); cube.prod(); x.cumsum(1); ops.cumprod(kinks, 1); ops.logsumexp(x, 1); ops.var(x, 1)
    ops.std(cube, (0, 2), ddof=1); ops.norm(x); ops.norm(x, 1, 1); ops.norm(x, 3, 0); ops.nansum(x, 0)
"""
SHAPES = """
    cube.reshape(6, -1); cube.transpose(2, 0, 1); cube.flatten(); x.expand_dims(1).squeeze(); v.broadcast_to((2, 3, 4))
    ops.concat([x, y, w]); ops.stack([x, y], -1); ops.split(x, 3, 1); ops.unstack(x); ops.tile(x, (2, 1, 2))
    ops.pad(x, (1, 2, 0, 1), value=3); ops.pad(cube, (1, 2), 'reflect'); ops.flip(cube, (0, 2)); mint.roll(x, 1, 1)
    ops.tril(x); x.diagonal(); ops.rot90(x, 1, (0, 1)); ops.repeat_interleave(x, 2, 1)
"""
INDEXING = """
    x[1]; x[-1, 1:]; cube[..., ::2]; x[::-1]; x[None, :, 2]; w[labels]; cube[:, 1, index]; x[[0, 2], [-1, 1]]
    ops.gather(w, index, 0); ops.gather_elements(x, 1, index); ops.gather_nd(w, index[:, :2])
    mint.index_select(x, 1, labels)
    put(x, 1, v); put(x, (slice(None), slice(1, 3)), y[:, :2]); put(w, labels, x); put(x, mask, 0)
    ops.tensor_scatter_add(w, labels[:, None], x); ops.unsorted_segment_sum(x, labels, 4)
    mint.nn.functional.embedding(index, w, padding_idx=1)
"""
ACTIVATIONS = """
    ops.relu(kinks); ops.relu6(kinks); ops.leaky_relu(kinks); ops.prelu(kinks, v); ops.elu(kinks); ops.selu(kinks)
    ops.celu(kinks, 2.0); ops.gelu(x); ops.gelu(x, approximate='tanh'); ops.sigmoid(kinks); ops.silu(kinks); ops.tanh(x)
    ops.mish(kinks); ops.softplus(kinks); ops.softsign(kinks); ops.logsigmoid(kinks); ops.hardtanh(kinks); ops.glu(x)
    ops.hardsigmoid(kinks); ops.hardswish(kinks); ops.hardshrink(kinks); ops.softshrink(kinks); ops.softmax(cube, 1)
    ops.log_softmax(x)
"""
TIES = """
    ops.abs(kinks); ops.maximum(kinks, ties); ops.minimum(kinks, ties); ops.fmax(kinks, ties); ties.max()
    ties.max(axis=1); ties.min(axis=1); ops.max(ties, 1); ops.amax(ties, 1); ops.clamp(kinks, -1, 1); kinks ** 2
    ops.clip_by_value(kinks, 0, 6); ops.max_pool2d(ties[None, None], 2, 1); ops.norm(ties * 0); kinks ** 0
"""
LAYERS = """
    ops.conv2d(image, kernel, None, 2, 'same', groups=2)
    ops.conv1d(image[:, :2, 0], kernel[..., 0], kernel[:, 0, 0, 0])
    mint.nn.functional.conv_transpose2d(image, kernel[:4], stride=2, padding=1, output_padding=1)
    nn.MaxPool2d(3, 2, 'same')(image); nn.AvgPool2d(2, 2)(image); ops.adaptive_avg_pool2d(image, (4, 2))
    ops.interpolate(image, (9, 4)); ops.interpolate(image, (9, 4), mode='bilinear')
    ops.interpolate(cube, 7, mode='linear', align_corners=True); ops.layer_norm(cube, (4,), v, v * 2)
    ops.group_norm(image, 2, v, v * 2); ops.batch_norm(image, INPUTS['v'], INPUTS['positive'][0], v, v * 2)
"""
LOSSES = """
    ops.cross_entropy(x, labels); ops.cross_entropy(x, labels, INPUTS['positive'][0], 0, label_smoothing=0.1)
    ops.cross_entropy(x, ops.softmax(y), reduction='none'); nn.SoftmaxCrossEntropyWithLogits(True, 'mean')(x, labels)
    ops.nll_loss(x, labels, reduction='sum'); ops.mse_loss(x, y); ops.l1_loss(x, y); ops.smooth_l1_loss(x, y)
    ops.binary_cross_entropy(ops.sigmoid(x), ops.sigmoid(y)); ops.binary_cross_entropy_with_logits(x, ops.sigmoid(y))
"""
LARGE = """
    ops.softmax(large); ops.log_softmax(large); ops.cross_entropy(large, labels); ops.logsumexp(large, 1)
    ops.sigmoid(large); ops.softplus(large); ops.logsigmoid(large); ops.elu(large); ops.silu(large); ops.gelu(large)
    nn.SoftmaxCrossEntropyWithLogits(True)(large, labels); ops.binary_cross_entropy_with_logits(large, ops.sigmoid(y))
"""
# These keep an operator of torch's, beside the path, to find positions.
ORDERING = """
    ops.sort(x, 0); ops.topk(x, 2); ops.median(x, 1); ops.cummax(x, 1); ops.adaptive_max_pool2d(image, (4, 2))
"""


def rows(*tables):
    return [row for table in tables for row in re.split(r"\s*[;\n]\s*", table.strip())]


def function_of(text):
    """The function, and its inputs: those that `text` names."""
    names = [name for name in INPUTS if re.search(rf"(?<![\w'.]){name}\b", text)]

    def function(*xs):
        namespace = dict(ms=ms, mint=mint, nn=nn, ops=ops, put=put, INPUTS=INPUTS)
        given = eval(text, namespace | dict(zip(names, xs, strict=True)))
        return list(given) if isinstance(given, list | tuple) else [given]

    return function, [INPUTS[name] for name in names]


def floating(values):
    return [value for value in values if value.dtype in (ms.float32, ms.float64)]


def check(text):
    function, xs = function_of(text)
    block = prim.trace(function, *(ops.ones_like(x) for x in xs))
    prim.orig2prim(block)
    on_path = prim.topo_path(floating(block.inputs), floating(block.outputs))[0]
    assert_close(block(*xs), function(*xs))

    bars = like(floating(block.outputs), seed=9)
    positions = tuple(place for place, x in enumerate(xs) if floating([x]))
    expected = ms.grad(lambda *xs: [y * bar for y, bar in zip(floating(function(*xs)), bars, strict=True)], positions)
    expected = expected(*xs) if len(positions) > 1 else [expected(*xs)]
    block.outputs = prim.grad(floating(block.outputs), floating(block.inputs), constants(block, bars))
    assert_close(block(*xs), expected, 1e-7)  # torch gives hardsigmoid a slope that is rounded to float32
    return [op.type for op in on_path]


@pytest.mark.parametrize("text", rows(ARITHMETIC, PRODUCTS, REDUCTIONS, SHAPES, INDEXING, LAYERS, LOSSES, ORDERING))
def test_values_and_gradients(text):
    assert any(name.endswith("_p") for name in check(text))


@pytest.mark.parametrize("text", rows(ACTIVATIONS, TIES))
def test_kinks_and_ties(text, release):
    assert all(name.endswith("_p") for name in check(text))


@pytest.mark.parametrize("text", rows(LARGE))
def test_large_logits_stay_finite(text):
    check(text)
    function, xs = function_of(text)
    xs = [x.astype(ms.float32) if floating([x]) else x for x in xs]
    block = prim.trace(function, *xs)
    block.outputs = [*block.outputs, *prim.grad(block.outputs, floating(block.inputs))]
    assert all(np.isfinite(y.asnumpy()).all() for y in block(*xs))


@pytest.mark.parametrize("text", ["ops.softmax(x)", "ops.layer_norm(x, (4,))", "x.mean(0) * 3", "ops.gelu(x)"])
def test_half_precision_keeps_its_type(text):
    function, (x,) = function_of(text)
    x = x.astype(ms.float16)
    block = prim.trace(function, x)
    block.outputs = [*block.outputs, *prim.grad(block.outputs, block.inputs)]
    assert_close(block(x), [*function(x), ms.grad(function)(x)], 5e-3)


def test_values_that_are_not_finite_are_replaced():
    x = ms.Tensor([np.nan, np.inf, -np.inf, 2])
    block = prim.trace(lambda x: ops.nan_to_num(x, 1.0, 5.0, -5.0), x)
    block.outputs = [*block.outputs, *prim.grad(block.outputs, block.inputs)]
    assert [y.tolist() for y in block(x)] == [[1, 5, -5, 2], [0, 0, 0, 1]]


@pytest.mark.parametrize("text", ["w[labels]", "ops.gather_elements(x, 1, index)", "cube[:, labels - 1, labels]"])
@pytest.mark.device_assert
def test_an_index_out_of_range_still_raises(text):
    function, (x, index) = function_of(text)
    block = prim.trace(function, x, index)
    prim.orig2prim(block)
    with pytest.raises(RuntimeError, match="out of bounds"):
        block(x, index + 2)


def test_dropout_draws_anew_and_its_gradient_has_the_same_mask():
    x = ops.ones((1000,))
    block = prim.trace(nn.Dropout(p=0.25).set_train(), x)
    block.outputs = [*block.outputs, *prim.grad(block.outputs, block.inputs)]
    assert {"bernoulli_p", "uniform_random_p"} & set(types(block))
    (y, gradient), (again, _) = block(x), block(x)
    assert_close([gradient], [y], 1e-6)
    assert 0.2 < (y.asnumpy() == 0).mean() < 0.3
    assert (y != again).any()


def test_two_draws_are_not_merged():
    block = prim.trace(lambda x: ops.rand_like(x) - ops.rand_like(x), x := ops.ones((8,)))
    prim.orig2prim(block)
    block.simplify()
    assert types(block).count("uniform_random_p") == 2
    assert block(x)[0].asnumpy().all()
