"""Generative adversarial networks."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe("research/cv/CGAN", Kind.GAN, Kind.OWN_STEP, flags="--device_target CPU --data_path synthetic --batch_size 8")
def cgan(data: Data) -> None:
    data.mnist("train", 64)


@recipe(
    "official/cv/CycleGAN",
    Kind.GAN,
    Kind.OWN_STEP,
    flags="--platform CPU --dataroot synthetic --image_size 32 --batch_size 2 --ngf 8 --ndf 8 --gl_num 3",
)
def cyclegan(data: Data) -> None:
    data.images("trainA/{}.png", 16, 40, 40)
    data.images("trainB/{}.png", 16, 40, 40)


@recipe(
    "research/cv/dcgan",
    Kind.GAN,
    flags="--device_target CPU --data_url synthetic --train_url output",
    config={"src/config.py": {"batch_size": 8, "feature_size": 16}},
)
def dcgan(data: Data) -> None:
    data.image_folder(".", 2, 32, 40)
