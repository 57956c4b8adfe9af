"""Models of words and of facts."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/nlp/fasttext",
    Kind.OWN_STEP,
    flags="--config_path ag_config.yaml --device_target CPU --dataset_path synthetic --batch_size 8 --vocab_size 100"
    " --warmup_steps 3",
    config={"ag_config.yaml": {"buckets": [8, 16]}},
)
def fasttext(data: Data) -> None:
    for length in (8, 16):
        rows = (
            {
                "src_tokens": data.ints(100, length),
                "src_tokens_length": np.int32([length]),
                "label_idx": data.ints(4, 1),
            }
            for _ in range(32)
        )
        data.mindrecord(f"train_dataset_bs_{length}.mindrecord", rows)


@recipe(
    "research/nlp/hake",
    Kind.OWN_STEP,
    flags="--device_target CPU --data_path synthetic --batch_size 8 --negative_sample_size 16 --hidden_dim 16",
    release="1.10",
)
def hake(data: Data) -> None:
    data.lines("entities.dict", (f"{index}\te{index}" for index in range(40)))
    data.lines("relations.dict", (f"{index}\tr{index}" for index in range(4)))
    for part in ("train", "valid", "test"):
        data.lines(f"{part}.txt", (f"e{head}\tr{link % 4}\te{tail}" for head, link, tail in data.ints(40, 64, 3)))


@recipe(
    "research/nlp/hypertext",
    Kind.OWN_STEP,
    flags="--device CPU --datasetdir synthetic --datasetType tnews --batch_size 8",
    config={"src/config.py": {"bucket": 500}},
)
def hypertext(data: Data) -> None:
    for part in ("train", "dev", "test"):
        data.lines(f"{part}.txt", (f"{' '.join(map(str, data.ints(50, 12)))}\t{index % 4}" for index in range(64)))
