"""Models that give each pixel a class."""

from __future__ import annotations

from zoo_recipes._data import Data, encoded
from zoo_recipes._recipe import Kind, recipe

DEEPLAB = "--device_target CPU --data_file synthetic/voc.mindrecord --train_dir output --batch_size 2 --crop_size 49"
"""The recipes freeze BatchNorm: over batches so small, it magnifies rounding."""


def voc_masks(data: Data) -> None:
    rows = ({"data": encoded(data.picture(80, 80)), "label": encoded(data.mask(80, 80, 21))} for _ in range(32))
    data.mindrecord("voc.mindrecord", rows)


deeplab_v3 = recipe("official/cv/DeepLabv3", Kind.SEGMENTER, flags=f"{DEEPLAB} --freeze_bn True")(voc_masks)
deeplab_v3_plus = recipe("official/cv/DeepLabV3P", Kind.SEGMENTER, flags=f"{DEEPLAB} --freeze_bn")(voc_masks)
