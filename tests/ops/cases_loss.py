from tests.oracle import Bug, Operator

SCORES = "x=floats(4, 3)"
CLASSES = "y=given([0, 2, 1, 2], 'int32')"

TABLE = [
    Operator(
        "mse_loss",
        [
            "ops.mse_loss(x, y, reduction)",
            "nn.MSELoss(reduction)(x, y)",
            "F.mse_loss(x, y, reduction)",
            "nn.MSELoss()(x, y)",
        ],
        [
            "x=floats(2, 3), y=floats(3)",
            *(
                f"x=floats(2, 3), y=floats(2, 3, seed=1), reduction={reduction!r}"
                for reduction in ("mean", "sum", "none")
            ),
            "x=floats(3, dtype='float16'), y=floats(3, seed=1), reduction='mean'",
            "x=ints(3), y=ints(3, seed=1), reduction='mean'",
        ],
        ["x=floats(2), y=floats(3)", "x=floats(2), y=1.0", "x=floats(2), y=floats(2), reduction='max'"],
    ),
    Operator(
        "cross_entropy",
        ["ops.cross_entropy(x, y, **kw)", "nn.CrossEntropyLoss(**kw)(x, y)"],
        [
            f"{SCORES}, {CLASSES}, kw={{}}",
            f"{SCORES}, y=given([0, 2, 1, 2], 'int64'), kw={{}}",
            f"{SCORES}, {CLASSES}, kw=dict(reduction='none', ignore_index=2)",
            f"{SCORES}, {CLASSES}, kw=dict(weight=positive(3), ignore_index=0, label_smoothing=0.1)",
            f"{SCORES}, {CLASSES}, kw=dict(weight=positive(3), reduction='sum')",
            f"{SCORES}, y=positive(4, 3), kw={{}}",
            f"{SCORES}, y=positive(4, 3), kw=dict(weight=positive(3), label_smoothing=0.2, reduction='none')",
            "x=floats(2, 3, 2, 2), y=ints(2, 2, 2, low=0, high=3), kw=dict(weight=positive(3))",
            "x=floats(2, 3, 4), y=ints(2, 4, low=0, high=3), kw=dict(reduction='none')",
            "x=given([[1e4, 0, -1e4]]), y=given([1], 'int32'), kw={}",
        ],
        [f"{SCORES}, {CLASSES}, kw=dict(reduction='max')", f"{SCORES}, y=positive(4, 2), kw={{}}"],
    ),
    Operator(
        "softmax_cross_entropy",
        [
            "ops.SoftmaxCrossEntropyWithLogits()(x, y)[0]",
            "nn.SoftmaxCrossEntropyWithLogits()(x, y)",
            "nn.SoftmaxCrossEntropyWithLogits(reduction='mean')(x, y)",
        ],
        [
            f"{SCORES}, y=ops.softmax(floats(4, 3, seed=1))",
            f"{SCORES}, y=positive(4, 3)",
            Bug("x=given([[50, 0, -50]]), y=given([[0, 0.5, 0.5]])", "2.0", "caps a loss at 87.3"),
        ],
        [f"{SCORES}, y=positive(4, 2)", "x=floats(3), y=positive(3)"],
    ),
    Operator(
        "slopes_as_outputs",
        [
            "ops.SoftmaxCrossEntropyWithLogits()(floats(4, 3), positive(4, 3))[1]",
            "ops.SparseSoftmaxCrossEntropyWithLogits(True)(floats(4, 3), y)",
        ],
        ["", CLASSES],
    ),
    Operator(
        "sparse_softmax_cross_entropy",
        [
            "ops.SparseSoftmaxCrossEntropyWithLogits()(x, y)",
            "nn.SoftmaxCrossEntropyWithLogits(True)(x, y)",
            "nn.SoftmaxCrossEntropyWithLogits(True, 'mean')(x, y)",
            "nn.SoftmaxCrossEntropyWithLogits(True, 'sum')(x, y)",
        ],
        [f"{SCORES}, {CLASSES}", f"{SCORES}, y=given([0, 2, 1, 2], 'int64')"],
        [f"{SCORES}, y=given([0, 2], 'int32')", f"{SCORES}, y=floats(4)"],
    ),
    Operator(
        "label_outside_the_classes",
        ["nn.SoftmaxCrossEntropyWithLogits(True)(x, y)"],
        [f"{SCORES}, y=given([0, -1, 1, 2], 'int32')"],
    ),
]
