from tests.oracle import Bug, Operator, WrongGradient

SMOOTH = ["x=floats(2, 3)", "x=given([-30, -1, 1, 30])", "x=floats(4, dtype='float16')"]
KINKS = "x=given([-3, 0, 3, 6, 7])"


def activation(name, primitive, layer, *spellings, samples=(*SMOOTH, KINKS)):
    forms = [f"ops.{name}(x)", primitive and f"ops.{primitive}()(x)", layer and f"nn.{layer}()(x)", *spellings]
    return Operator(name, list(filter(None, forms)), list(samples))


TABLE = [
    activation("relu", "ReLU", "ReLU", "F.relu(x)", samples=[*SMOOTH, KINKS, "x=given([-1, 2], 'int32')"]),
    activation("relu6", "ReLU6", "ReLU6", "F.relu6(x)"),
    activation("leaky_relu", None, "LeakyReLU", "ops.leaky_relu(x, 0.05)", "nn.LeakyReLU(2.0)(x)"),
    activation("elu", "Elu", "ELU", "F.elu(x)"),
    activation("selu", "SeLU", "SeLU", samples=["x=positive(3)", *map(WrongGradient, SMOOTH)]),
    activation(
        "gelu",
        "GeLU",
        "GELU",
        "nn.GELU(False)(x)",
        "ops.gelu(x, 'tanh')",
        "F.gelu(x)",
        samples=[*SMOOTH[:2], Bug(SMOOTH[2], "2.0", "the exact form gives float32")],
    ),
    activation("fast_gelu", "FastGeLU", "FastGelu"),
    activation("sigmoid", "Sigmoid", "Sigmoid", "x.sigmoid()", "mint.sigmoid(x)"),
    activation("tanh", "Tanh", "Tanh", "x.tanh()", "mint.tanh(x)", samples=SMOOTH),
    activation("silu", None, "SiLU", "F.silu(x)"),
    activation("mish", "Mish", "Mish", samples=SMOOTH),
    activation(
        "hardswish", "HSwish", "HSwish", samples=[*SMOOTH, Bug(KINKS, "2.10", "takes the inner slope at -3 and 3")]
    ),
    activation("hardsigmoid", "HSigmoid", "HSigmoid"),
    activation("softplus", "Softplus", None, "ops.softplus(x, 2, 5)"),
    activation("logsigmoid", None, "LogSigmoid"),
    Operator("mint_leaky_relu", ["ops.leaky_relu(x, 0.01)", "F.leaky_relu(x)"], SMOOTH),
    Operator(
        "prelu",
        ["ops.prelu(x, w)", "ops.PReLU()(x, w)", "nn.PReLU(w.shape[0], w)(x)"],
        ["x=floats(2, 3), w=positive(3)", "x=floats(2, 3, 2, 2), w=positive(3)", "x=floats(2, 3), w=positive(1)"],
        ["x=floats(2, 3), w=positive(2)"],
    ),
    Operator(
        "softmax",
        ["ops.softmax(x)", "ops.Softmax()(x)", "nn.Softmax()(x)", "F.softmax(x)", "ops.softmax(x, dtype=ms.float64)"]
        + [
            "ops.softmax(x, axis)",
            "ops.Softmax((axis,))(x)",
            "nn.Softmax(axis)(x)",
            "x.softmax(axis)",
            "mint.softmax(x, axis)",
        ],
        ["x=floats(2, 3, 4)", "x=given([1e4, 0, -1e4])", "x=floats(2, 3), axis=0"],
        ["x=floats(2, 3), axis=2", "x=floats(2, 3), axis=0.0"],
    ),
    Operator(
        "log_softmax",
        ["ops.log_softmax(x)", "ops.LogSoftmax()(x)", "nn.LogSoftmax()(x)"]
        + ["ops.log_softmax(x, axis)", "ops.LogSoftmax(axis)(x)", "nn.LogSoftmax(axis)(x)", "F.log_softmax(x, axis)"],
        ["x=floats(2, 3, 4)", "x=given([[1e4, 0, -1e4]])", "x=floats(2, 3), axis=0"],
        ["x=floats(2, 3), axis=2"],
    ),
    Operator(
        "get_activation",
        ["nn.get_activation(name)(floats(2, 3))"],
        [f"name={name!r}" for name in ("relu", "relu6", "leakyrelu", "prelu", "gelu", "hswish", "logsoftmax")],
        ["name='ReLU'"],
    ),
]
