"""Models that rank by the interactions of features."""

from __future__ import annotations

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe
from zoo_recipes.recommenders import VOCABULARY, clicks


@recipe(
    "research/recommend/EDCN",
    Kind.OWN_STEP,
    flags="--train_data_dir synthetic --do_eval False",
    config={"default_config.yaml": {"data_vocab_size": VOCABULARY, "data_emb_dim": 4}},
)
def edcn(data: Data) -> None:
    clicks(data, "00", 8, 1000)


@recipe(
    "research/recommend/fibinet",
    Kind.OWN_STEP,
    flags=f"--device_target CPU --data_path synthetic --batch_size 16 --line_per_sample 16 --vocab_size {VOCABULARY}"
    " --emb_dim 4",
    config={"default_config.yaml": {"deep_layer_dim": [16, 16, 16]}},
)
def fibinet(data: Data) -> None:
    clicks(data, "00", 8, 16)


@recipe(
    "research/recommend/final",
    Kind.OWN_STEP,
    flags="--device_target CPU --dataset_path synthetic --ckpt_path output --do_eval False --batch_size 1000"
    f" --data_vocab_size {VOCABULARY} --data_emb_dim 4",
)
def final(data: Data) -> None:
    clicks(data, "00", 8, 1000)


@recipe(
    "research/recommend/FinalMLP",
    Kind.OWN_STEP,
    flags="--device_target CPU --dataset_path synthetic --data_format 1 --batch_size 1000 --data_field_size 39"
    f" --data_vocab_size {VOCABULARY} --data_emb_dim 4 --loss_file_name output/loss.log",
    config={"default_config.yaml": {"mlp1_hidden_units": [20], "mlp2_hidden_units": [40], "fs_hidden_units": [40]}},
    known_departure="its dense layers compute in float16; a copy in float32 agrees",
)
def final_mlp(data: Data) -> None:
    clicks(data, "00", 8, 1000)
