import mindspore as ms
from mindspore import nn

from tests.oracle import Operator, floats, scenario

SIGNATURES = {"nn.Dense": "an initializer of None stands for the release's default"}

TABLE = [
    Operator(
        "Linear",
        [
            "nn.Dense(3, 2, floats(2, 3), 1.5, bias)(x)",
            "nn.Linear(3, 2, bias, floats(2, 3), 1.5)(x)",
            "mint.nn.Linear(3, 2, bias, floats(2, 3), 1.5)(x)",
        ],
        ["x=floats(2, 3), bias=True", "x=floats(2, 2, 3), bias=False", "x=floats(3), bias=True"],
        ["x=floats(2, 3), bias=1", "x=floats(2, 4), bias=True", "x=ints(2, 3), bias=True"],
    ),
    Operator(
        "Dense",
        ["nn.Dense(*args, **kw)(x)"],
        [
            "x=floats(2, 2, 3), args=(3, 2, floats(2, 3), floats(2)), kw=dict(activation='softmax')",
            "x=floats(2, 3), args=(3, 2, 'ones', 'ones'), kw=dict(activation=ops.ReLU())",
            "x=floats(2, 3, dtype='float16'), args=(3, 2, floats(2, 3, dtype='float16')), kw=dict(has_bias=False)",
        ],
        [
            "x=floats(2, 3), args=(3, 0), kw={}",
            "x=floats(2, 3), args=(3.0, 2), kw={}",
            "x=floats(2, 3), args=(3, 2, floats(3, 2)), kw={}",
            "x=floats(2, 3), args=(3, 2), kw=dict(activation=1)",
        ],
    ),
    Operator(
        "BiDense",
        ["nn.BiDense(2, 3, 4, floats(4, 2, 3), floats(4), bias)(x, y)"],
        ["x=floats(5, 2), y=floats(5, 3), bias=True", "x=floats(2, 1, 2), y=floats(2, 1, 3), bias=False"],
        ["x=floats(5, 3), y=floats(5, 3), bias=True", "x=floats(4, 2), y=floats(5, 3), bias=True"],
    ),
    Operator(
        "Flatten",
        ["nn.Flatten(*args)(x)", "mint.nn.Flatten(*args)(x)", "F.flatten(x, *args)"],
        [
            "x=floats(2, 3, 2), args=()",
            "x=floats(2, 3, 2), args=(0, -2)",
            "x=ints(2, 0, 2), args=(1,)",
            "x=given(1), args=(0,)",
        ],
        ["x=floats(2, 3), args=(2,)"],
    ),
    Operator("Identity", ["nn.Identity()(x)", "mint.nn.Identity(3, unused=1)(x)"], ["x=floats(2)"]),
    Operator(
        "L1Regularizer",
        ["nn.L1Regularizer(scale)(x)"],
        ["x=floats(2, 3), scale=0.5", "x=ints(3, low=-4), scale=2", "x=floats(3, dtype='float16'), scale=2"],
        ["x=floats(2), scale=0", "x=floats(2), scale=inf", "x=floats(2), scale='a'"],
    ),
    Operator(
        "combined",
        [
            "nn.Conv2dBnAct(2, 2, 2, 2, weight_init=floats(2, 2, 2, 2), **kw).set_train()(x)",
            "nn.DenseBnAct(9, 2, floats(2, 9), **kw).set_train()(x.reshape(4, 9))",
        ],
        [
            "x=floats(2, 2, 3, 3), kw={}",
            "x=floats(2, 2, 3, 3), kw=dict(has_bn=True, eps=0.1, activation='relu')",
            "x=floats(2, 2, 3, 3), kw=dict(has_bias=True, bias_init='ones', activation='leakyrelu', alpha=0.3)",
            "x=floats(2, 2, 3, 3), kw=dict(activation=nn.ReLU6())",
        ],
        ["x=floats(2, 2, 3, 3), kw=dict(has_bn=1)", "x=floats(2, 2, 3, 3), kw=dict(activation=1)"],
    ),
    Operator(
        "TimeDistributed",
        ["nn.TimeDistributed(nn.Softmax(1), *axes)(x)"],
        [f"x=floats(2, 3, 2, 4), axes={axes}" for axes in ((1,), (-1,), (1, 0), (2, 0), (0, 1), (0, 2), (1, 3))],
        ["x=floats(2, 3), axes=(1,)", "x=floats(2, 3, 2), axes=(1.0,)"],
    ),
]


@scenario
def names_and_printed_forms():
    layers = nn.SequentialCell(
        nn.BiDense(2, 3, 4), nn.Conv2dBnAct(2, 2, 1, has_bn=True), nn.DenseBnAct(2, 2, has_bn=True)
    )
    return [(p.name, p.shape) for p in layers.get_parameters()], str(layers[0])


@scenario(releases=("2.10",))
def mint_layers():
    layers = [
        ms.mint.nn.Linear(2, 3),
        ms.mint.nn.Conv1d(2, 4, 3, groups=2),
        ms.mint.nn.ConvTranspose2d(2, 4, 3, bias=False),
    ]
    return [(str(layer), [(p.name, p.shape) for p in layer.get_parameters()]) for layer in layers]


class Doubled(nn.Dense):
    def construct(self, x):
        return self.bias_add(self.matmul(self.reshape(x, (-1, self.shape_op(x)[-1])), 2 * self.weight), self.bias)


@scenario
def a_subclass_uses_the_primitives():
    return Doubled(3, 2, floats(2, 3), 1)(floats(2, 2, 3))
