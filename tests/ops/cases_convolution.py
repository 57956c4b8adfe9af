from tests.oracle import Operator

IMAGES = "x=floats(2, 4, 5, 6)"

TABLE = [
    Operator(
        "conv2d",
        [
            "ops.conv2d(x, w, None, stride, mode, pad, dilation, group)",
            "ops.Conv2D(4, w.shape[2:], 1, mode, pad, stride, dilation, group)(x, w)",
            "nn.Conv2d(4, 4, w.shape[2:], stride, mode, pad, dilation, group, weight_init=w)(x)",
        ],
        [
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=1, mode='valid', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=2, mode='same', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 2, 2, 4), stride=(1, 3), mode='same', pad=0, dilation=1, group=2",
            f"{IMAGES}, w=floats(4, 1, 2, 2), stride=1, mode='same', pad=0, dilation=(2, 3), group=4",
            f"{IMAGES}, w=floats(4, 4, 1, 1), stride=4, mode='same', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=2, mode='pad', pad=1, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=2, mode='pad', pad=(0, 1, 2, 3), dilation=1, group=1",
        ],
        [
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=1, mode='same', pad=1, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=1, mode='full', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=0, mode='same', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=floats(4, 4, 3, 3), stride=1, mode='pad', pad=-1, dilation=1, group=1",
            "x=floats(4, 5, 6), w=floats(4, 4, 3, 3), stride=1, mode='same', pad=0, dilation=1, group=1",
            f"{IMAGES}, w=ints(4, 4, 3, 3), stride=1, mode='same', pad=0, dilation=1, group=1",
        ],
    ),
    Operator(
        "conv2d_with_bias",
        [
            "ops.conv2d(x, w, b, 2, 'pad', (1, 2))",
            "F.conv2d(x, w, b, 2, (1, 2))",
            "nn.Conv2d(4, 3, 3, 2, 'pad', (1, 1, 2, 2), 1, 1, True, w, b)(x)",
        ],
        [f"{IMAGES}, w=floats(3, 4, 3, 3), b=floats(3)"],
    ),
    Operator(
        "mint_same",
        ["ops.conv2d(x, w, pad_mode='same')", "F.conv2d(x, w, padding='same')"],
        [f"{IMAGES}, w=floats(3, 4, 2, 2)"],
    ),
    Operator(
        "Conv2d",
        ["nn.Conv2d(*args, weight_init='ones')(ops.ones((1, 1, 4, 4)))"],
        ["args=(1, 1, 3)", "args=(1, 1, 3, 2)", "args=(1, 2, (1, 2), 1, 'valid')"],
        ["args=(1, 1, 0)", "args=(1, 1, 3.0)", "args=(1, 3, 3, 1, 'same', 0, 1, 2)"],
    ),
]
