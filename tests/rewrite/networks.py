"""Networks in the many styles in which people write them. Each maps a batch of two numbers to tensors."""

import functools

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

GAIN = 1.5


def batch():
    return Tensor(np.array([[1.0, -2.0], [-0.5, 3.0], [0.25, 0.5]], np.float32))


def dense():
    return nn.Dense(2, 2, "XavierUniform", "uniform")


class Plain(nn.Cell):
    def __init__(self):
        super().__init__()
        self.first, self.act, self.last = dense(), nn.ReLU(), dense()

    def construct(self, x):
        x = self.first(x)
        x = self.act(x)
        x = self.last(x)
        return x


class Residual(Plain):
    def construct(self, x):
        a = self.first(x)
        b = self.act(a)
        c = self.last(b)
        return a + c


class Outer(nn.Cell):
    def __init__(self):
        super().__init__()
        self.inner = Plain()
        self.chain = nn.SequentialCell([dense(), nn.ReLU(), Plain(), nn.SequentialCell([dense(), nn.ReLU()])])

    def construct(self, x):
        return self.chain(self.inner(x))


class Layers(nn.Cell):
    def __init__(self):
        super().__init__()
        self.layers = nn.CellList([Plain(), nn.ReLU(), dense()])

    def construct(self, x):
        for layer in self.layers:
            x = layer(x)
        return x


class Indexed(Layers):
    def __init__(self):
        super().__init__()
        self.steps, self.named = [nn.Tanh(), nn.ReLU()], nn.CellDict({"a": Plain()})

    def construct(self, x):
        outputs = []
        for i, layer in enumerate(self.layers):
            if i == 1:
                continue
            outputs.append(layer(x))
        for step in self.steps:
            x = step(x) - 0.5
        x = self.layers[-1](self.named["a"](x))
        return sum(outputs) + ops.stack([layer(x) for layer in self.layers]).mean(0)


class Shared(nn.Cell):
    def __init__(self):
        super().__init__()
        self.block = self.alias = Plain()
        self.chain = nn.SequentialCell([self.block, nn.Tanh(), self.block])

    def construct(self, x):
        return self.block(x) * self.alias(self.chain(x))


class Branching(Plain):
    flag, other = True, None

    def construct(self, x):
        if self.other is not None and self.other(x).sum() > 0:
            return x
        if not self.flag:
            x = -x
        elif self.training:
            x = self.first(x) * 2
        else:
            x = self.first(x)
        count = 0
        while count < 5:
            count += 1
            if x.abs().sum() > 1e3 or count == 3:
                break
            x = self.last(x)
        else:
            x = x * 0
        y = self.act(x) if self.flag else self.other(x)
        if y.sum() >= 0:
            return y + x
        return x


class Methods(Plain):
    def __init__(self):
        super().__init__()
        self.__scale = 3.0
        self.chosen = self.features

    def features(self, x, depth=2):
        x = self.act(self.first(x))
        if depth:
            return self.features(x, depth=depth - 1) + x
        return x

    def __head(self, x):
        return self.last(x) * self.__scale

    @staticmethod
    def twice(x):
        return 2 * x

    @classmethod
    def thrice(cls, x):
        return cls.twice(x) + x

    @property
    def width(self):
        return self.last.weight.shape[0]

    def construct(self, x):
        """A docstring
        of two lines."""
        return self.__head(self.features(x)) + self.thrice(self.twice(self.chosen(x))) / self.width


class Stored(Plain):
    def __init__(self):
        super().__init__()
        self.routes = [self.step, functools.partial(self.step, gain=2)]
        self.other = lambda x: self.step(x, 3)

    def step(self, x, gain=1):
        return self.first(x) * (gain + self.training)

    def construct(self, x):
        return self.step(x) + self.other(x) + sum(route(x) for route in self.routes)


class Derived(Residual):
    def construct(self, x):
        return super().construct(x) + Plain.construct(self, x) * GAIN


