"""Detectors of objects and text."""

from __future__ import annotations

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
    "research/cv/centernet_resnet50_v1",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--mindrecord_dir synthetic",
    config={
        "default_config.yaml": {
            "device_target": "CPU",
            "batch_size": 2,
            "input_res_train": [96, 96],
            "output_res": [24, 24],
            "block_class": [1, 1, 1, 1],
        }
    },
)
def centernet_resnet50(data: Data) -> None:
    coco_boxes(data, 16, 96, 80)


@recipe(
    "research/cv/advanced_east",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--device_target GPU",
    config={"src/config.py": {"data_dir": "synthetic", "vgg_weights": "synthetic/vgg.ckpt"}},
)
def advanced_east(data: Data) -> None:
    def row() -> dict[str, object]:
        label = np.concatenate([data.floats(3, 8, 8).round(), 8 * data.floats(4, 8, 8)])
        return {"image": encoded(data.picture(32, 32)), "label": label}

    data.checkpoint("vgg.ckpt", unused=data.floats(1))
    for side, count in ((256, 48), (384, 8), (448, 4)):
        data.mindrecord(f"advanced-east_{side}.mindrecord", (row() for _ in range(count)))
