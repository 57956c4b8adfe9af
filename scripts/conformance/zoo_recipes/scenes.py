"""Segmenters of scenes."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/cv/fastscnn",
    Kind.SEGMENTER,
    flags="--device_target CPU --dataset synthetic --epochs 2 --eval_while_train 0 --base_size 768",
    known_departure="MindSpore's BatchNorm is off by 9e-4 at this size, which may be the cause",
)
def fastscnn(data: Data) -> None:
    data.images("leftImg8bit/train/city/{}_leftImg8bit.png", 16, 256, 256)
    for index in range(16):
        data.mask(256, 256, 34).save(data.path(f"gtFine/train/city/{index}_gtFine_labelIds.png"))
