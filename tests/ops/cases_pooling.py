from tests.oracle import Bug, Operator

IMAGES = "x=floats(2, 2, 5, 6)"
MODES = [
    f"{IMAGES}, k=2, stride=2, mode='valid'",
    f"{IMAGES}, k=3, stride=2, mode='same'",
    f"{IMAGES}, k=3, stride=1, mode='SAME'",
    f"{IMAGES}, k=(2, 4), stride=(1, 3), mode='same'",
    "x=count(1, 1, 4, 4), k=3, stride=2, mode='same'",
]
BAD_MODES = [
    f"{IMAGES}, k=0, stride=1, mode='valid'",
    f"{IMAGES}, k=2, stride=1, mode='full'",
    f"{IMAGES}, k=2.0, stride=1, mode='valid'",
]
SIZES = [f"{IMAGES}, size=1", f"{IMAGES}, size=(3, 4)", "x=floats(2, 5, 6), size=(None, 2)"]

TABLE = [
    Operator(
        "default_strides",
        ["nn.MaxPool2d(2)(x)", "nn.AvgPool2d(2)(x)", "ops.max_pool2d(x, 2)", "ops.avg_pool2d(x, 2)"],
        ["x=floats(1, 1, 4, 4)"],
    ),
    Operator("max_pool", ["ops.MaxPool(k, stride, mode)(x)", "nn.MaxPool2d(k, stride, mode)(x)"], MODES, BAD_MODES),
    Operator("avg_pool", ["ops.AvgPool(k, stride, mode)(x)", "nn.AvgPool2d(k, stride, mode)(x)"], MODES, BAD_MODES),
    Operator(
        "unbatched", ["nn.MaxPool2d(2, 2)(x)", "nn.AvgPool2d(2, 2)(x)"], ["x=floats(2, 4, 4)"], ["x=floats(4, 4)"]
    ),
    Operator(
        "max_pool2d",
        [
            "ops.max_pool2d(x, k, stride, pad, dilation, indices, ceil)",
            "nn.MaxPool2d(k, stride, 'pad', pad, dilation, indices, ceil)(x)",
            "F.max_pool2d(x, k, stride, pad, dilation, ceil, indices)",
        ],
        [
            Bug(
                f"{IMAGES}, k=3, stride=2, pad=1, dilation=1, indices=False, ceil=False",
                "2.0",
                "counts indices across channels, and misplaces gradients",
            ),
            Bug(
                f"{IMAGES}, k=2, stride=2, pad=0, dilation=1, indices=True, ceil=True",
                "2.0",
                "counts indices across channels, and misplaces gradients",
            ),
            Bug(
                f"{IMAGES}, k=(3, 2), stride=(2, 1), pad=(1, 0), dilation=(1, 2), indices=True, ceil=False",
                "2.0",
                "counts indices across channels, and misplaces gradients",
            ),
        ],
    ),
    Operator(
        "avg_pool2d",
        [
            "ops.avg_pool2d(x, k, stride, pad, ceil, padded, divisor or 0)",
            "nn.AvgPool2d(k, stride, 'pad', pad, ceil, padded, divisor)(x)",
            "F.avg_pool2d(x, k, stride, pad, ceil, padded, divisor)",
        ],
        [
            f"{IMAGES}, k=3, stride=1, pad=1, ceil=False, padded=True, divisor=None",
            f"{IMAGES}, k=3, stride=2, pad=1, ceil=False, padded=False, divisor=None",
            f"{IMAGES}, k=2, stride=2, pad=0, ceil=True, padded=True, divisor=None",
            f"{IMAGES}, k=3, stride=2, pad=1, ceil=True, padded=True, divisor=None",
            f"{IMAGES}, k=2, stride=2, pad=1, ceil=False, padded=True, divisor=3",
            f"{IMAGES}, k=3, stride=2, pad=(0, 1, 2, 1), ceil=False, padded=False, divisor=None",
            f"{IMAGES}, k=3, stride=2, pad=(0, 1, 2, 1), ceil=False, padded=True, divisor=None",
        ],
    ),
    Operator(
        "options_outside_pad_mode",
        ["nn.MaxPool2d(2, 2, **kw)(floats(1, 1, 5, 5))", "nn.AvgPool2d(2, 2, **kw)(floats(1, 1, 5, 5))"],
        [],
        ["kw=dict(padding=1)"],
    ),
    Operator(
        "adaptive_avg_pool2d",
        ["ops.adaptive_avg_pool2d(x, size)", "ops.AdaptiveAvgPool2D(size)(x)", "nn.AdaptiveAvgPool2d(size)(x)"],
        SIZES,
    ),
    Operator(
        "adaptive_max_pool2d",
        ["ops.adaptive_max_pool2d(x, size)", "ops.AdaptiveMaxPool2D(size)(x)", "nn.AdaptiveMaxPool2d(size, True)(x)"],
        SIZES,
    ),
]
