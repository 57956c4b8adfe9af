"""Transforms of any column, and chains of transforms: called directly, and in a pipeline."""

import numpy as np

from tests.dataset._transform_rows import calls, rows

ROW, GRID, WORDS = "np.array([3, 1, 4, 1], np.int32)", "noise(3, 4)", "np.array(['a', 'bcd'])"
SLICES = ("1", "-1", "[2, 0]", "slice(1, 3)", "slice(2, 0, -1)", "None", "...", "True", "slice(-2, 9)")
CHAINS = [
    "[V.Decode(), V.Resize(20), V.CenterCrop(16), V.HWC2CHW()]",
    "[V.Decode(True), V.Resize(20), V.CenterCrop(16), V.ToTensor()]",
    "[V.Decode(True), V.Resize(20)]",
    "[V.Decode(), V.ToPIL(), V.Resize(20), V.ToNumpy(), V.Resize(30)]",
    "[V.Decode(True), V.HorizontalFlip(), V.Resize(20)]",
    "[V.Decode(True), same, V.Resize(20)]",
    "[V.Decode(), same, V.Resize(20)]",
    "[V.Decode(), Image.fromarray, V.Resize(20)]",
    "[V.Decode(True), T.RandomApply([V.Resize(20)], 1), V.Resize(30)]",
    "[V.Decode(True), T.RandomChoice([V.Resize(20)]), V.Resize(30)]",
    "[V.Decode(True), T.RandomOrder([V.Resize(20)]), V.Resize(30)]",
    "[V.Decode(), T.RandomApply([V.Resize(20), same], 1), V.Resize(30)]",
    "[V.Decode(), T.RandomApply([V.ToPIL(), V.Resize(20)], 1), V.Resize(30)]",
    "[T.Compose([V.Decode(True), V.Resize(20)]), V.Resize(30)]",
    "[V.Decode(), V.RandomSelectSubpolicy([[(V.Resize(20), 1), (V.Invert(), 0)]])]",
]
OLD_CHAINS = [
    "[CV.Decode(), CV.Resize(20), CV.HWC2CHW(), CT.TypeCast(ms.float32)]",
    "[PV.Decode(), PV.Resize(20), PV.ToTensor(), PV.Normalize([0.5], [0.2])]",
    "[CV.Decode(), PV.ToPIL(), PV.Resize(20), np.array, CV.Resize(30)]",
    "[PT.Compose([PV.Decode(), PT.RandomApply([PV.Resize(20)], 1), PT.RandomChoice([PV.Invert()]), PV.ToTensor()])]",
    "[PV.Decode(), PT.RandomOrder([PV.Resize(20)]), PV.ToTensor()]",
    "[CT.Compose([CV.Decode(), CT.RandomApply([CV.Resize(20)], 1), CT.RandomChoice([CV.Invert()])])]",
]

