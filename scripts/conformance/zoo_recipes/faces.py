"""Models that find faces, and judge them."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data, encoded
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/cv/FaceDetection",
    Kind.DETECTOR,
    flags="--run_platform CPU --mindrecord_path synthetic/faces --batch_size 4 --max_epoch 200",
    config={"default_config.yaml": {"input_shape": [192, 128]}},
    known_departure="updates by up to 4e-2, as values that cross ReLU's kink would cause; not proven",
)
def face_detection(data: Data) -> None:
    def row() -> dict[str, object]:
        boxes = np.hstack([np.zeros((3, 1)), data.ints(64, 3, 2), 16 + data.ints(48, 3, 2), np.zeros((3, 1))])
        return {"image": encoded(data.picture(192, 128)), "annotation": boxes}

    data.mindrecord("faces0", (row() for _ in range(32)))


@recipe(
    "research/cv/FaceRecognitionForTracking",
    flags="--config_path reid_1p_config.yaml --device_target CPU --data_dir synthetic --ckpt_path output"
    " --per_batch_size 4 --ckpt_interval 100",
)
def face_tracking(data: Data) -> None:
    data.image_folder(".", 4, 8, 64)


@recipe(
    "research/cv/FaceQualityAssessment",
    flags="--device_target CPU --train_label_file synthetic/labels.txt --per_batch_size 4 --ckpt_interval 100",
)
def face_quality(data: Data) -> None:
    names = data.images("{}.png", 32, 96, 96)
    data.lines("labels.txt", ("\t".join(map(str, [f"synthetic/{name}", *data.ints(90, 13)])) for name in names))
