"""What every contender shares, so that their results can be compared."""

import os

import numpy as np

DEVICE = os.environ.get("MS_COMPAT_DEVICE", "cpu")
LARGE_BATCH = int(os.environ.get("BENCHMARK_BATCH", "64"))

_WIDTHS = [64] * 3 + [128] * 4 + [256] * 6 + [512] * 3
RESNET50_BLOCKS = [(64, 64, 1)] + [(4 * _WIDTHS[i], w, w // _WIDTHS[i]) for i, w in enumerate(_WIDTHS[1:])]
"""The input channels, the width and the stride of each."""


def starting_value(name, shape):
    """None for a parameter whose default, a constant, is the same in every framework."""
    if len(shape) > 1:
        noise = np.random.default_rng(0).standard_normal(shape, np.float32)
        return noise / np.float32(np.sqrt(np.prod(shape[1:])))
    return np.zeros(shape, np.float32) if "bias" in name else None
