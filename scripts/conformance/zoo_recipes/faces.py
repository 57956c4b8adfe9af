"""Models that find faces, and judge them."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/cv/faceboxes",
    Kind.DETECTOR,
    Kind.OWN_STEP,
    flags="--dataset_path synthetic",
    config={"src/config.py": {"image_size": (256, 256), "batch_size": 4, "epoch": 5}},
    release="1.10",
)
def faceboxes(data: Data) -> None:
    def face() -> str:
        corner = data.ints(128, 2)
        edges = zip(("xmin", "ymin", "xmax", "ymax"), [*corner, *(corner + 48 + data.ints(64, 1))], strict=True)
        box = "".join(f"<{edge}>{value}</{edge}>" for edge, value in edges)
        return f"<object><name>face</name><difficult>0</difficult><bndbox>{box}</bndbox></object>"

    data.images("images/{}.jpg", 32, 256, 256)
    data.lines("train_img_list.txt", (f"{index}.jpg {index}" for index in range(32)))
    for index in range(32):
        data.lines(f"annotations/{index}.xml", ["<annotation>", face(), face(), "</annotation>"])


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
