"""A call for each translation into MindIR. `x` has shape (2, 3, 5, 6), `y` (5, 6), and `i` holds indices below 3."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from tests.mindir.networks import floats, mint, tokens

F = mint and mint.nn.functional
INPUTS = [floats(2, 3, 5, 6), floats(5, 6, seed=1), tokens(2, 3) % 3]


def weight(*shape):
    return Tensor(floats(*shape, seed=2))


def put(x, index, value):
    x = x + 0
    x[index] = value
    return x


CALLS = {
    "trigonometry": lambda x, y, i: [f(y / 4) for f in (ops.sin, ops.cos, ops.tan, ops.asin, ops.acos, ops.atan)],
    "hyperbolic": lambda x, y, i: [ops.sinh(y), ops.cosh(y), ops.asinh(y), ops.acosh(y * y + 1), ops.atanh(y / 4)],
    "logarithms": lambda x, y, i: [f(y.abs()) for f in (ops.log, ops.log1p, ops.log2, ops.log10, ops.expm1, ops.rsqrt)],
    "rounding": lambda x, y, i: [f(y * 2) for f in (ops.floor, ops.ceil, ops.round, ops.trunc, ops.sign)],
    "special": lambda x, y, i: [
        ops.erf(y),
        ops.erfc(y),
        ops.reciprocal(y),
        ops.atan2(x, y),
        ops.isnan(y),
        ops.isinf(y),
    ],
    "division": lambda x, y, i: [x // y, x % y, ops.fmod(x, y), ops.div(x, y, rounding_mode="trunc"), i / 2, i // 2],
    "mixed_types": lambda x, y, i: [i * 0.5, i + 1, (y > 0) * y, y.astype(ms.float16) + 1, y.astype(ms.int32), 2**y],
    "comparisons": lambda x, y, i: [x < y, x >= y, i == 1, i != 1, x <= 0, (y > 0) == (y > 1)],
    "logic": lambda x, y, i: [ops.logical_xor(x > 0, y > 0), (x > 0) & (y > 0), (x > 0) | (y > 0), ~(y > 0), i & 1],
    "choosing": lambda x, y, i: [
        mint.where(y > 0, x, 0.5),
        x.masked_fill(y > 0, -1.0),
        mint.clamp(x, min=y),
        ops.tril(y),
    ],
    "activations": lambda x, y, i: [
        f(y * 3) for f in (F.elu, F.selu, F.mish, F.softplus, F.hardsigmoid, F.hardtanh, F.glu)
    ],
    "softmax": lambda x, y, i: [ops.softmax(x, 1), ops.log_softmax(x, 2), F.normalize(x)],
    "reductions": lambda x, y, i: [x.prod(1), x.amin((0, 2)), x.mean(), i.sum(), (x > 2).any(1), (x > -2).all(-1)],
    "moments": lambda x, y, i: [mint.var(x, 1), mint.std(x, (1, 2), correction=0), ops.logsumexp(x, 1), mint.norm(y)],
    "extrema": lambda x, y, i: [*mint.max(x, 1), *mint.min(x, -1, True), mint.argmin(x, 2), mint.argmax(x)],
    "sorting": lambda x, y, i: [*mint.topk(x, 2, 2), *mint.topk(y, 3, largest=False), *mint.sort(y, dim=0)],
    "shapes": lambda x, y, i: [
        x.flip((1, 3)),
        mint.roll(y, 2, 1),
        y.tile((2, 1, 2)),
        *ops.split(x, [1, 4], 2),
        x[0, :, -1],
    ],
    "slices": lambda x, y, i: [x[..., ::-2], x[:, 1:, :-2, ::3], ops.pixel_shuffle(x.reshape(1, 4, 9, 5), 2)],
    "patches": lambda x, y, i: [ops.unfold(x, (2, 3), stride=2), ops.SpaceToDepth(2)(x[:, :, 1:])],
    "indices": lambda x, y, i: [x[:, i], x[:, i - 3, i], x[i % 2, :, i], mint.gather(y, 1, i), y.index_select(0, i[0])],
    "writes": lambda x, y, i: [
        put(x, np.s_[:, 1], y),
        put(y, np.s_[1::2], 3.0),
        put(y, y > 0, 0.0),
        put(y, i[0, :1], y[0]),
    ],
    "scatter": lambda x, y, i: [
        mint.scatter_add(y, 1, i, y[:2, :3]),
        mint.scatter(y, 1, i[:, :1], 2.0),
        F.one_hot(i.long(), 3),
    ],
    "padding": lambda x, y, i: [
        F.pad(x, (1, -1, 0, 2)),
        F.pad(x, (1, 2), value=3.0),
        F.pad(x, (1, 1, 2, 0), "replicate"),
    ],
    "products": lambda x, y, i: [
        x @ y.T,
        y @ y[0],
        mint.addmm(y, y, weight(6, 6), alpha=2),
        mint.einsum("abcd,cd->ab", x, y),
    ],
    "convolutions": lambda x, y, i: [
        F.conv2d(x, weight(6, 1, 2, 3), weight(6), (2, 1), (1, 0), (1, 2), 3),
        F.conv_transpose2d(x, weight(3, 2, 3, 3), weight(2), 2, 1, 1),
        F.conv3d(x[None], weight(2, 2, 2, 2, 2), weight(2), 2, 1),
    ],
    "transposed_3d": lambda x, y, i: ops.Conv3DTranspose(2, 3, 2, stride=2)(x[None], weight(2, 3, 2, 2, 2)),
    "max_pools": lambda x, y, i: [
        F.max_pool2d(x, 3, 2, 1),
        F.max_pool2d(x, 2, ceil_mode=True),
        ops.max_pool3d(x[None], 2),
    ],
    "average_pools": lambda x, y, i: [
        F.avg_pool2d(x, 3, 2, 1),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True, count_include_pad=False),
        F.avg_pool2d(x, (2, 3), divisor_override=2),
        F.avg_pool3d(x[None], 2),
    ],
    "adaptive_pools": lambda x, y, i: [
        F.adaptive_avg_pool2d(x, (2, 4)),
        F.adaptive_avg_pool2d(x, 1),
        ops.adaptive_max_pool2d(x, 2),
    ],
    "norms": lambda x, y, i: [
        F.layer_norm(x, (5, 6)),
        F.group_norm(x, 3),
        F.batch_norm(x[0], weight(5), weight(5).abs()),
    ],
    "resizing": lambda x, y, i: [
        F.interpolate(x, (7, 9), mode="bilinear"),
        F.interpolate(x, scale_factor=2.0),
        F.interpolate(x, (4, 8), mode="bicubic"),
    ],
}
