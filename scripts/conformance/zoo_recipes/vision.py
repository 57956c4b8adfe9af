"""Models that classify, embed or denoise images."""

from __future__ import annotations

import numpy as np
import scipy.io

from zoo_recipes._data import Data, Portable
from zoo_recipes._recipe import Kind, recipe


@recipe("research/cv/brdnet", Kind.OWN_STEP, flags="--train_data synthetic --batch_size 4")
def brdnet(data: Data) -> None:
    data.images("{}.bmp", 32, 16, 16)


@recipe(
    "research/cv/DeepID", Kind.OWN_STEP, flags="--device_target CPU --data_url synthetic --batch_size 8 --num_class 10"
)
def deepid(data: Data) -> None:
    names = data.images("crop_images_DB/{}.png", 64, 47, 55)
    for part in ("train", "valid"):
        data.lines(f"{part}_set.csv", (f"{index}.png {index % 10}" for index in range(len(names))))


@recipe("research/cv/dem", Kind.OWN_STEP, flags="--device_target CPU --data_path synthetic --batch_size 8")
def dem(data: Data) -> None:
    for file, variable, array in [
        ("train_attr", "train_attr", data.floats(64, 312)),
        ("train_cub_googlenet_bn", "train_cub_googlenet_bn", data.floats(64, 1024)),
        ("test_cub_googlenet_bn", "test_cub_googlenet_bn", data.floats(8, 1024)),
        ("test_proto", "test_proto", data.floats(4, 312)),
        ("test_labels_cub", "test_labels_cub", data.ints(4, 8)),
        ("testclasses_id", "testclasses_id", np.arange(4)),
    ]:
        scipy.io.savemat(data.path(f"CUB_data/{file}.mat"), {variable: array})


@recipe("research/cv/dncnn", flags="--dataset_path synthetic --batch_size 2")
def dncnn(data: Data) -> None:
    data.images("train/{}.png", 8, 64, 64)


@recipe("research/cv/DnCNN", flags="--dataset_path synthetic --batch_size 2")
def dncnn_with_noise_levels(data: Data) -> None:
    data.images("train/{}.png", 8, 64, 64)


@recipe(
    "research/cv/AttentionCluster",
    flags="--device GPU --data_dir synthetic --result_dir output --batch_size 8 --natt 2",
)
def attention_cluster(data: Data) -> None:
    for part in ("train", "test"):
        data.pickled(
            f"feature_{part}.pkl", (Portable(data.floats(64, 25, 50)), Portable(data.ints(1024, 64)), [0] * 64)
        )


@recipe(
    "research/cv/fastflow",
    Kind.OWN_STEP,
    flags="--device_target CPU --dataset_path synthetic --pre_ckpt_path synthetic/resnet.ckpt --train_batch_size 2"
    " --im_resize 32 --flow_step 2 --hidden_ratio 0.125",
)
def fastflow(data: Data) -> None:
    data.images("bottle/train/good/{}.png", 12, 48, 48)
    data.images("bottle/test/good/{}.png", 2, 48, 48)
    data.checkpoint("resnet.ckpt", unused=data.floats(1))


@recipe(
    "research/cv/Deepsort",
    script="src/deep/train.py",
    flags="--data_url synthetic --num_parallel_workers 1",
    config={"src/deep/market1501_standalone_gpu.yaml": {"batch_size": 4}},
)
def deepsort(data: Data) -> None:
    for person in range(4):
        data.images(f"person{person}/{{}}.jpg", 6, 64, 128)
