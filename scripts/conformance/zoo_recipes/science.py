"""Solvers of equations, and models of graphs."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, Recipe, recipe

deepbsde = Recipe("research/hpc/deepbsde", flags="--device_target CPU --num_time_interval 5")


@recipe(
    "research/gnn/dgcn",
    Kind.OWN_STEP,
    flags="--device_target GPU",
    environment={"DEVICE_NUM": "1"},
    known_departure="in float16, one of 500 nodes gets another class, which moves the accuracy; other graphs agree",
)
def dgcn(data: Data) -> None:
    """It reads the folder `data`, and takes 500 nodes for validation."""
    features, labels = data.floats(560, 12).round().tolist(), np.eye(4)[data.ints(4, 560)].tolist()
    parts = {"": slice(40), "all": slice(540), "t": slice(540, None)}
    for part, nodes in parts.items():
        data.pickled(f"../data/ind.cora.{part}x", features[nodes])
        data.pickled(f"../data/ind.cora.{part}y", labels[nodes])
    data.pickled("../data/ind.cora.graph", dict(enumerate(data.ints(560, 560, 2).tolist())))
    data.lines("../data/ind.cora.test.index", range(540, 560))


def citations(data: Data) -> None:
    def row(attribute: str, features: list[int], *ids: int) -> dict[str, object]:
        return {
            **dict(zip(("first_id", "second_id", "third_id"), map(np.int64, ids))),
            "type": 0,
            "weight": 1.0,
            "attribute": attribute,
            "node_feature_index": np.int32(features),
            "edge_feature_index": np.int32([-1]),
            "node_feature_1": data.floats(16),
            "node_feature_2": data.ints(3, 1),
        }

    nodes = [row("n", [1, 2], index, 0, 0) for index in range(40)]
    data.mindrecord("graph", nodes + [row("e", [-1], index, *data.ints(40, 2)) for index in range(120)])


@recipe(
    "research/gnn/gat",
    Kind.OWN_STEP,
    flags="--device_target GPU --dataset citeseer --data_dir synthetic/graph --train_nodes_num 20 --eval_nodes_num 10"
    " --test_nodes_num 10",
    config={"default_config.yaml": {"n_heads": [2, 1]}},
)
def gat(data: Data) -> None:
    citations(data)


@recipe(
    "official/gnn/GCN",
    Kind.OWN_STEP,
    flags="--data_dir synthetic/graph --train_nodes_num 20 --eval_nodes_num 10 --test_nodes_num 10",
)
def gcn(data: Data) -> None:
    citations(data)


gflowcausal = Recipe(
    "research/gflownets/gflowcausal",
    (Kind.OWN_STEP,),
    script="main_ms.py",
    flags="--device_platform CPU --mbsize 4 --n_node 5 --n_edges 6 --n_samples 100 --n_hid 32",
)

cflownets = Recipe(
    "research/gflownets/cflownets",
    (Kind.OWN_STEP,),
    script="cfn_grid_final.py",
    config={
        "config.py": {
            "device_platform": "CPU",
            "batch_size": 2,
            "hidden_dim": 32,
            "start_timesteps": 2,
            "sample_flow_num": 9,
        }
    },
)
