from mindspore import nn

from tests.oracle import Operator
from tests.oracle.cases import scenario


def pair(*shape, dtype="float32"):
    return f"a=positive(*{shape}, dtype={dtype!r}), b=positive(*{shape}, dtype={dtype!r}) * 0.75"


BYTES = "a=ints(1, 2, 8, 8, high=250, dtype='uint8'), b=ints(1, 2, 8, 8, high=250, dtype='uint8') // 2"
MISMATCHES = [
    "a=floats(1, 1, 12, 12), b=floats(1, 2, 12, 12), kw={}",
    "a=floats(1, 1, 12, 12), b=floats(1, 1, 12, 12, dtype='float16'), kw={}",
    "a=floats(1, 12, 12), b=floats(1, 12, 12), kw={}",
    f"{pair(1, 1, 12, 12)}, kw=dict(max_val=0)",
    f"{pair(1, 1, 12, 12)}, kw=dict(max_val=True)",
]
PIXELS = "x=given([[[[1, 2, 3], [-1, 0.5, 0.2], [2, 2, 2], [-1, -2, -3], [0.9, 0.1, 0.3], [0, 0, 0], [1, 1, 0]]]])"
IMAGES = [PIXELS, "x=positive(2, 2, 3, 3) / 2", "x=positive(1, 2, 3, 3, dtype='float16') / 2"]

TABLE = [
    Operator(
        "psnr",
        ["nn.PSNR(**kw)(a, b)"],
        [
            f"{pair(2, 2, 3, 3)}, kw={{}}",
            f"{pair(2, 2, 3, 3, dtype='float16')}, kw=dict(max_val=2.5)",
            f"{BYTES}, kw=dict(max_val=255)",
            "a=ints(1, 1, 2, 2), b=ints(1, 1, 2, 2) + 3, kw=dict(max_val=2.5)",
        ],
        MISMATCHES,
    ),
    Operator(
        "ssim",
        ["nn.SSIM(**kw)(a, b)"],
        [
            f"{pair(1, 1, 12, 11)}, kw={{}}",
            "a=positive(2, 2, 5, 6), b=positive(2, 2, 5, 6, seed=1), kw=dict(max_val=2, filter_size=3, k1=0.1, k2=0.2)",
            "a=positive(1, 2, 5, 6), b=positive(1, 2, 5, 6, seed=1), kw=dict(filter_size=4, filter_sigma=0.8)",
            f"{pair(1, 1, 4, 4, dtype='float16')}, kw=dict(filter_size=3)",
        ],
        [
            *MISMATCHES,
            f"{pair(1, 1, 12, 10)}, kw={{}}",
            f"{BYTES}, kw=dict(filter_size=3)",
            f"{pair(1, 1, 12, 12)}, kw=dict(filter_size=0)",
            f"{pair(1, 1, 12, 12)}, kw=dict(filter_sigma=-1.0)",
            f"{pair(1, 1, 12, 12)}, kw=dict(k1=1)",
        ],
    ),
    Operator(
        "multiscale_ssim",
        ["nn.MSSSIM(**kw)(a, b)"],
        [
            f"{pair(2, 2, 9, 8)}, kw=dict(power_factors=(0.2, 0.3, 0.5), filter_size=2, k2=0.3)",
            f"{BYTES}, kw=dict(max_val=255, power_factors=[0.4, 0.6], filter_size=3)",
        ],
        [f"{pair(1, 1, 12, 12)}, kw=dict(power_factors=0.5)"],
    ),
    Operator(
        "image_gradients",
        ["nn.ImageGradients()(x)"],
        ["x=floats(2, 1, 3, 4)", "x=ints(1, 2, 1, 3)", "x=floats(1, 1, 2, 1, dtype='float16')"],
        ["x=floats(2, 3, 4)"],
    ),
    Operator(
        "central_crop",
        ["nn.CentralCrop(fraction)(x)"],
        ["x=floats(1, 2, 5, 8), fraction=0.5", "x=ints(1, 10, 7), fraction=0.8", "x=floats(1, 2, 2), fraction=1.0"],
        ["x=floats(4, 4), fraction=0.5", "x=floats(1, 4, 4), fraction=1", "x=floats(1, 4, 4), fraction=0.0"],
    ),
    Operator("rgb_to_hsv", ["ops.RGBToHSV()(x)"], IMAGES[1:2], ["x=floats(2, 4)", "x=ints(2, 3)"]),
    Operator("hsv_to_rgb", ["ops.HSVToRGB()(x)"], IMAGES, ["x=floats(2, 3)", "x=floats(1, 1, 1, 4)"]),
    Operator(
        "adjust",
        ["ops.AdjustHue()(x, given(amount))", "ops.AdjustSaturation()(x, given(amount))"],
        [f"{image}, amount={amount}" for image in IMAGES for amount in (-1.3, 0.4, 3)],
        ["x=floats(2, 3), amount=1", "x=floats(1, 2, 4), amount=1", "x=ints(1, 2, 3), amount=1"],
    ),
    Operator("grey_and_negative_pixels", [f"ops.RGBToHSV()({PIXELS[2:]} * sign)"], ["sign=1", "sign=-1"]),
]


@scenario
def windows_are_frozen_parameters():
    return [
        [(p.name, p.requires_grad, p.shape) for p in layer.get_parameters()]
        for layer in (nn.SSIM(), nn.MSSSIM(power_factors=(0.5, 0.5), filter_size=3))
    ]
