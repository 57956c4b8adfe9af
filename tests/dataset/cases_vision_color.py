"""Transforms that change the value of each pixel. The random ones get ranges of one value."""

from tests.dataset._transform_rows import calls, rows

MEAN, STD = [120.5, 110, 100], [58.4, 57, 60]
GREYS = ("grey", "grey1", "pil_grey")

TABLE = [
    *rows(
        "blends",
        *(
            calls([f"V.Adjust{what}({factor})" for factor in (0, 0.37, 0.5, 1, 1.9)], "rgb", "unit", "pil")
            for what in ("Brightness", "Contrast", "Saturation", "Sharpness")
        ),
        calls(["V.AdjustBrightness(1.3)", "V.AdjustSharpness(2.2)"], *GREYS),
        calls(["V.AdjustContrast(1.3)", "V.AdjustSaturation(1.3)"], "pil_grey", "pil_rgba"),
        calls([f"V.Random{what}(({f}, {f}))" for what in ("Color", "Sharpness") for f in (0.3, 1.7)], "rgb", "pil"),
        calls([f"{old}.Random{what}((0.3, 0.3))" for old in ("CV", "PV") for what in ("Color", "Sharpness")], "pil"),
        calls([f"V.RandomAdjustSharpness(2.2, {prob})" for prob in (0, 1)], "rgb", "grey"),
        bad=[
            *["V.AdjustBrightness(-1)", "V.AdjustContrast('1')", "V.RandomColor((2, 1))", "V.RandomSharpness((1,))"],
            *calls(["V.AdjustContrast(2)", "V.AdjustSaturation(2)", "V.RandomColor()"], "grey", "rgba"),
        ],
    ),
    *rows(
        "AdjustHue",
        calls([f"V.AdjustHue({turns})" for turns in (-0.5, -0.13, 0, 0.2)], "rgb", "pil"),
        calls(
            "V.AdjustHue(0.2)", "pil_grey", "noise(9, 31, 3)", "noise(9, 64, 3)", "noise(3, 224, 3)", "noise(3, 500, 3)"
        ),
        bad=["V.AdjustHue(0.6)", "V.AdjustHue(0.1)(grey)"],
    ),
    *rows(
        "AdjustGamma",
        calls([f"V.AdjustGamma({values})" for values in ("0.5", "2.2, 1.5", "0, 0.5")], "rgb", "unit", "pil", *GREYS),
        calls(["CV.AdjustGamma(2)"], "pil"),
        bad=["V.AdjustGamma(-1)", "V.AdjustGamma(1, 'a')", "V.AdjustGamma(2)(rgba)"],
    ),
    *rows(
        "RandomColorAdjust",
        calls(
            [f"V.RandomColorAdjust({what}=(0.4, 0.4))" for what in ("brightness", "contrast", "saturation", "hue")],
            "rgb",
        ),
        calls(["V.RandomColorAdjust()", "CV.RandomColorAdjust(0, 0, 0, 0)"], "rgb", "pil"),
        calls(["V.RandomColorAdjust(hue=(-0.2, -0.2))", "PV.RandomColorAdjust(hue=(0.1, 0.1))"], "pil"),
        calls("V.RandomLighting(0)", "rgb", "pil"),
        bad=[
            *calls("V.RandomColorAdjust", "-1", "(2, 1)", "hue=0.6", "(1, 2, 3)", "hue=(-0.6, 0)"),
            *["V.RandomColorAdjust(0.4)(grey)", "V.RandomLighting(-1)"],
        ],
    ),
    *rows(
        "GaussianBlur",
        calls([f"V.GaussianBlur({v})" for v in ("3", "(5, 9)", "7, 0.8", "(3, 7), (2, 0.5)")], "rgb", "unit", "grey"),
        bad=["V.GaussianBlur(4)", "V.GaussianBlur(3, -1)", "V.GaussianBlur((3, 3, 3))"],
    ),
    *rows(
        "AutoContrast",
        calls(
            [f"V.AutoContrast({v})" for v in ("", "10", "0.9", "7.9", "2.5, [100, 101]", "0, 36")], "rgb", "grey", "pil"
        ),
        calls([f"V.RandomAutoContrast(5, 90, {prob})" for prob in (0, 1)], "rgb", "pil"),
        calls("V.AutoContrast()", "grey1", "rgb * 0 + 9"),
        calls(["CV.AutoContrast(3)", "PV.AutoContrast(3)"], "pil"),
        bad=["V.AutoContrast(50)", "V.AutoContrast(0, 256)", "V.AutoContrast()(rgba)"],
    ),
    *rows(
        "levels",
        calls("V.Equalize()", "rgb", "pil", *GREYS),
        calls("V.Invert()", "rgb", "unit", "pil", "pil_grey"),
        calls([f"V.Random{what}({prob})" for what in ("Equalize", "Invert") for prob in (0, 1)], "rgb", "pil"),
        calls([f"{old}.{what}()" for old in ("CV", "PV") for what in ("Equalize", "Invert")], "pil"),
        calls([f"V.Posterize({bits})" for bits in (0, 3, 8)], "rgb", "grey", "pil"),
        calls([f"V.RandomPosterize({bits})" for bits in ("", 3, (2, 2))], "rgb"),
        calls([f"V.Solarize({levels})" for levels in (100, 99.5, (80, 140), (0, 255))], "rgb", "grey", "pil"),
        calls(["V.Solarize(0.5)", "V.Solarize((0.2, 0.6))"], "unit"),
        calls("V.RandomSolarize((100, 100))", "rgb"),
        bad=[
            *["V.Equalize()(unit)", "V.Invert()(grey)", "V.Posterize(9)", "V.Posterize(3)(unit)", "V.Solarize(256)"],
            *["V.RandomPosterize(0)", "V.RandomPosterize((5, 2))", "V.RandomSolarize(9)", "V.RandomSolarize((9, 1))"],
        ],
    ),
    *rows(
        "channels",
        calls(
            [f"V.ConvertColor(V.ConvertMode.COLOR_{mode})" for mode in ("BGR2RGB", "RGB2GRAY", "BGR2GRAY")],
            "rgb",
            "unit",
        ),
        calls([f"V.ConvertColor(V.ConvertMode.COLOR_{mode})" for mode in ("RGB2RGBA", "RGB2BGRA")], "rgb"),
        calls([f"V.ConvertColor(V.ConvertMode.COLOR_RGBA2{to})" for to in ("RGB", "BGR", "BGRA", "GRAY")], "rgba"),
        calls([f"V.ConvertColor(V.ConvertMode.COLOR_GRAY2{to})" for to in ("RGB", "RGBA")], "grey"),
        calls(["V.Grayscale()", "V.Grayscale(3)", "V.RandomGrayscale(0)", "V.RandomGrayscale(1)"], "pil", "pil_grey"),
        calls(["V.RgbToHsv()", "V.HsvToRgb()", "PV.RgbToBgr()"], "chw", "chw[None]"),
        calls("V.RgbToHsv()", "chw * 0"),
        calls(["V.RgbToHsv(True)", "V.HsvToRgb(True)", "PV.RgbToBgr(True)", "CV.RgbToBgr()"], "unit"),
        bad=["V.ConvertColor(4)", "V.Grayscale(2)", "V.Grayscale()(rgb)", "V.RgbToHsv()(unit)", "V.HsvToRgb()(pil)"],
    ),
    *rows(
        "Normalize",
        calls(
            [f"V.Normalize({MEAN}, {STD})", "V.Normalize([9], [2])"],
            "rgb",
            "unit",
            "pil",
            "clip",
            "noise(4, 5, 3, dtype='int64')",
        ),
        calls("V.Normalize((9,), (2,))", *GREYS),
        calls(
            [f"V.Normalize({MEAN}, {STD}, False)", "V.Normalize([0.5], [0.2], False)"], "chw", "np.stack([chw, -chw])"
        ),
        calls([f"V.NormalizePad({MEAN}, {STD}, 'float{bits}', False)" for bits in (16, 32)], "chw"),
        calls(f"CV.Normalize({MEAN}, {STD})", "rgb"),
        calls(
            [f"PV.Normalize{pad}([0.5, 0.4, 0.3], [0.2, 0.3, 1])" for pad in ("", "Pad")], "chw", "chw.astype(float)"
        ),
        bad=[
            *calls("V.Normalize", "[1, 2], [1]", "[1], [0]", "[256], [1]", "[-1], [1]", "1, 1", "[1], [1], 0"),
            *calls(f"V.Normalize({MEAN}, {STD})", "chw", "grey", "rgba", "jpeg"),
            *["V.NormalizePad([1], [1], 'int8')", "PV.Normalize([2], [1])", "PV.Normalize([0.5], [1])(rgb)"],
        ],
    ),
    *rows(
        "layout and type",
        calls(["V.HWC2CHW()", "V.ToTensor()", "V.Rescale(1 / 255, -0.5)"], "rgb", "rgba", "unit", "pil", *GREYS),
        calls("V.HWC2CHW()", "noise(4, 5, 7)", "rgb[::2, ::-1]"),
        calls([f"V.ToTensor({dtype})" for dtype in ("np.float64", "ms.float32", "np.uint8")], "noise(4, 5, 3)"),
        calls([f"V.ToType({dtype})" for dtype in ("np.float32", "ms.int32")], "rgb"),
        calls(["PV.ToTensor()", "PV.ToTensor(np.float64)"], "rgb", "pil", "pil_grey"),
        calls(["PV.HWC2CHW()", "PV.ToType(np.int16)"], "rgb"),
        calls("V.ToPIL()", "rgb", "grey", "rgba", "pil", "unit[..., 0].copy()"),
        calls("V.ToNumpy()", "pil", "pil_grey", "rgb"),
        calls("V.LinearTransformation(noise(12, 12) / 9, np.arange(12.0))", "noise(3, 2, 2)"),
        bad=[
            *["V.HWC2CHW()(clip)", "V.ToTensor()(jpeg)", "V.ToTensor(None)", "V.Rescale('a', 0)", "V.ToPIL()(unit)"],
            *["V.ToPIL()(chw)", "V.LinearTransformation(np.eye(3), np.ones(4))"],
        ],
    ),
    *rows(
        "erasing",
        calls(
            [f"V.Erase({v})" for v in ("2, 3, 9, 20", "30, 40, 20, 20, 7", "0, 0, 5, 5, (1, 2, 3), True")], "rgb.copy()"
        ),
        calls("V.Erase(2, 3, 9, 20, 1)", "unit", "pil"),
        calls("V.RandomErasing(0)", "chw"),
        bad=[
            *["V.Erase(2, 3, 9, 9)(grey)", "V.Erase(-1, 3, 9, 9)", "V.Erase(2, 3, 99, 9)(rgb)", "V.CutOut(0)"],
            *["V.CutOut(40)(rgb)", "V.CutOut(4)(grey)", "V.RandomErasing(value='a')", "V.RandomErasing(1)(pil)"],
        ],
    ),
]
