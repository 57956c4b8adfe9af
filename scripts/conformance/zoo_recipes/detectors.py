"""Detectors of objects, text and actions."""

from __future__ import annotations

import json

import numpy as np

from zoo_recipes._data import Data, encoded
from zoo_recipes._recipe import Kind, recipe


def coco_boxes(data: Data, count: int, side: int, classes: int) -> None:
    def row(index: int) -> dict[str, object]:
        corners = data.floats(3, 2) * side / 2
        return {
            "img_id": np.array([index], np.int32),
            "image": encoded(data.picture(side, side)),
            "num_objects": 3,
            "bboxes": np.hstack([corners, corners + (0.4 + 0.6 * data.floats(3, 2)) * side / 2]),
            "category_id": data.ints(classes, 3) + 1,
        }

    data.mindrecord("coco_det.train.mind", map(row, range(count)))


@recipe(
    "research/cv/centernet_det",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--mindrecord_dir synthetic",
    config={
        "default_config.yaml": {
            "device_target": "CPU",
            "batch_size": 2,
            "input_res": [32, 32],
            "output_res": [8, 8],
            "n": 1,
            "num_stacks": 1,
            "modules": [1, 1],
            "dims": [256, 32],
        }
    },
)
def centernet_det(data: Data) -> None:
    coco_boxes(data, 16, 96, 80)


@recipe(
    "research/cv/advanced_east",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--device_target GPU",
    config={"src/config.py": {"data_dir": "synthetic", "vgg_weights": "synthetic/vgg.ckpt"}},
    known_departure="rounding, in the first step alone, from a layer of 2 x 2 pixels down; other pictures agree",
)
def advanced_east(data: Data) -> None:
    def row() -> dict[str, object]:
        label = np.concatenate([data.floats(3, 8, 8).round(), 8 * data.floats(4, 8, 8)])
        return {"image": encoded(data.picture(32, 32)), "label": label}

    data.checkpoint("vgg.ckpt", unused=data.floats(1))
    for side, count in ((256, 48), (384, 8), (448, 4)):
        data.mindrecord(f"advanced-east_{side}.mindrecord", (row() for _ in range(count)))


@recipe(
    "research/cv/BMN",
    flags="--config_path config/default_gpu.yaml --platform CPU --data.video_info synthetic/videos.csv"
    " --data.video_anno synthetic/actions.json --data.feature_path synthetic/ --ckpt.save_dir output"
    " --train.batch_size 2 --model.temporal_scale 10 --model.feat_dim 16",
)
def bmn(data: Data) -> None:
    def video(start: int) -> dict[str, object]:
        actions = [{"segment": [start + 0.1, start + 4.05]}]
        return {"duration_frame": 100, "feature_frame": 100, "duration_second": 10, "annotations": actions}

    names = [f"video{index}" for index in range(16)]
    data.lines("videos.csv", ["video,subset", *(f"{name},training" for name in names)])
    data.lines("actions.json", [json.dumps({name: video(data.random.randint(6)) for name in names})])
    for name in names:
        np.save(data.path(f"{name}.npy"), data.floats(10, 16))


@recipe(
    "research/cv/centernet_resnet50_v1",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--mindrecord_dir synthetic",
    config={
        "default_config.yaml": {
            "device_target": "CPU",
            "batch_size": 2,
            "input_res_train": [64, 64],
            "output_res": [16, 16],
            "block_class": [1, 1, 1, 1],
        }
    },
    known_departure="in one step, updates by up to 4e-2 from a layer of 2 x 2 pixels down; the cause is not proven",
)
def centernet_resnet(data: Data) -> None:
    coco_boxes(data, 16, 96, 80)
