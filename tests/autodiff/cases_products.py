import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import BOTH_MODES, floats, given, raised, scenario


def single(x):
    return ops.sin(x) * x


def double(x, y):
    return x * y.sum(), ops.exp(y)


def triple(x, y):
    return x * y.sum(), y * 2, x + 1


def point():
    return floats(2), floats(3)


def direction():
    return floats(2, seed=1), floats(3, seed=1)


@scenario(modes=BOTH_MODES)
def jvp():
    x, v = point()[0], direction()[0]
    return (
        ms.jvp(single, x, v),
        ms.jvp(double, point(), direction()),
        ms.jvp(double, list(point()), list(direction()), has_aux=True),
        ms.jvp(triple, point(), direction(), has_aux=True),
        [
            raised(ms.jvp, single, 1.0, v),
            raised(ms.jvp, double, point(), v),
            raised(ms.jvp, single, x, v, has_aux=True),
        ],
    )


@scenario
def linearize():
    output, along = ops.linearize(double, point())
    return output, along(direction()), along(point())


@scenario(modes=BOTH_MODES)
def vjp():
    u, v = direction()
    results = []
    for fn, inputs, has_aux, cotangents in [
        (single, point()[:1], False, [u]),
        (double, point(), False, [u, v]),
        (double, point(), False, [(u, v)]),
        (double, point(), True, [u]),
        (triple, point(), True, [u]),
    ]:
        output, pullback, *aux = ms.vjp(fn, *inputs, has_aux=has_aux)
        results.append((output, pullback(*cotangents), aux))
    return results, raised(ms.vjp, single, 1.0)


class Scale(nn.Cell):
    def __init__(self):
        super().__init__()
        self.w = Parameter(floats(2, seed=2), "w")

    def construct(self, x):
        return x * x * self.w


@scenario(releases=["2.10"])
def vjp_of_weights():
    net = Scale()
    return [ms.vjp(net, floats(2), weights=weights)[1](floats(2, seed=1)) for weights in (net.w, [net.w])]


@scenario
def as_cells():
    return (
        nn.Jvp(Scale())(floats(2), floats(2, seed=1)),
        nn.Vjp(Scale())(floats(2), floats(2, seed=1)),
        nn.Vjp(double)(*point(), direction()),
    )


def product(x, y):
    return ops.matmul(x, y)


def with_aux(x):
    return x * x, x + 1


@scenario
def jacobians():
    x, y = floats(2, 3), floats(3, 2)
    return [
        (
            jacobian(single)(floats(2)),
            jacobian(product, (1, 0))(x, y),
            jacobian(double, 1)(*point()),
            jacobian(double, (0, 1))(*point()),
            jacobian(with_aux, has_aux=True)(floats(2)),
            raised(lambda: jacobian(single, -1)(floats(2))),  # noqa: B023
            raised(lambda: jacobian(single, has_aux=True)(floats(2))),  # noqa: B023
        )
        for jacobian in (ms.jacfwd, ms.jacrev)
    ]


def growth(x):
    return ops.Exp()(x + x)


def wave(x, y):
    return ops.Sin()(x) * ops.Log()(y), ops.RealDiv()(ops.Cos()(x), y)


@scenario(modes=BOTH_MODES)
def taylor_mode():
    zero, x, y = given([0]), floats(2), given([1, 2])
    return (
        ops.jet(growth, zero, given([[1], [0], [0]])),
        ops.jet(growth, zero, given([[1], [1], [1]])),
        ops.jet(wave, (x, y), (floats(3, 2), floats(3, 2, seed=1))),
        ops.derivative(growth, given([0], "int32"), 3),
        ops.derivative(wave, (x, y), 2),
        [
            raised(ops.jet, growth, 0.0, zero),
            raised(ops.derivative, growth, zero, 0),
            raised(ops.derivative, growth, zero, 1.0),
        ],
    )
