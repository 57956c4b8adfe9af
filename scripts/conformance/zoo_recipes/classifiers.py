"""Deeper classifiers of images and signals."""

from __future__ import annotations

from zoo_recipes._data import Data, Portable, encoded
from zoo_recipes._recipe import recipe


@recipe(
    "research/cv/densenet",
    flags="--config_path densenet100_config.yaml --device_target CPU --train_data_dir synthetic --per_batch_size 2"
    " --max_epoch 2 --lr_epochs 1",
    known_departure="not proven: one update by 0.02, where rounding alone moves others by as much",
)
def densenet(data: Data) -> None:
    data.cifar10("data_batch_1.bin")


@recipe(
    "official/cv/Efficientnet/efficientnet-b0",
    flags="--config_path efficientnet_b0_cifar10_config.yaml --platform CPU --data_path synthetic --resize_value 64"
    " --batch_size 4 --epochs 1 --workers 1",
)
def efficientnet(data: Data) -> None:
    data.cifar10("data_batch_1.bin")
    data.cifar10("test_batch.bin")


@recipe(
    "research/cv/cnn_direction_model",
    flags="--device_target GPU --train_dataset_path synthetic --dataset_name ocr --batch_size 2",
    known_departure="not proven: rounding alone moves its updates by up to 0.3",
)
def cnn_direction(data: Data) -> None:
    data.mindrecord("ocr.mindrecord0", ({"image": encoded(data.picture(128, 32)), "label": 1} for _ in range(8)))


@recipe(
    "research/cv/CBAM",
    flags="--enable_modelarts False --device_target CPU --data_path synthetic/ --epoch_size 3 --ckpt_path output",
    known_departure="not proven: one update by 0.01, where rounding alone moves others by more",
)
def cbam(data: Data) -> None:
    """It wants all 220,000 signals, so they are a quarter as long."""
    data.pickled("RML2016.10a_dict.pkl", {(f"mode{i}", 0): Portable(data.floats(20000, 2, 32)) for i in range(11)})
