"""Models that draw pictures, and one that names them."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe("research/cv/gan", Kind.GAN, Kind.OWN_STEP, flags="--data_path synthetic/ --batch_size 8")
def gan(data: Data) -> None:
    data.mnist("train", 64)
    for kind in ("images-idx3", "labels-idx1"):
        data.path(f"train-{kind}-ubyte").rename(data.path(f"train-{kind.replace('-', '.')}-ubyte"))


@recipe(
    "research/cv/googlenet",
    flags="--config_path cifar10_config.yaml --device_target CPU --train_data_path synthetic --batch_size 4"
    " --image_height 64 --image_width 64",
)
def googlenet(data: Data) -> None:
    data.cifar10("cifar-10-batches-bin/data_batch_1.bin")
