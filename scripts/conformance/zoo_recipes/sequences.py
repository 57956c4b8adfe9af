"""Models of text and speech."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "research/nlp/atae_lstm",
    Kind.RECURRENT,
    flags="--device CPU --data_url synthetic --batch_size 4 --vocab_size 50",
)
def atae_lstm(data: Data) -> None:
    def row() -> dict[str, object]:
        return {
            "content": data.ints(50, 8),
            "sen_len": data.random.randint(2, 9),
            "aspect": data.random.randint(5),
            "solution": np.eye(3, dtype=np.int32)[data.random.randint(3)],
        }

    data.mindrecord("train.mindrecord", (row() for _ in range(32)))
    data.mindrecord("test.mindrecord", (row() for _ in range(4)))
    np.savez(data.path("weight.npz"), weight=data.floats(50, 300) - 0.5)


@recipe(
    "official/cv/CRNN",
    Kind.OWN_STEP,
    Kind.RECURRENT,
    flags="--device_target CPU --model_version V2 --train_dataset_path synthetic --output_dir output --batch_size 4"
    " --hidden_size 32",
)
def crnn(data: Data) -> None:
    names = data.images("{}.png", 32, 100, 32)
    data.lines("lexicon.txt", ("".join(data.random.choice(list("abcxyz012"), 5)) for _ in names))
    data.lines("annotation_train.txt", (f"{name} {index}" for index, name in enumerate(names)))


@recipe(
    "research/audio/ctcmodel",
    Kind.OWN_STEP,
    Kind.RECURRENT,
    flags="--device_target GPU --train_path synthetic/train.mindrecord --save_dir output --train_eval False"
    " --batch_size 4 --hidden_size 16 --max_sequence_length 20 --max_label_length 5",
    release="1.10",
)
def ctcmodel(data: Data) -> None:
    """No utterance is padded: past its end, MindSpore's CTCLoss on a CPU keeps the gradient of the step before."""

    def row() -> dict[str, object]:
        masks = np.ones((20, 32), np.float32)
        return {"feature": data.floats(20, 39), "masks": masks, "label": data.ints(61, 5), "seq_len": 20}

    data.mindrecord("train.mindrecord", (row() for _ in range(32)))


@recipe("research/audio/dscnn", flags="--device_target CPU --train_feat_dir synthetic --per_batch_size 4")
def dscnn(data: Data) -> None:
    for part in ("training", "validation"):
        np.save(data.path(f"{part}_data.npy"), data.floats(32, 49 * 20))
        np.save(data.path(f"{part}_label.npy"), data.ints(12, 32))


@recipe(
    "research/audio/fcn-4", flags="--device_target CPU --data_dir synthetic --checkpoint_path output --batch_size 2"
)
def fcn4(data: Data) -> None:
    rows = ({"feature": data.floats(1, 48, 320), "label": data.ints(2, 50)} for _ in range(16))
    data.mindrecord("train.mindrecord0", rows)
