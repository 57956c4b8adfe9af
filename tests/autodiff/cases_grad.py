import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import BOTH_MODES, given, raised, scenario


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.w = Parameter(given([2, 3]), "w")
        self.frozen = Parameter(given([5]), "frozen", requires_grad=False)
        self.unused = Parameter(given([7]), "unused")

    def construct(self, x, y, idle):
        return x * y * self.w * self.frozen, x + y


def inputs():
    return given([1, 2]), given([3, 4]), given([9])


@scenario(modes=BOTH_MODES)
def structure():
    """Outputs are summed, and what is unused gets zeros. So does what is frozen, except in a graph."""
    a, b, c = Net(), Net(), Net()  # 2.0 confuses two selections on one Cell
    selections = [
        (a, 0, None),
        (a, (1,), None),
        (a, (2, 0), None),
        (a, None, a.w),
        (b, None, [b.w]),
        (c, 1, list(c.get_parameters())),
    ]
    return [ms.grad(*selection)(*inputs()) for selection in selections]


@scenario(modes=BOTH_MODES)
def values_and_aux():
    net = Net()
    return (
        ms.value_and_grad(net, 0, net.w)(*inputs()),
        ms.grad(net, 0, has_aux=True)(*inputs()),
        ms.value_and_grad(net, None, [net.w], has_aux=True)(*inputs()),
        ms.grad(net, (0, 1), [net.w], return_ids=True)(*inputs()),
    )


@scenario(releases=["2.10"])
def weighted_outputs():
    return ms.grad(Net(), 0, sens_param=True)(*inputs(), (given([1, 0]), given([0, 2])))


def cube(x):
    return x * x * x


@scenario(modes=BOTH_MODES)
def higher_orders():
    return ms.grad(ms.grad(cube))(given([2]))


def mixed_product(n, x):
    return n * x * n


def lookup(table, index):
    return table[index] * index


def through_an_integer(x):
    return x.astype(ms.int32).astype(ms.float32) * x


@scenario(modes=BOTH_MODES)
def integers():
    return (
        ms.value_and_grad(cube)(given([3], "int32")),
        ms.grad(mixed_product, (0, 1))(given([3], "int64"), given([2])),
        ms.grad(lookup, (0, 1))(given([3, 4], "int32"), given([1], "int32")),
        ms.value_and_grad(through_an_integer)(given([1.5])),
    )


def overwrite(x):
    y = ops.exp(x)
    y += 1
    z = ops.exp(y)
    z[0] = 5
    return z * y


@scenario
def writes_to_a_saved_value():
    return ms.value_and_grad(overwrite)(given([0.1, 0.2]))


@scenario(modes=["graph"], releases=["2.0"])
def writes_to_a_saved_value_in_a_graph():
    """In a graph of 2.10, `+=` spoils the saved value."""
    return ms.value_and_grad(overwrite)(given([0.1, 0.2]))


@scenario
def an_update_before_the_backward_pass():
    p = Parameter(given(2), "p")

    def function(x):
        y = x * p * p
        ops.assign(p, given(10))
        return y

    return ms.value_and_grad(function, 0, p)(given(3))


@scenario
def other_arguments():
    def scaled(factor, x, y=None):
        return factor * x * y

    return ms.grad(scaled, (0, 1))(3, given([1]), given([2])), ms.grad(scaled, 2)(3, given([1]), y=given([2]))


@scenario
def bad_input():
    def run(*args, **kwargs):
        return ms.grad(cube, *args, **kwargs)(given([1]))

    positions = [[0], 0.0, -1, (0, 0), (), 3, None]
    return [raised(run, position) for position in positions], raised(run, has_aux=1), raised(run, has_aux=True)


@ms.jit
def swapped(x):
    return x.transpose(0, 1).shape, x.max(1)


@scenario
def jit_has_the_meanings_of_a_graph():
    x = given([[1, 2, 3], [4, 5, 6]])
    return swapped(x), x.transpose(0, 1).shape, ms.grad(ms.jit(cube))(x)


def linear(x, y):
    return 2 * x + 3 * y


def with_others(x):
    return [x * 2, None, 3, x * 5]


def constant(x):
    return given([1, 2])


@scenario
def grad_operation():
    x, y, every = given([1]), given([2]), ops.GradOperation(get_all=True)
    return {
        "keywords in call order": every(linear)(y=y, x=x),
        "numbers are skipped": every(lambda n, a, b: n * a * b)(5, x, y),
        "containers are skipped": every(lambda pair, a: pair[0] * a)((x, y), y),
        "only a skipped input": ops.GradOperation()(lambda n, a: n * a)(5, x),
        "other outputs": every(with_others)(x),
        "a constant": every(constant)(x),
        "weights without get_by_list": ops.GradOperation()(linear, [Parameter(x, "w")])(x, y),
        "bad flags": [raised(ops.GradOperation, **{flag: 1}) for flag in ("get_all", "get_by_list", "sens_param")],
        "a primitive": raised(lambda: every(ops.Mul())(x, y)),
    }


@scenario
def cotangents():
    def pull(*args, function=cube, **kwargs):
        return ops.GradOperation(sens_param=True)(function)(*args, **kwargs)

    return (
        pull(given(2), sens=given(5)),
        pull(given(2), 0.5),
        raised(pull, given([2])),
        raised(pull, given([2, 3]), given([1, 1, 1])) in ("ValueError", "RuntimeError"),
        raised(pull, given([2]), given([1]), function=lambda x: (x * 2, x * 3)) in ("ValueError", "RuntimeError"),
    )


@scenario(releases=["2.10"])
def newer_forms():
    x = given([1])
    return (
        ms.grad(lambda x: {"a": x * 2, "b": x * 3})(x),
        ms.grad(cube, None, [given([1])])(x),
        ms.value_and_grad(cube, return_ids=True)(x),
        raised(ms.grad(lambda x: [x, x], has_aux=True), x),
    )


@scenario(modes=BOTH_MODES)
def get_grad():
    net = Net()
    gradients = ms.grad(net, (0, 1), [net.w, net.unused], return_ids=True)(*inputs())
    return (
        [ms.get_grad(gradients, key) for key in (1, net.w, net.unused)],
        raised(ms.get_grad, gradients, 2),
        raised(ms.get_grad, gradients, 0.5),
    )


def of_a_pair(pair, z):
    return pair[0] * pair[1] * z


@scenario(modes=BOTH_MODES)
def mutable_inputs():
    pair = ms.mutable((given([2]), given([3])))
    return (
        ops.GradOperation(get_all=True)(of_a_pair)(pair, given([5])),
        raised(ms.mutable, "text"),
        raised(ms.mutable, given(1), True),
    )
