"""Models that give each pixel a class."""

from __future__ import annotations

from zoo_recipes._data import Data, encoded
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "official/cv/DeepLabv3",
    Kind.SEGMENTER,
    flags="--device_target CPU --data_file synthetic/voc.mindrecord --train_dir output --batch_size 2 --crop_size 49"
    " --freeze_bn True",
)
def deeplab_v3(data: Data) -> None:
    """BatchNorm is frozen, as in the project's later stages: over batches so small, it magnifies rounding."""
    rows = ({"data": encoded(data.picture(80, 80)), "label": encoded(data.mask(80, 80, 21))} for _ in range(32))
    data.mindrecord("voc.mindrecord", rows)