class Signature(Plain):
    def construct(this, x, /, scale=2, *more, shift=(1, -1.5), kind=ms.float32, **options):
        options.setdefault("axis", 0)
        parts = [this.first(x), *more]
        return ops.cat([*parts, x], **options).astype(kind) * scale + shift[1] + (-2) ** 2


class Expressions(Plain):
    def __init__(self):
        super().__init__()
        self.gain, self.split = Parameter(Tensor([2.0, 3.0])), ops.Split(1, 2)
        self.rnn = nn.LSTM(2, 2)

    def construct(self, x):
        (a, b), c = self.split(x), self.first(x)[:, ::-1]
        a, b = b, a
        d = e = self.last(c)
        y, (h, _) = self.rnn(d[None])
        first, *rest = y.shape
        z: Tensor = ops.Abs()(e) ** 2 @ self.gain
        z += ops.ReduceSum()(h, (0, 2))
        table = {"a": a, "b": b}
        if (n := len(rest)) > 1 and 0 < first < 2 < n + 1:
            z = z * n
        e[0] = 1.0
        assert f"{n!r:>2}" == " 2", "two\nlines"
        return {"z": z, "rest": (table["a"] - b, y.reshape(-1, 2).T * e.sum())}


class Scopes(Plain):
    def construct(self, x):
        import math

        def scaled(x, by=2):
            """Two
            lines."""
            return x * by * offset

        offset = 1
        x = self.first(x)
        offset = math.pi
        late = lambda: x  # noqa: E731
        x = scaled(self.last(x))
        try:
            x = x.missing
        except AttributeError as error:
            x = x + len(error.args)
        with np.errstate(all="ignore"):
            x = self.act(x)
        y = [x for x in (x, -x)]  # noqa: C416
        del x
        x = y[1]
        return late() + y[0] * 2


class Stateful(Plain):
    def __init__(self):
        super().__init__()
        self.drop, self.level, self.first_call = nn.Dropout(p=0.5).set_train(), 1.0, True

    def raise_level(self):
        self.level += 1
        return self.level

    def construct(self, x):
        self.level, self.first_call = 1.0, True
        x = self.first(x) * (self.level - self.raise_level())
        self.first_call = False
        if self.first_call:
            x = x * 0
        return self.drop(x) - 2 * self.drop(self.last(x)) + ops.rand(2) / ops.rand(2)


def doubled(method):
    @functools.wraps(method)
    def wrapper(*args):
        return 2 * method(*args)

    return wrapper


class Decorated(Plain):
    @ms.jit
    @doubled
    def construct(self, x):
        return self.act(self.first(x))


class Clipped(Plain):
    def bprop(self, x, out, dout):
        return (dout.clip(-0.1, 0.1),)


class Configured(nn.Cell):
    """Its parts have a `bprop`, hooks, another precision, and recomputation."""

    def __init__(self):
        super().__init__()
        self.hooked, self.half, self.again = Plain(), Plain().to_float(ms.float16), Plain()
        self.clipped = Clipped()
        for parameter in self.clipped.get_parameters():
            parameter.requires_grad = False
        self.hooked.register_forward_hook(lambda cell, inputs, output: output + 1)
        self.again.recompute()

    def construct(self, x):
        return self.again(self.half(self.clipped(self.hooked(x))).astype(ms.float32))


class Stage(nn.SequentialCell):
    def __init__(self):
        super().__init__({"fc": dense(), "act": nn.ReLU(), "block": Plain()})


class Skipping(Stage):
    def construct(self, x):
        return x + super().construct(x)


def local():
    shift = Tensor([1.0, 2.0])

    class Größe(Plain):
        def construct(self, 输入):
            return self.first(输入) + shift

    return nn.SequentialCell([Größe(), Stage(), Skipping()])


STYLES = [
    *(Plain, Residual, Outer, Layers, Indexed, Shared, Branching, Methods, Derived, Signature, Expressions, Scopes),
    *(Stored, Stateful, Decorated, Configured, Stage, Skipping, local, dense),
]