TABLE = [
    *rows(
        "TypeCast",
        calls(
            [
                f"T.TypeCast({dtype})"
                for dtype in ("ms.int32", "ms.float16", "ms.bool_", "np.uint8", "np.float64", "'int64'")
            ],
            *(ROW, "np.array([0, 2.7, 200.5])", "np.array(3)", "7", "[1.5, 2]"),
        ),
        calls("CT.TypeCast(ms.int32)", "np.array(-2.7)"),
        bad=["T.TypeCast(None)", "T.TypeCast(3)", f"T.TypeCast(ms.int32)({WORDS})", "T.TypeCast(ms.int32)()"],
    ),
    *rows(
        "OneHot",
        calls(
            "T.OneHot(5)",
            ROW,
            "np.array(2)",
            "np.array([2], np.uint8)",
            "np.array([[1], [0]])",
            "3",
        ),
        calls("T.OneHot(5, 0.1)", "np.array(2)", "np.array([2], np.uint8)"),
        calls(["CT.OneHot(5)", "PT.OneHotOp(5)", "PT.OneHotOp(5, 0.1)"], ROW, "np.array(2)"),
        bad=[*calls("T.OneHot", "0", "2.0", "3, 2"), *calls("T.OneHot(3)", ROW, GRID, "np.array(1.0)")],
    ),
    *rows(
        "Fill and Mask",
        calls(["T.Fill(7)", "T.Fill(2.7)", "T.Fill(True)"], ROW, "np.ones((2, 2))"),
        calls(["T.Fill('word')", "T.Mask(T.Relational.EQ, 'a')"], WORDS),
        calls([f"T.Mask(T.Relational.{how}, 3)" for how in ("EQ", "NE", "GT", "GE", "LT", "LE")], ROW),
        calls(["T.Mask(T.Relational.EQ, 1.5)", "T.Mask(T.Relational.NE, 1, ms.float32)"], ROW),
        bad=[
            "T.Fill([1])",
            f"T.Fill('a')({ROW})",
            f"T.Fill(1)({WORDS})",
            "T.Mask(0, 1)",
            f"T.Mask(T.Relational.EQ, 'a')({ROW})",
        ],
    ),
    *rows(
        "PadEnd",
        calls(["T.PadEnd([6])", "T.PadEnd([6], 9)", "T.PadEnd([2], 9)", "T.PadEnd([5], -2.5)"], ROW),
        calls(["T.PadEnd([4, 2], 9)", "T.PadEnd([3, 6])"], GRID),
        calls(["T.PadEnd([3], '<pad>')", "T.PadEnd([3])"], WORDS),
        bad=["T.PadEnd(3)", "T.PadEnd([0])", f"T.PadEnd([5])({GRID})", f"T.PadEnd([5], 'a')({ROW})"],
    ),
    *rows(
        "Concatenate, Duplicate and Unique",
        calls(["T.Concatenate()", f"T.Concatenate(-1, {ROW}[:1], {ROW}[2:])"], ROW, f"{ROW}, {ROW}"),
        calls("T.Concatenate(append=np.array(['longer']))", WORDS),
        calls("T.Duplicate()", ROW, WORDS),
        calls("T.Unique()", f"{GRID} % 4", f"{ROW}[None]"),
        bad=[
            "T.Concatenate(1)",
            f"T.Concatenate()({GRID})",
            f"T.Concatenate(0, np.ones(1))({ROW})",
            f"T.Unique()({WORDS})",
        ],
    ),
    *rows(
        "Slice",
        calls([f"T.Slice({index})" for index in SLICES], ROW, GRID),
        calls(["T.Slice([0, 2], [1, 3])", "T.Slice(None, 1)", "T.Slice(slice(2), slice(1, 4, 2))"], GRID),
        calls("T.Slice(1)", WORDS),
        bad=["T.Slice(1.5)", *calls(["T.Slice(4)", "T.Slice(0, 0)", "T.Slice([])"], ROW), "T.Slice(0)(np.array(1))"],
    ),
    *rows(
        "direct chains",
        calls([f"T.Compose({chain})" for chain in CHAINS], "jpeg"),
        calls([f"T.{how}" for how in ("Compose([V.Resize(9)])", "RandomChoice([V.Resize(9)])")], "rgb", "pil"),
        calls([f"T.RandomApply([V.Resize(9)], {prob})" for prob in (0, 1)], "rgb", "pil"),
        calls(["T.Compose([same])", "T.Compose([T.Duplicate(), np.add])", "T.RandomOrder([same])"], ROW),
        calls([f"PT.Compose({OLD_CHAINS[1]})", f"CT.Compose({OLD_CHAINS[0]})"], "jpeg"),
        bad=[*calls(["T.Compose", "T.RandomChoice"], "[]", "[1]", "same", "[V.Decode]"), "T.RandomApply([same], 2)"],
        same=lambda x: x,
    ),
    *rows(
        "chains in a pipeline",
        [f"mapped({chain}, jpeg)" for chain in CHAINS + OLD_CHAINS],
        ["mapped([V.Decode(True), V.FiveCrop(9), stacked], jpeg)", f"mapped(T.Duplicate(), {ROW}, outputs=2)"],
        ["mapped([V.Decode(True), V.Grayscale(3), V.Resize(20), V.ToTensor(), V.Normalize([0], [2], False)], jpeg)"],
        ["mapped([T.OneHot(4), T.TypeCast(ms.float32)], 2)", "mapped(V.RandomHorizontalFlip(1), rgb, grey)"],
        bad=[
            "mapped(V.Resize(9), jpeg)",
            "mapped([V.Decode(), V.Grayscale()], jpeg)",
            "mapped(V.Decode(), noise(99))",
        ],
        same=lambda x: x,
        stacked=lambda *images: np.stack([np.array(image) for image in images]),
    ),
]
