"""Models of words and of facts."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data
from zoo_recipes._recipe import Code, Kind, recipe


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


SMALL_BERT = {
    "seq_length": 16,
    "vocab_size": 100,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 64,
    "warmup_steps": 2,
}


def masked_sentences(data: Data, segments: str) -> None:
    rows = (
        {
            "input_ids": data.ints(100, 16),
            "input_mask": np.int32(np.arange(16) < 10 + index % 6),
            segments: np.int32(np.arange(16) > 5),
            "next_sentence_labels": data.ints(2, 1),
            "masked_lm_positions": data.ints(10, 4),
            "masked_lm_ids": data.ints(100, 4),
            "masked_lm_weights": np.float32([1, 1, 1, index % 2]),
        }
        for index in range(32)
    )
    data.mindrecord("wiki.mindrecord", rows)


@recipe(
    "research/nlp/ernie",
    Kind.OWN_STEP,
    script="run_ernie_pretrain.py",
    flags="--data_dir synthetic/wiki.mindrecord --enable_lossscale false --epoch_size 2",
    config={"src/config.py": {**SMALL_BERT, "batch_size": 4, "compute_type": Code("mstype.float32")}},
)
def ernie(data: Data) -> None:
    masked_sentences(data, "token_type_id")


@recipe(
    "official/nlp/Bert",
    Kind.OWN_STEP,
    script="run_pretrain.py",
    flags="--data_dir synthetic --enable_lossscale false --enable_save_ckpt false --epoch_size 2"
    " --optimizer AdamWeightDecay",
    config={"pretrain_config.yaml": {**SMALL_BERT, "base_batch_size": 4, "compute_type": "mstype.float32"}},
)
def bert(data: Data) -> None:
    """With AdamWeightDecay and no loss scale, since MindSpore runs neither Lamb nor its overflow check on a CPU."""
    masked_sentences(data, "segment_ids")


@recipe(
    "research/nlp/dialogxl",
    Kind.OWN_STEP,
    flags="--device CPU --bert_dim 48 --hidden_dim 16 --mem_len 20 --lr 1e-3",
    config={"src/config.py": {"d_head": 4, "d_inner": 64, "d_model": 48, "n_layer": 2, "vocab_size": 100}},
    release="2.10",
)
def dialogxl(data: Data) -> None:
    """It reads the folders `pretrained` and `data`. A batch is one turn from each of two conversations."""
    data.checkpoint("../pretrained/xlnet.ckpt", **{"word_embedding.embedding_table": data.floats(100, 48) - 0.5})
    lengths = 4 + data.ints(5, 8, 2)
    columns = (
        data.ints(100, 8, 2, 8),
        data.ints(7, 8, 2),
        np.arange(8) < lengths[..., None],
        lengths,
        1 + data.ints(2, 8, 2),
    )
    for part in ("train", "val"):
        data.pickled(f"../data/MELD_{part}sets.pkl", [[column.astype(int).tolist() for column in columns]])
