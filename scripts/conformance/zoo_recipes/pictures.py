"""Models that draw pictures, and one that names them."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/cv/gan",
    Kind.GAN,
    Kind.OWN_STEP,
    flags="--data_path synthetic/ --batch_size 8",
    known_departure="MindSpore's graph never runs the discriminator's optimizer",
)
def gan(data: Data) -> None:
    data.mnist("train", 64)
    for kind in ("images-idx3", "labels-idx1"):
        data.path(f"train-{kind}-ubyte").rename(data.path(f"train-{kind.replace('-', '.')}-ubyte"))


@recipe(
    "research/cv/googlenet",
    flags="--config_path cifar10_config.yaml --device_target CPU --train_data_path synthetic --batch_size 4"
    " --image_height 64 --image_width 64",
    known_departure="it computes in float16, which may be the cause",
)
def googlenet(data: Data) -> None:
    data.cifar10("cifar-10-batches-bin/data_batch_1.bin")


@recipe(
    "official/cv/EDSR",
    flags="--config_path DIV2K_config.yaml --device_target CPU --data_path synthetic --amp_level O0 --epoch_size 2"
    " --patch_size 32 --scale 2 --n_feats 16 --n_resblocks 2",
)
def edsr(data: Data) -> None:
    for part in ("train", "valid"):
        data.images(f"DIV2K_{part}_HR/{{}}.png", 12, 48, 48)
        data.images(f"DIV2K_{part}_LR_bicubic/X2/{{}}x2.png", 12, 24, 24)


@recipe(
    "research/cv/ESRGAN",
    Kind.OWN_STEP,
    flags="--platform CPU --train_LR_path synthetic/low --train_GT_path synthetic/high --val_PSNR_LR_path synthetic/low"
    " --val_PSNR_GT_path synthetic/high --image_size 32 --train_batch_size 2",
)
def esrgan(data: Data) -> None:
    """Its first stage, which has no discriminator."""
    data.images("high/{}.png", 12, 48, 48)
    data.images("low/{}.png", 12, 12, 12)


@recipe(
    "research/cv/DBPN",
    Kind.OWN_STEP,
    script="train_dbpn.py",
    flags="--device_target CPU --model_type DBPNS --upscale_factor 2 --batchSize 4 --nEpochs 2"
    " --train_GT_path synthetic/high --val_GT_path synthetic/high --val_LR_path synthetic/low",
)
def dbpn(data: Data) -> None:
    data.images("high/{}.png", 24, 96, 96)
    data.images("low/{}.png", 24, 48, 48)
