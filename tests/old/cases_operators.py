"""The operators of MindSpore 1.10, where they differ from those of 2.0."""

import mindspore as ms
import mindspore.numpy as mnp
import numpy as np
from mindspore import ops

from tests.oracle import raised, scenario
from tests.oracle.samples import count, floats, given, ints

old = scenario(releases=["1.10"])


@old
def extremes():
    x = floats(2, 3, 4)
    return [
        (ops.max(x), ops.max(x, 1), ops.max(x, -1, True), ops.min(x), ops.min(x, axis=2, keep_dims=True)),
        (x.argmax_with_value(), x.argmin_with_value(1, True), x.max(1), x.min(axis=2)),
        (ops.argmax(x), ops.argmax(x, 0), ops.argmax(x, axis=1), ops.argmin(x), ops.argmin(x, 1)),
        (x.argmax(), x.argmax(1), x.argmin(), mnp.argmax(x, 0)),
    ]


@old
def statistics():
    x = floats(3, 5)
    return [
        (ops.std(x), ops.std(x, 1), ops.std(x, (0,), False, True), x.std(), x.var(1)),
        (ops.median(x), ops.median(x, False, 1, True), x.median(), x.median(axis=1)),
        ops.median(x.copy(), True),  # 1.10 reorders the input
        (ops.norm(x, 1), ops.norm(x, [0, 1], 1, True), ops.norm(x, axis=0, p=3), x.norm(0), x.norm(1, 1)),
    ]


@old
def shapes():
    x = count(2, 6)
    return [
        (ops.split(x), ops.split(x, 1, 2), ops.split(x, axis=1, output_num=3), x.split(1, 3), x.split(0, 2)),
        (ops.pad(x, ((1, 0), (0, 2))), ops.pad(x, paddings=((1, -1), (-2, 1))), ops.flatten(count(3))),
        (ops.meshgrid((count(2), count(3))), ops.meshgrid((count(2), count(3)), "ij"), ops.pack([x, x])),
        (raised(ops.split, x, 1, 4) is None, raised(ops.pad, x, ((1, 1),))),
    ]


@old
def numbers():
    x = count(2, 3)
    return [
        (ops.arange(4), ops.arange(1.0, 3), ops.arange(1, stop=6, step=2), ops.arange(0, 4, 1, ms.float16)),
        (x.clip(1, 4), x.clip(1, 4, ms.int32), x.clip(xmin=None, xmax=2), ints(3) / 2),
    ]


@old
def resizing():
    line, image = floats(1, 2, 3), floats(1, 1, 2, 3)
    results = [ops.interpolate(line, sizes=(5,)), ops.interpolate(image, None, (1.0, 1.0, 2.0, 1.5), mode="bilinear")]
    for rule in ("align_corners", "half_pixel", "asymmetric"):
        results.append(ops.interpolate(line, None, (1.0, 1.0, 2.0), None, rule))
        if rule != "half_pixel":  # 1.10 has no kernel for a CPU
            results.append(ops.interpolate(image, None, None, (3, 5), rule, "bilinear"))
    return results, raised(ops.interpolate, line), raised(ops.interpolate, image, sizes=(2, 2), mode="nearest")


@old
def windows():
    x, w = floats(1, 2, 5, 4), floats(2, 2, 3, 3)
    return [
        (ops.conv2d(x, w), ops.conv2d(x, w, "same", 0, 2), ops.conv2d(x, w, pad_mode="pad", padding=(1, 0, 2, 1))),
        (ops.conv2d(x, floats(2, 1, 2, 2), group=2), ops.avg_pool2d(x, 2, 2), ops.avg_pool2d(x, 3, 2, "same")),
        (ops.avg_pool2d(x, kernel_size=2, strides=1), ops.AdaptiveMaxPool2D((2, 2))(x)),
        ops.SearchSorted(True)(count(4), given([0.5, 2])),
    ]


@old
def dropout():
    """On a CPU, the channel forms of 1.10 keep with probability `p`. That does not show at one half."""
    results = []
    for function, ndim, p in ((ops.dropout, 2, 0.75), (ops.dropout2d, 4, 0.5), (ops.dropout3d, 5, 0.5)):
        y, mask = function(given(np.ones((40, 50, 1, 1, 1)[:ndim])), p)
        kept = mask.asnumpy().astype(bool)
        scaled, share = np.allclose(y.asnumpy(), kept / (1 - p)), bool(abs(kept.mean() - (1 - p)) < 0.1)
        results.append((mask.dtype, mask.shape, scaled, share))
    return results, ops.standard_normal((2, 3), 1, 2).shape, ops.standard_normal((2,), seed=0, seed2=5).shape


def product(x, y):
    return x * y


def square(x):
    return x * x


@scenario(releases=["1.10"], modes=["graph"])
def vjp():
    x, y, v = floats(2), floats(2, seed=1), floats(2, seed=2)
    return ops.vjp(product, (x, y), v), ops.vjp(square, x, v)


@old
def type_tests():
    x, dtype = floats(2), ms.dtype
    return [
        (
            ops.SameTypeShape()(x, x + 1),
            raised(ops.same_type_shape, x, floats(3)),
            raised(ops.same_type_shape, x, ints(2)),
        ),
        [ops.IsInstance()(1, ms.int64), ops.isinstance_(1, ms.int32), ops.isinstance_(1.0, ms.float32)],
        [ops.IsSubClass()(ms.int32, dtype.int_), ops.issubclass_(ops.typeof(x), dtype.tensor)],
        [
            [ms.issubclass_(a, b) for b in (dtype.int_, dtype.float_, dtype.number)]
            for a in (ms.uint8, ms.float16, ms.bool_)
        ],
    ]


@old
def keyword_names():
    x, y = floats(2, 3), floats(2, 3, seed=1)
    return [
        (ops.add(x=x, y=y), ops.pow(x, y=2), x.pow(power=2), x.add(y=y), ops.abs(x=x), ops.matmul(x1=x, x2=y.T)),
        (ops.concat(input_x=(x, y), axis=1), ops.reshape(x, input_shape=(3, 2)), ops.amax(x, 1, keep_dims=True)),
        (ops.ones((2,), type=ms.int32), ops.eye(2, 2, t=ms.float16), ops.linspace(given(0), stop=given(1), num=3)),
        (ops.cdist(x=x, y=y), ops.squeeze(x[None], ()), ops.mean(x, ()), ops.amin(x, ()), ops.prod(x=x, axis=())),
    ]
