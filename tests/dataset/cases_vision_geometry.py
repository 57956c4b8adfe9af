"""Transforms that move pixels. The random ones get ranges of one value."""

import numpy as np

from tests.dataset._transform_rows import NAMES, calls, rows
from tests.oracle import scenario

ARRAYS = ("rgb", "grey", "grey1", "unit")
IMAGES = ("pil", "pil_grey", "pil_rgba")
EXACT = ("Inter.NEAREST", "Inter.LINEAR")
SHARED = (*EXACT, "Inter.CUBIC")
BORDERS = ("Border.CONSTANT", "Border.EDGE", "Border.REFLECT", "Border.SYMMETRIC")
CORNERS = "[[0, 0], [52, 0], [52, 36], [0, 36]], [[3, 5], [47, 2], [50, 30], [7, 35]]"
BOXES = np.array([[2, 3, 10, 20, 7], [30.5, 10, 22, 9.25, 1]], np.float32)

TABLE = [
    *rows(
        "Resize",
        calls(["V.Resize(20)", "V.Resize([60, 31])"], *ARRAYS, *IMAGES, "tall", "pil_tall", "rgba", "clip"),
        calls([f"V.Resize({size}, {how})" for size in (16, 37, (80, 70)) for how in SHARED], "rgb", "unit", "pil"),
        calls([f"V.Resize({size}, Inter.{how})" for size in (16, (80, 20)) for how in ("AREA", "PILCUBIC")], "rgb"),
        calls("V.Resize(16, Inter.ANTIALIAS)", "pil"),
        calls([f"V.Resize(256, {how})" for how in SHARED], "picture(375, 500)", "picture(512, 1024)"),
        calls("V.Resize(9)", *(f"noise(12, 14, 3, dtype='{dtype}')" for dtype in ("int16", "uint16", "float64"))),
        calls(["CV.Resize(20)", "PV.Resize(20)", "PV.Resize((9, 20), Inter.ANTIALIAS)"], "pil"),
        bad=[
            *["V.Resize(0)", "V.Resize(2.5)", "V.Resize((1, 2, 3))", "V.Resize(8, 2)", "V.Resize(8, None)"],
            *calls("V.Resize(8)", "jpeg", "[[1, 2], [3, 4]]", "noise(9, 9, 3, dtype='int64')", "rgb, rgb"),
            *["V.Resize(8, Inter.ANTIALIAS)(rgb)", "V.Resize(8, Inter.PILCUBIC)(grey)", "PV.Resize(8)(rgb)"],
            *["V.Resize(8, Inter.AREA)(pil)", "V.Resize(8, Inter.PILCUBIC)(pil)"],
            "V.Resize((3000, 2))(noise(2, 2, 3))",
        ],
    ),
    *rows(
        "Crop",
        calls(["V.Crop((3, 5), 9)", "V.Crop([0, 40], (37, 13))"], *ARRAYS, "pil"),
        bad=["V.Crop((30, 5), 9)(rgb)", "V.Crop((-1, 5), 9)", "V.Crop(3, 9)", "V.Crop((1, 2), 0)"],
    ),
    *rows(
        "CenterCrop",
        calls([f"V.CenterCrop({size})" for size in (20, (8, 31), (40, 20), (42, 58))], *ARRAYS, "pil", "pil_tall"),
        calls("V.CenterCrop(20)", "clip", "rgba"),
        calls(["CV.CenterCrop(18)", "PV.CenterCrop(18)"], "pil"),
        bad=["V.CenterCrop(0)", "V.CenterCrop((1, 2, 3))", "V.CenterCrop(200)(rgb)", "V.CenterCrop(2)(jpeg)"],
    ),
    *rows(
        "Pad",
        calls([f"V.Pad({sides})" for sides in (2, (1, 4), [1, 2, 3, 4])], *ARRAYS, "pil"),
        calls([f"V.Pad((1, 2, 3, 4), 9, {border})" for border in BORDERS], "rgb", "grey", *IMAGES),
        calls(["V.Pad(3, (10, 20, 30))"], "rgb", "grey", "unit", "pil"),
        calls(["CV.Pad((1, 4), 9)", "PV.Pad((1, 4), 9)", "PV.Pad(2, (1, 2, 3), Border.EDGE)"], "pil"),
        bad=["V.Pad(-1)", "V.Pad((1, 2, 3))", "V.Pad(1, 256)", "V.Pad(1, (1, 2))", "V.Pad(1, 0, 'edge')"],
    ),
    *rows(
        "PadToSize",
        calls(["V.PadToSize(60)", "V.PadToSize((40, 58), 2, (1, 2, 3))", "V.PadToSize(60, (7, 1), 8)"], "rgb", "grey"),
        calls([f"V.PadToSize(60, None, 5, {border})" for border in BORDERS], "rgb"),
        bad=["V.PadToSize(40)(rgb)", "V.PadToSize(60, 20)(rgb)", "V.PadToSize((1, 2, 3))", "V.PadToSize(60, -1)"],
    ),
    *rows(
        "RandomCrop",
        calls(["V.RandomCrop((37, 53))", "V.RandomCrop((45, 55), (1, 4), fill_value=7)"], *ARRAYS, "pil"),
        calls([f"V.RandomCrop((43, 57), (1, 2, 3, 4), False, (5, 6, 7), {b})" for b in BORDERS], "rgb", "pil"),
        calls("V.RandomCrop((39, 55), 1)", "rgb, grey", "clip"),
        calls(["CV.RandomCrop((39, 55), 1, True, 9)", "PV.RandomCrop((39, 55), 1, True, 9)"], "pil"),
        bad=[*calls("V.RandomCrop(40)", "rgb", "pil"), "V.RandomCrop(9)(rgb, tall)", "V.RandomCrop(9, 1, 1)"],
    ),
    *rows(
        "FiveCrop",
        calls(["V.FiveCrop(20)", "V.FiveCrop((8, 31))", "V.TenCrop(20)", "V.TenCrop((8, 31), True)"], "pil"),
        bad=["V.FiveCrop(40)(pil)", "V.FiveCrop(9)(rgb)", "V.TenCrop(9, 1)"],
    ),
    *rows(
        "SlicePatches",
        calls([f"V.SlicePatches({grid})" for grid in ("", "2, 3", "2, 3, V.SliceMode.DROP")], "rgb", "grey"),
        calls("V.SlicePatches(2, 2, fill_value=9)", "rgb", "unit"),
        bad=["V.SlicePatches(0)", "V.SlicePatches(40)(rgb)", "V.SlicePatches(2, 2, 0)"],
    ),
    *rows(
        "flips",
        calls(["V.HorizontalFlip()", "V.VerticalFlip()"], *ARRAYS, "pil", "rgba", "clip", "rgb > 99"),
        calls(
            [f"V.Random{way}Flip({p})" for way in ("Horizontal", "Vertical") for p in (0, 1)], "rgb", "pil", "rgb, grey"
        ),
        calls([f"{old}.Random{way}Flip(1)" for old in ("CV", "PV") for way in ("Horizontal", "Vertical")], "pil"),
        bad=["V.RandomHorizontalFlip(1.5)", "V.RandomVerticalFlip('1')", "V.HorizontalFlip()(jpeg)"],
    ),
    *rows(
        "ResizedCrop",
        calls(["V.ResizedCrop(2, 3, 20, 30, 11)", "V.ResizedCrop(2, 3, 20, 30, (50, 9))"], *ARRAYS, "pil"),
        calls(
            [f"V.ResizedCrop(2, 3, 20, 30, (9, 40), {how})" for how in (*SHARED, "Inter.AREA", "Inter.PILCUBIC")], "rgb"
        ),
        bad=["V.ResizedCrop(20, 3, 20, 30, 11)(rgb)", "V.ResizedCrop(-1, 3, 20, 30, 11)"],
    ),
    *rows(
        "RandomResizedCrop",
        calls([f"V.RandomResizedCrop(20, (1, 1), (53 / 37, 53 / 37), {how})" for how in SHARED], "rgb", "grey", "pil"),
        # No attempt fits, which leaves the middle of the image.
        calls([f"V.RandomResizedCrop((20, 30), (4, 4), {r})" for r in ((0.5, 0.8), (1, 2), (2, 3))], "rgb", "pil"),
        calls("V.RandomResizedCrop(20, (4, 4), (1, 1))", "rgb, grey", "clip"),
        calls([f"{old}.RandomResizedCrop(20, (4, 4), (1, 1))" for old in ("CV", "PV")], "pil"),
        calls([f"V.RandomCropDecodeResize(20, (4, 4), (1, 2), {how})" for how in (*SHARED, "Inter.PILCUBIC")], "jpeg"),
        calls("V.RandomCropDecodeResize(20, (4, 4), (1, 1))", "jpeg", "file_of(pil, 'PNG')"),
        calls("V.RandomCropDecodeResize(99, (4, 4), (0.3, 0.3))", "file_of(Image.fromarray(picture(99, 200)), 'JPEG')"),
        bad=[
            *calls("V.RandomResizedCrop", "9, (1, 0.5)", "9, (0, 0)", "9, ratio=(0, 1)", "9, max_attempts=0", "9, 0.5"),
            *calls("V.RandomCropDecodeResize(9)", "rgb", "jpeg[:40]"),
        ],
    ),
    *rows(
        "Rotate",
        calls(["V.Rotate(30)", "V.Rotate(-100.5, fill_value=(1, 2, 3))"], *ARRAYS, "pil"),
        calls([f"V.Rotate(25, {how}, {more})" for how in EXACT for more in ("", "True", "False, (4, 9), 7")], "rgb"),
        calls(["V.Rotate(90, expand=True)", "V.Rotate(200, Inter.AREA, True, (4, 9))", "V.Rotate(0)"], "rgb"),
        calls("V.Rotate(30)", "clip", "rgba"),
        bad=["V.Rotate('a')", "V.Rotate(9, center=[1, 2])", "V.Rotate(9, fill_value=300)", "V.Rotate(9, expand=1)"],
    ),
    *rows(
        "RandomRotation",
        calls([f"V.RandomRotation(({a}, {a}), {how})" for a in (25, -70) for how in EXACT], "rgb", "pil"),
        calls("V.RandomRotation((25, 25), Inter.CUBIC)", "unit", "pil"),
        calls([f"V.RandomRotation((25, 25), {more})" for more in ("expand=True", "center=(4, 9)")], "rgb", "pil"),
        calls(
            [f"V.RandomRotation((25, 25), fill_value={fill})" for fill in (9, (1, 2, 3))],
            "rgb",
            "grey",
            "pil",
            "pil_rgba",
        ),
        calls([f"{old}.RandomRotation((25, 25), fill_value=9)" for old in ("CV", "PV")], "pil"),
        calls(["V.RandomRotation(0)", "V.RandomRotation(360)"], "rgb"),
        bad=["V.RandomRotation(-5)", "V.RandomRotation((9, 1))", "V.RandomRotation((1, 2, 3))"],
    ),
    *rows(
        "Affine",
        calls(
            [f"V.Affine({values})" for values in ("20, [0, 0], 1, 0", "0, [0.1, -0.2], 1, 0", "0, [0, 0], 1.3, 15")],
            *ARRAYS,
        ),
        calls(
            [f"V.Affine(-33, [0.1, 0.2], 0.8, [10, -20], {how}, (1, 2, 3))" for how in (*EXACT, "Inter.AREA")], "rgb"
        ),
        bad=calls("V.Affine", "0, [2, 0], 1, 0", "0, [0, 0], 0, 0", "0, [0], 1, 0"),
    ),
    *rows(
        "RandomAffine fills a PIL image",
        calls([f"V.RandomAffine((20, 20), None, (0.8, 0.8), (9, 9, -5, -5), {how}, 7)" for how in SHARED], "pil"),
        calls("V.RandomAffine(0, shear=(17, 17), fill_value=(1, 2, 3))", "pil"),
        bug=("2.10", "it compares Pillow's version as text, and from Pillow 10 on ignores fill_value"),
    ),
    *rows(
        "RandomAffine",
        calls([f"V.RandomAffine((20, 20), None, (0.8, 0.8), (9, 9, -5, -5), {how})" for how in EXACT], "rgb", "pil"),
        calls(["V.RandomAffine(0, shear=(17, 17), fill_value=(1, 2, 3))", "V.RandomAffine(0)"], "rgb"),
        calls(["V.RandomAffine(0, (0.2, 0.2))", "V.RandomAffine(0, (-0.1, -0.1, 0.3, 0.3))"], "rgb", "grey"),
        calls([f"{old}.RandomAffine((20, 20), fill_value=9)" for old in ("CV", "PV")], "pil"),
        bad=[
            *calls("V.RandomAffine", "-1", "0, (2, 2)", "0, scale=(2, 1)", "0, shear=(3, 1)", "0, shear=(1, 2, 3)"),
            "V.RandomAffine(0, (0.3, 0.1))(rgb)",
        ],
    ),
    *rows(
        "Perspective",
        calls([f"V.Perspective({CORNERS}, {how})" for how in EXACT], "rgb", "grey", "unit", "pil"),
        calls(f"V.Perspective({CORNERS}, Inter.CUBIC)", "unit", "pil"),
        calls(["V.RandomPerspective(0.5, 0.0)"], "pil"),
        bad=["V.Perspective([[0, 0]], [[1, 1]])", "V.RandomPerspective(2.0)", "V.RandomPerspective()(rgb)"],
    ),
    *rows(
        "boxes",
        calls(
            [
                *(f"V.Random{way}FlipWithBBox({prob})" for way in ("Horizontal", "Vertical") for prob in (0, 1)),
                *("V.ResizeWithBBox(20)", "V.ResizeWithBBox((60, 31), Inter.NEAREST)"),
                *("V.RandomResizeWithBBox((37, 53))", "V.RandomCropWithBBox((43, 57), (1, 2, 3, 4), False, 7)"),
                *(f"V.RandomResizedCropWithBBox((20, 30), (4, 4), ({r}, {r}))" for r in (0.15, 1, 3)),
                *(f"V.BoundingBoxAugment(V.Invert(), {ratio})" for ratio in (0, 1)),
                "V.BoundingBoxAugment(V.Resize(7), 1)",
            ],
            "rgb, boxes",
        ),
        bad=calls("V.ResizeWithBBox(9)", "rgb, boxes * 9", "rgb, -boxes", "rgb, boxes[:, :3].copy()", "rgb"),
        boxes=BOXES,
    ),
]


@scenario(tolerance=1)
def cubic_warps_are_within_one_level():
    """OpenCV has moved this kernel from fixed point to floats."""
    warps = [
        "V.Rotate(25, Inter.CUBIC, True)",
        "V.Affine(33, [0.1, 0.2], 0.8, [10, -20], Inter.CUBIC, (1, 2, 3))",
        f"V.Perspective({CORNERS}, Inter.CUBIC)",
    ]
    return [eval(call, dict(NAMES)).ravel()[::7].astype(float).tolist() for call in calls(warps, "rgb")]
