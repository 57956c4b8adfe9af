"""Time building a deep network, loading its checkpoint and its first step. Measure the memory that loading takes."""

from __future__ import annotations

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ms_compat as ms
from ms_compat import nn, ops

DEPTHS = (250, 1000, 4000)
WIDE_LAYERS, WIDTH = 16, 4096


def timed(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*args), time.process_time() - start


def deep(depth: int) -> nn.Cell:
    net = nn.SequentialCell()
    for _ in range(depth):
        net.append(nn.SequentialCell(nn.Dense(16, 16), nn.BatchNorm1d(16), nn.ReLU()))
    return net


def first_step(net: nn.Cell) -> None:
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Adam(net.trainable_params())).set_train()
    step(ops.randn(4, 16), ops.randn(4, 16))


def wide() -> nn.Cell:
    return nn.SequentialCell([nn.Dense(WIDTH, WIDTH, has_bias=False) for _ in range(WIDE_LAYERS)])


def peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def report_loading(path: str) -> None:
    before, size = peak_mb(), Path(path).stat().st_size >> 20
    ms.load_param_into_net(wide(), ms.load_checkpoint(path))
    print(f"building and loading {size} MB of weights: a peak of {(peak_mb() - before) / size:.2f} times that")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/net.ckpt"
        for job in ("save", "load"):  # first, as a child's peak starts from that of this process
            subprocess.run([sys.executable, __file__, job, path], check=True)
        first_step(deep(2))
        for depth in DEPTHS:
            net, building = timed(deep, depth)
            ms.save_checkpoint(net, path)
            _, loading = timed(ms.load_checkpoint, path, net)
            _, stepping = timed(first_step, net)
            each = [f"{1e3 * seconds / depth:.2f}" for seconds in (building, loading, stepping)]
            print("{} layers, in ms a layer: build {}, load {}, first step {}".format(depth, *each), flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["save", path]:
            ms.save_checkpoint(wide(), path)
        case ["load", path]:
            report_loading(path)
        case _:
            main()
