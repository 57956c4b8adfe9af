import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import floats, given, raised, scenario


def outer(x, y):
    return x.reshape(-1, 1) * y


def pair(x, y):
    return x * 2, y * 3


def nested(xs, y):
    return xs[0] * xs[1] + y


def scaled(x, factor=None):
    return x * factor


@scenario
def axes():
    x, y = floats(2, 3), floats(3, 2)
    return {
        "default": ms.vmap(outer)(x, x),
        "each its own": ms.vmap(outer, (0, -1), -1)(x, y),
        "a list, and None": ms.vmap(outer, [1, None], (1,))(x, floats(4)),
        "nested": ms.vmap(nested, ((0, None), 1))((x, floats(3)), y),
        "one axis for a tuple": ms.vmap(nested, (0, None))((x, x), floats(3)),
        "an unbatched output": ms.vmap(pair, (0, None), (1, 0))(x, floats(2)),
        "left alone": ms.vmap(pair, (0, None), (0, None))(x, floats(2)),
        "a number": ms.vmap(scaled, (0, None))(x, 2),
        "twice": ms.vmap(ms.vmap(scaled, (0, None)), (None, 0))(floats(2), floats(3)),
    }


@scenario
def bad_input():
    x = floats(2, 3)
    settings = [(None, 0), ((0, 0, 0), 0), ((0, 1), 0), (2, 0), ("0", 0), (0, None), (0, 4)]
    return (
        [raised(lambda *axes: ms.vmap(outer, *axes)(x, x), *axes) for axes in settings],
        raised(lambda: ms.vmap(scaled)(x, 2)),
        raised(lambda: ms.vmap(ops.Mul())(x, x)),
    )


@scenario(releases=["2.0"])
def a_keyword_argument():
    return ms.vmap(scaled, (0, None))(floats(2, 3), factor=given(2))


@scenario(releases=["2.10"])
def a_cell_list():
    cells = nn.CellList([nn.Dense(3, 2, floats(2, 3, seed=seed), "ones") for seed in range(2)])
    return ms.vmap(cells)(floats(2, 1, 3)), ms.vmap(cells, None)(floats(1, 3)), raised(ms.vmap(cells), floats(3, 1, 3))


def accumulate(total, x):
    return ops.assign_add(total, x)


@scenario
def a_mapped_parameter_is_updated():
    total = Parameter(floats(2, 3), "total")
    ms.vmap(accumulate)(total, floats(2, 3, seed=1)).asnumpy()
    return total


def loss(w, x):
    return ops.tanh(w * x).sum()


@scenario
def of_a_gradient():
    return ms.vmap(ms.grad(loss), (None, 0))(floats(3), floats(2, 3))
