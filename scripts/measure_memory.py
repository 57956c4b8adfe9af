"""Measure memory on a Linux CPU: over a long run, with and without `recompute`, and to build, load and merge weights.

python scripts/measure_memory.py
"""

import multiprocessing
import os
import resource
import tempfile
import time
from pathlib import Path

os.environ["MS_COMPAT_DEVICE"] = "cpu"

import ms_compat as ms
from ms_compat import nn, ops
from ms_compat._core.cuts import Cut
from ms_compat.formats import strategy


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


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
    print(f"one gradient of 32 layers, recompute={recompute}: {peak_mb() - before:.0f} MB more at the peak")


def one_gib(layers):
    return nn.SequentialCell([nn.Dense(2**14, 2**14 // layers, has_bias=False) for _ in range(layers)])


def saving(layers, path):
    ms.save_checkpoint(one_gib(layers), path, format=path.suffix[1:])


def loading(layers, path, keeps_dict):
    before = resident_mb()
    net, loaded = one_gib(layers), ms.load_checkpoint(path, format=path.suffix[1:])
    ms.load_param_into_net(net, loaded)
    if not keeps_dict:
        del loaded
    for layer in net:  # each takes its values when it first uses them
        layer(ops.ones((1, 2**14)))
    peak = (peak_mb() - before) / 2**10
    print(
        f"building, loading and using 1 GiB, {layers=}, {path.suffix}, {keeps_dict=}: {peak:.2f} GiB more at the peak"
    )


def seven_billion():
    """The shapes of Llama 2's smallest model."""
    before, start = resident_mb(), time.process_time()
    shapes = [*[(4096, 4096)] * 4, (4096, 11008), (4096, 11008), (11008, 4096)] * 32 + [(4096, 32000)]
    net = nn.CellList([nn.Embedding(32000, 4096), *(nn.Dense(*shape, has_bias=False) for shape in shapes)])
    net.extend([nn.Dense(4096, 4096) for _ in range(16)] + [nn.LayerNorm((4096,)) for _ in range(65)])
    count, seconds = sum(weight.size for weight in net.get_parameters()), time.process_time() - start
    print(f"building {count / 1e9:.2f} billion weights: {seconds:.2f} s, {peak_mb() - before:.0f} MB more at the peak")


def saving_ranks(folder):
    """12 matrices of 256 MiB over 8 ranks, cut by rows, by columns and by both."""
    cuts = {f"w{i}": Cut.of([2, 4], ([[1, 0], []], [[], [1, 0]], [[1], [0]])[i % 3]) for i in range(12)}
    (file := folder / "strategy.ckpt").write_bytes(strategy.dump(strategy.of_cuts(cuts), file))
    for rank in range(8):
        (folder / f"rank_{rank}").mkdir()
        pieces = {name: ops.ones(tuple(8192 // n for n in cut.counts)) for name, cut in cuts.items()}
        ms.save_checkpoint(pieces, folder / f"rank_{rank}/net.ckpt")


def merging(folder):
    before = resident_mb()
    ms.porting.convert_checkpoint(folder, folder / "whole.safetensors", strategy=folder / "strategy.ckpt")
    size = (folder / "whole.safetensors").stat().st_size / 2**30
    print(f"merging {size:.1f} GiB from 8 ranks: {(peak_mb() - before) / 2**10:.2f} GiB more at the peak")


def in_a_new_process(function, *args):
    process = multiprocessing.get_context("spawn").Process(target=function, args=args)
    process.start()
    process.join()


if __name__ == "__main__":
    for layers, name in ((1, "net.ckpt"), (16, "net.safetensors"), (256, "net.ckpt")):
        with tempfile.TemporaryDirectory() as folder:
            in_a_new_process(saving, layers, Path(folder, name))
            for keeps_dict in (True, False):
                in_a_new_process(loading, layers, Path(folder, name), keeps_dict)
    in_a_new_process(seven_billion)
    with tempfile.TemporaryDirectory() as folder:
        in_a_new_process(saving_ranks, Path(folder))
        in_a_new_process(merging, Path(folder))
    # The allocator must hand large blocks back at once, or the peak shows its habits and not ours.
    os.environ["MALLOC_MMAP_THRESHOLD_"] = str(2**20)
    in_a_new_process(long_run)
    in_a_new_process(one_gradient, False)
    in_a_new_process(one_gradient, True)
