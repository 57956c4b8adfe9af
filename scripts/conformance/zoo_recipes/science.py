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
