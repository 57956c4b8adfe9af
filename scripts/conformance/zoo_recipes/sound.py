"""Models of sound."""

from __future__ import annotations

import numpy as np

from zoo_recipes._data import Data
from zoo_recipes._recipe import Kind, recipe


@recipe(
    "official/audio/EcapaTDNN",
    Kind.OWN_STEP,
    flags="--train_data_path synthetic --channels 16 --emb_size 16 --class_num 10",
)
def ecapa_tdnn(data: Data) -> None:
    size, batches = 192 * 301 * 80, range(10)
    np.save(data.path("0.npy"), data.floats(size + 800))
    np.save(data.path("0_label.npy"), data.ints(10, 192 + 10))
    data.pickled("ind_sample.p", {str(batch): (0, 80 * batch, size) for batch in batches})
    data.pickled("ind_label.p", {str(batch): (0, batch, 192) for batch in batches})


@recipe(
    "research/audio/fcn-4",
    flags="--device_target CPU --data_dir synthetic --checkpoint_path output --batch_size 2",
)
def fcn_4(data: Data) -> None:
    data.mindrecord(
        "train.mindrecord0", ({"feature": data.floats(96, 1366), "label": data.ints(2, 50)} for _ in range(12))
    )
