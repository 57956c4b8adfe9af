"""Measure memory on a Linux CPU: over a long training run, and with and without `recompute`.

python scripts/measure_memory.py
"""

import multiprocessing
import os
import resource
from pathlib import Path

os.environ["MS_COMPAT_DEVICE"] = "cpu"

import ms_compat as ms
from ms_compat import nn, ops


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def long_run():
    net = nn.SequentialCell(nn.Dense(64, 64), nn.BatchNorm1d(64), nn.ReLU(), nn.Dropout(), nn.Dense(64, 1))
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Adam(net.trainable_params())).set_train()
    x, total = ops.arange(32.0 * 64).reshape(32, 64).sin(), 0
    for count in range(1, 10_001):
        total = total + step(x, x[:, :1])
        if count in (100, 1_000, 10_000):
            print(f"after {count:>6} steps: {resident_mb():.1f} MB")


def one_gradient(recompute):
    blocks = [nn.SequentialCell([cell for _ in range(4) for cell in (nn.Dense(256, 256), nn.GELU())]) for _ in range(8)]
    for block in blocks if recompute else ():
        block.recompute()
    net = nn.SequentialCell(blocks)
    gradient = ms.grad(net, None, net.trainable_params())
    gradient(ops.ones((1, 256)))
    before = resident_mb()
    gradient(ops.ones((16_384, 256)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(f"one gradient of 32 layers, recompute={recompute}: {peak - before:.0f} MB more at the peak")


if __name__ == "__main__":
    # The allocator must hand large blocks back at once, or the peak shows its habits and not ours.
    os.environ["MALLOC_MMAP_THRESHOLD_"] = str(2**20)
    for function, *args in ((long_run,), (one_gradient, False), (one_gradient, True)):
        process = multiprocessing.get_context("spawn").Process(target=function, args=args)
        process.start()
        process.join()
