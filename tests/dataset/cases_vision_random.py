"""What each random transform gives over many calls. `test_vision_random.py` compares our draws with these."""

import zlib

import numpy as np
from PIL import Image

from tests.dataset._transform_rows import NAMES, Fresh, calls, picture
from tests.oracle import Operator

RECORDED_DRAWS = 6000
SMALL = picture(11, 14)


def flattened(result):
    columns = result if isinstance(result, tuple) else (result,)
    return np.concatenate([np.array(column, float).ravel() for column in columns])


def draws(transform, columns, count):
    fresh = Fresh(enumerate(columns))
    return np.array([flattened(transform(*fresh.values())) for _ in range(count)])


def features(results):
    """Some of the values, and for each draw its mean, its spread and its roughness."""
    picked = results[:, np.linspace(0, results.shape[1] - 1, 24).astype(int)]
    return np.column_stack([picked, results.mean(1), results.std(1), np.abs(results[:, 3:] - results[:, :-3]).mean(1)])


def quantiles(transform, *columns):
    """For each feature, some levels and the share of the draws that is at or below each."""
    found = features(draws(transform, columns, RECORDED_DRAWS))
    levels = np.quantile(found, [0.1, 0.3, 0.5, 0.7, 0.9], axis=0).round(3) + 0.0007
    return np.stack([levels, (found[:, None] <= levels).mean(0).round(3)])


def checksums(results):
    return np.array([zlib.crc32(result.tobytes()) for result in results])


def possible(transform, *columns):
    """The checksum of each result that occurs."""
    return np.unique(checksums(draws(transform, columns, 4 * RECORDED_DRAWS)))


ON_BOTH = [
    "V.RandomCrop(8, 2, fill_value=7)",
    "V.RandomCrop((13, 9), pad_if_needed=True)",
    "V.RandomHorizontalFlip(0.3)",
    "V.RandomVerticalFlip()",
    "V.RandomResizedCrop(7)",
    "V.RandomResizedCrop(7, (0.6, 1), (0.3, 3), max_attempts=2)",
    "V.RandomRotation(40)",
    "V.RandomRotation((-10, 100), Inter.LINEAR)",
    "V.RandomAffine(20, (0.1, 0.3), (0.7, 1.2), 15)",
    "V.RandomAffine(0, (-0.3, 0.1, 0, 0.2), shear=(0, 9, -30, 0))",
    "V.RandomColorAdjust(0.4, 0.4, 0.4)",
    "V.RandomColorAdjust((1, 2), 1.5, hue=0.2)",
    "V.RandomColor()",
    "V.RandomSharpness((0, 5))",
    "V.RandomLighting(0.5)",
    "T.RandomApply([V.Invert(), V.RandomHorizontalFlip()], 0.7)",
    "T.RandomChoice([V.Invert(), V.Equalize(), V.RandomVerticalFlip()])",
    "T.RandomOrder([V.Invert(), V.AdjustBrightness(0.5), V.RandomColor()])",
    "V.UniformAugment([V.Invert(), V.AdjustBrightness(0.5), V.Equalize()])",
]
ON_ARRAYS = [
    "V.RandomResize((6, 9))",
    "V.RandomAdjustSharpness(4, 0.3)",
    "V.RandomAutoContrast(prob=0.3)",
    "V.RandomEqualize(0.7)",
    "V.RandomInvert(0.2)",
    "V.RandomPosterize((1, 5))",
    "V.RandomSolarize((60, 200))",
    "V.CutOut(6, 2)",
    "V.RandomSelectSubpolicy([[(V.Invert(), 0.7), (V.Equalize(), 0.4)], [(V.HorizontalFlip(), 0.9)]])",
    "V.RandAugment()",
    "V.RandAugment(3, 7, 9, fill_value=50)",
    "V.TrivialAugmentWide()",
    *(f"V.AutoAugment(V.AutoAugmentPolicy.{name})" for name in ("IMAGENET", "CIFAR10", "SVHN")),
]
DISTRIBUTIONS = [
    *(f"{transform}, small" for transform in ON_BOTH + ON_ARRAYS),
    *(f"{transform}, small_pil" for transform in [*ON_BOTH, "V.RandomGrayscale(0.4)", "V.RandomPerspective(0.6, 0.7)"]),
    *(f"{transform}, small_chw" for transform in calls("V.RandomErasing", "0.9", "1, (0.3, 0.6), value=(1, 2, 3)")),
    *(f"{transform}, small_chw" for transform in ("V.RandomErasing(1, value='random')", "V.CutOut(6, 1, False)")),
    "V.RandomCropDecodeResize(7), file_of(small_pil, 'JPEG')",
    *(f"{transform}, batch, labels" for transform in ("V.MixUpBatch(0.4)", "V.MixUp(3, 2.0)")),
    "V.CutMixBatch(V.ImageBatchFormat.NHWC, 2.0, 0.7), batch, labels",
    "V.CutMixBatch(V.ImageBatchFormat.NCHW), batch.transpose(0, 3, 1, 2).copy(), labels",
    *(f"V.Random{what}, small, box" for what in ("CropWithBBox(10)", "ResizedCropWithBBox(7, (0.5, 1))")),
    "V.BoundingBoxAugment(V.Invert()), small, box",
    "PV.Cutout(6, 2), small_chw",
]
OUTCOMES = [
    "V.RandomCrop(8, 1), small",
    "V.RandomResize((6, 9)), small",
    "V.CutOut(4), small",
    "V.RandomSolarize((100, 120)), small",
    *(f"V.RandAugment(1, {magnitude}), rgb" for magnitude in (0, 9, 17, 30)),
    "V.RandAugment(1, 2, 7, Inter.LINEAR, (1, 2, 3)), rgb",
    "V.TrivialAugmentWide(7), rgb",
    *(f"V.AutoAugment(V.AutoAugmentPolicy.{name}), rgb" for name in ("IMAGENET", "CIFAR10", "SVHN")),
]
HELPERS = Fresh(
    NAMES,
    quantiles=quantiles,
    possible=possible,
    small=SMALL,
    small_pil=Image.fromarray(SMALL),
    small_chw=(SMALL / 255).astype(np.float32).transpose(2, 0, 1).copy(),
    batch=np.stack([SMALL, 255 - SMALL, SMALL // 3]),
    labels=np.eye(3, dtype=np.float32),
    box=np.array([[4, 3, 6, 5]], np.float32),
)
TABLE = [
    Operator("distributions", calls("quantiles", *DISTRIBUTIONS), [""], helpers=HELPERS, has_own_test=True),
    Operator("outcomes", calls("possible", *OUTCOMES), [""], helpers=HELPERS, has_own_test=True),
]
