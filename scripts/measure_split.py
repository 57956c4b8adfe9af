"""Measure the memory of each process of a split model on a Linux CPU.

    ms-compat run --nproc 4 scripts/measure_split.py

It builds the test suite's GPT under Adam, trains, saves, builds it again and loads. Each figure is resident memory
above that after a step of a tiny model, as a share of the whole model's weights and state.
"""

import ctypes
import gc
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import mindspore as ms

from tests.split._gpt import GPT, ClippedStep, batch


def resident(field):
    return 1024 * int(
        next(x for x in Path("/proc/self/status").read_text().splitlines() if x.startswith(field)).split()[1]
    )


def main():
    libc = ctypes.CDLL(None)
    libc.mallopt(-3, 1 << 16)  # M_MMAP_THRESHOLD: hand large blocks back at once
    ms.communication.init()
    rank, ranks = ms.communication.get_rank(), ms.communication.get_group_size()
    ms.set_auto_parallel_context(parallel_mode="semi_auto_parallel", enable_parallel_optimizer=True)
    ClippedStep(GPT(ranks // 2, 2, width=256, depth=1)).set_train()(*batch(0, rank, ranks))
    gc.collect()
    base = resident("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")

    def report(stage):
        gc.collect()
        libc.malloc_trim(0)
        shares = ms.Tensor([(resident(field) - base) / whole for field in ("VmRSS", "VmHWM")])
        after, peak = ms.ops.AllReduce("max")(shares).tolist()
        Path("/proc/self/clear_refs").write_text("5")
        if rank == 0:
            print(f"{stage:28} after: {after:6.1%}   peak: {peak:6.1%}", flush=True)

    def build():
        return ClippedStep(GPT(ranks // 2, 2, width=768, depth=12)).set_train()

    step = build()
    whole = sum(x.nbytes for x in step.get_parameters())
    report(f"building {whole / 2**20:.0f} MiB")
    for i in range(2):
        step(*batch(i, rank, ranks))
        report(f"step {i + 1}")
    with tempfile.TemporaryDirectory() as folder:
        ms.save_checkpoint(step, f"{folder}/whole.ckpt")
        del step
        report("saving, and dropping it")
        ms.load_checkpoint(f"{folder}/whole.ckpt", step := build())
        rows = ms.dataset.GeneratorDataset([batch(0, rank, ranks)], ["ids", "labels"])
        ms.Model(step).infer_train_layout(rows)
        report("loading and cutting")


main()
