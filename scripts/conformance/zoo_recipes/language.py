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
    "research/nlp/hypertext",
    Kind.OWN_STEP,
    flags="--device CPU --datasetdir synthetic --datasetType tnews --batch_size 8",
    config={"src/config.py": {"bucket": 500}},
    known_departure="it computes in float16; a copy in float32 agrees",
)
def hypertext(data: Data) -> None:
    for part in ("train", "dev", "test"):
        data.lines(f"{part}.txt", (f"{' '.join(map(str, data.ints(50, 12)))}\t{index % 4}" for index in range(64)))
