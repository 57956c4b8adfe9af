from tests.oracle import Operator

MISMATCHED = ["x=floats(2, 3), y=floats(2, 3)", "x=floats(2, 2), y=floats(2, 2, dtype='float16')"]

TABLE = [
    Operator(
        "matmul",
        ["ops.matmul(x, y)", "x @ y", "x.matmul(y)"],
        [
            "x=floats(2, 3), y=floats(3, 4)",
            "x=floats(3), y=floats(3, seed=1)",
            "x=floats(2, 2, 3), y=floats(3)",
            "x=floats(2, 1, 2, 3), y=floats(3, 3, 2)",
            "x=ints(2, 3), y=ints(3, 2)",
            "x=floats(2, 3, dtype='float16'), y=floats(3, 2, dtype='float16')",
        ],
        MISMATCHED,
    ),
    Operator(
        "mint_products", ["ops.matmul(x, y)", "mint.matmul(x, y)", "mint.mm(x, y)"], ["x=floats(2, 3), y=floats(3, 4)"]
    ),
    Operator(
        "mm",
        ["ops.mm(x, y)", "ops.MatMul()(x, y)", "x.mm(y)", "ops.MatMul(a, b)(x, y)"],
        [
            "x=floats(2, 3), y=floats(3, 4)",
            "x=floats(3, 2), y=floats(3, 4), a=True, b=False",
            "x=floats(3, 2), y=floats(4, 3), a=True, b=True",
        ],
        [*MISMATCHED, "x=floats(2, 2, 2), y=floats(2, 2)", "x=floats(2, 2), y=floats(2, 2), a=1, b=False"],
    ),
    Operator(
        "MatMul",
        ["nn.MatMul(a, b)(x, y)"],
        ["x=floats(2, 3, 2), y=floats(4, 3), a=True, b=True", "x=floats(3), y=floats(3, 2), a=False, b=False"],
    ),
    Operator(
        "bmm",
        ["ops.bmm(x, y)", "ops.BatchMatMul()(x, y)", "x.bmm(y)", "ops.BatchMatMul(transpose_b=b)(x, y)"],
        ["x=floats(2, 2, 3), y=floats(2, 3, 4)", "x=floats(2, 1, 2, 3), y=floats(2, 1, 4, 3), b=True"],
        ["x=floats(2, 2, 3), y=floats(2, 2, 3)"],
    ),
    Operator(
        "dense",
        ["ops.dense(x, w, b)", "ops.Dense()(x, w, b)", "F.linear(x, w, b)", "nn.Dense(3, 4, w, b)(x)"],
        [
            "x=floats(2, 3), w=floats(4, 3), b=floats(4)",
            "x=floats(2, 2, 3), w=floats(4, 3), b=floats(4)",
            "x=floats(3), w=floats(4, 3), b=floats(4)",
        ],
        ["x=floats(2, 5), w=floats(4, 3), b=floats(4)", "x=floats(2, 3, dtype='float64'), w=floats(4, 3), b=floats(4)"],
    ),
    Operator(
        "Dense",
        ["nn.Dense(*args, **kw)(floats(2, 2, 3))"],
        [
            "args=(3, 4, floats(4, 3)), kw=dict(has_bias=False)",
            "args=(3, 4, floats(4, 3), 0.5), kw=dict(activation='relu')",
            "args=(3, 4, floats(4, 3), 'ones'), kw=dict(activation=nn.PReLU(4, [0.1, 0.2, 0.3, 0.4]))",
            "args=(3, 4, floats(4, 3), 'zeros'), kw=dict(activation=ops.Tanh())",
        ],
        [
            "args=(0, 4), kw={}",
            "args=(3.0, 4), kw={}",
            "args=(3, 4, floats(3, 4)), kw={}",
            "args=(3, 4), kw=dict(has_bias=1)",
            "args=(3, 4), kw=dict(activation='unknown')",
            "args=(3, 4), kw=dict(activation=len)",
        ],
    ),
    Operator(
        "bias_add",
        ["ops.bias_add(x, b)", "ops.BiasAdd()(x, b)"],
        ["x=floats(2, 3), b=floats(3)", "x=floats(2, 3, 2, 2), b=floats(3)"],
        ["x=floats(2, 3), b=floats(2)", "x=floats(3), b=floats(3)"],
    ),
]
