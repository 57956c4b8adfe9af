"""Measure the memory of each process of a split model on a Linux CPU.

    ms-compat run --nproc 4 scripts/measure_split.py

It builds the test suite's GPT under Adam, trains, saves, builds it again and loads. Each figure is resident memory, as
a share of the whole model's weights and state. A tiny model goes through all that first, so imports do not count.
"""

import ctypes
import gc
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import mindspore as ms

from tests.split._gpt import GPT, ClippedStep, batch

LIBC = ctypes.CDLL(None)


def resident():
    """Now, and at the peak since the last call."""
    gc.collect()
    LIBC.malloc_trim(0)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    Path("/proc/self/clear_refs").write_text("5")
    return [1024 * int(status[field].split()[0]) for field in ("VmRSS", "VmHWM")]


def stages(rank, ranks, **sizes):
    """Yields the bytes of the whole model, and then the name of each stage as it ends."""
    step = ClippedStep(GPT(ranks // 2, 2, **sizes)).set_train()
    yield sum(x.nbytes for x in step.get_parameters())
    yield "building"
    for i in range(2):
        step(*batch(i, rank, ranks))
        yield f"step {i + 1}"
    with tempfile.TemporaryDirectory() as folder:
        ms.save_checkpoint(step, f"{folder}/whole.ckpt")
        del step
        yield "saving, and dropping it"
        ms.load_checkpoint(f"{folder}/whole.ckpt", step := ClippedStep(GPT(ranks // 2, 2, **sizes)))
        ms.Model(step).infer_train_layout(ms.dataset.GeneratorDataset([batch(0, rank, ranks)], ["ids", "labels"]))
        yield "loading and cutting"


def main():
    LIBC.mallopt(-3, 1 << 16)  # M_MMAP_THRESHOLD: hand large blocks back at once
    ms.communication.init()
    rank, ranks = ms.communication.get_rank(), ms.communication.get_group_size()
    ms.set_auto_parallel_context(parallel_mode="semi_auto_parallel", enable_parallel_optimizer=True)
    list(stages(rank, ranks, width=256, depth=1))
    (base, _), run = resident(), stages(rank, ranks, width=768, depth=12)
    whole = next(run)
    for stage in run:
        after, peak = ms.ops.AllReduce("max")(ms.Tensor([(size - base) / whole for size in resident()])).tolist()
        if rank == 0:
            print(f"{stage:24} after: {after:6.1%}   peak: {peak:6.1%}   of {whole / 2**20:.0f} MiB", flush=True)


main()
