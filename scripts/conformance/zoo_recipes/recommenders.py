"""Models of clicks."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe

VOCABULARY = 200


def clicks(data: Data, shard: str, rows: int, each: int, ids: int = 39, values: int = 39) -> None:
    """Criteo's log, with `each` impressions to a row."""
    data.mindrecord(
        f"train_input_part.mindrecord{shard}",
        (
            {
                "feat_ids": data.ints(VOCABULARY, each * ids),
                "feat_vals": data.floats(each * values),
                "label": data.floats(each).round(),
            }
            for _ in range(rows)
        ),
    )


@recipe(
    "research/recommend/autodis",
    Kind.OWN_STEP,
    flags="--device_target GPU --train_data_dir synthetic --do_eval False",
    config={"default_config.yaml": {"batch_size": 32, "data_vocab_size": VOCABULARY, "data_emb_dim": 8}},
)
def autodis(data: Data) -> None:
    clicks(data, "00", 8, 32)


@recipe(
    "research/recommend/deep_and_cross",
    Kind.OWN_STEP,
    flags=f"--data_path synthetic --batch_size 1000 --vocab_size {VOCABULARY} --emb_dim 4 --deep_layer_dim 32 32",
)
def deep_and_cross(data: Data) -> None:
    clicks(data, "00", 8, 1000)


@recipe(
    "official/recommend/DeepFM",
    Kind.OWN_STEP,
    flags="--device_target CPU --dataset_path synthetic --ckpt_path output --do_eval False --batch_size 1000"
    f" --data_vocab_size {VOCABULARY} --data_emb_dim 4",
    config={"default_config.yaml": {"deep_layer_args": [[64, 32, 16, 8], "relu"]}},
)
def deepfm(data: Data) -> None:
    clicks(data, "00", 8, 1000)


@recipe(
    "research/recommend/dlrm",
    Kind.OWN_STEP,
    flags="--config_path gpu_config.yaml --device_target CPU --dataset_path synthetic --do_eval False --batch_size 16",
    config={"gpu_config.yaml": {"categorical_feature_sizes": [VOCABULARY] * 26}},
)
def dlrm(data: Data) -> None:
    clicks(data, "000", 128, 1, ids=26, values=13)
