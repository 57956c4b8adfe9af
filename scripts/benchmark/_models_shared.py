"""The inputs of the workloads in `models.py`, which both sides read."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Mapping
from typing import NamedTuple

import _turns
import numpy as np

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"

_random = np.random.default_rng(0)

PROMPT = _random.integers(100, 20000, (1, 32))
GREEDY = {"min_new_tokens": 32, "max_new_tokens": 32, "do_sample": False}

TEXT = _random.integers(100, 20000, (2, 128))
RANK, ALPHA, ADAPTED, RATE = 8, 16, ("q_proj", "v_proj"), 1e-3

UNET = {"block_out_channels": (128, 256, 512, 512), "cross_attention_dim": 768}
"""Stable Diffusion's blocks, at 0.4 of their width."""
DENOISING = {
    "sample": _random.standard_normal((2, 4, 32, 32), np.float32),
    "timestep": np.array([500, 500]),
    "encoder_hidden_states": _random.standard_normal((2, 77, 768), np.float32),
}

Step = Callable[[], np.ndarray]


class Task(NamedTuple):
    folder: str
    dtype: str
    spells_out_attention: bool = False


def serve(workloads: Mapping[str, Callable[[Task], Step]]) -> None:
    """Be one side. The second step's result is the one compared, so that it shows the first step's update."""
    parser = argparse.ArgumentParser()
    for name in ("workload", "folder", "dtype"):
        parser.add_argument(name)
    parser.add_argument("--spelled-out", action="store_true")
    args = parser.parse_args()
    step = workloads[args.workload](Task(args.folder, args.dtype, args.spelled_out))
    step()
    _turns.serve(step, result=step().ravel().tolist())
