"""What each operation costs at ten times the size, as a multiple. It exits with 1 if one is above the limit.

The cost is the mean processor time of 3 large runs and of 30 small ones. The least would not do: Python's full garbage
collection, 0.1 s with torch loaded, falls in every large run and in few small ones. For a generator's rows, the cost is
the peak of memory.
"""

from __future__ import annotations

import argparse
import contextlib
import logging
import os
import re
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import ms_compat as ms
import ms_compat.dataset as ds
from ms_compat import nn, porting
from ms_compat.mindrecord import FileWriter
from ms_compat.train.callback import _InternalCallbackParam

LIMIT, RUNS = 15, 3
Work = Callable[[], Any]


def star_imports(modules: int) -> Work:
    """Each module imports all from the five before it."""
    for index in range(modules):
        imports = "".join(f"from m{before:04} import *\n" for before in range(max(index - 5, 0), index))
        Path(f"m{index:04}.py").write_text((imports or "from mindspore import ops\n") + "ops.add(1, 2)\n")
    return lambda: porting.check(".")


def no_matching_names(layers: int) -> Work:
    net = nn.SequentialCell([nn.Dense(1, 1) for _ in range(layers)])
    values = {f"other{index}.w": ms.Parameter([1.0]) for index in range(2 * layers)}
    return lambda: ms.load_param_into_net(net, values)


def inserting_first(layers: int) -> Work:
    cells, held = [nn.Dense(1, 1) for _ in range(layers)], nn.CellList()
    return lambda: ([held.insert(0, cell) for cell in cells], held.trainable_params())


def keeping_all_checkpoints(steps: int) -> Work:
    saver = ms.ModelCheckpoint("net", ".", ms.CheckpointConfig(keep_checkpoint_max=steps))
    progress = _InternalCallbackParam(train_network=nn.Dense(1, 1), cur_epoch_num=1, batch_num=steps)

    def train() -> None:
        for progress.cur_step_num in range(1, steps + 1):
            saver.step_end(ms.RunContext(progress))

    return train


def record_pages(pages: int) -> Work:
    def write() -> None:
        writer = FileWriter("rows.mindrecord")
        writer.set_page_size(1 << 15)
        writer.add_schema({"index": {"type": "int32"}, "data": {"type": "bytes"}})
        for index in range(pages):
            writer.write_raw_data([{"index": index, "data": bytes(20_000)}])
        writer.commit()

    return write


def chain_of_maps(length: int) -> Work:
    def read() -> None:
        rows = ds.NumpySlicesDataset(np.arange(4), ["x"], shuffle=False)
        for _ in range(length):
            rows = rows.map(abs)
        list(rows.create_tuple_iterator(num_epochs=1))

    return read


def reindexing(steps: int) -> Work:
    first = ms.Tensor(np.zeros((20_001, 2), np.float32))

    def walk() -> None:
        x = first
        for _ in range(steps):
            x = x[1:]
            x[0] = 1

    return walk


def _fill(h: ms.Tensor, w: ms.Tensor, rows: int) -> ms.Tensor:
    x = ms.ops.zeros((rows, len(h)))
    x[0] = h
    for i in range(1, rows):
        x[i] = ms.ops.tanh(x[i - 1] * w)
    return x.sum()


def taped_writes(rows: int, prepare: Callable[[Any], Any] = lambda function: function) -> Work:
    """The forward pass of a recurrence that fills a matrix row by row."""
    fill, h = prepare(lambda h, w: _fill(h, w, rows)), ms.ops.ones(512)
    return lambda: ms.vjp(fill, h, h)


def taped_writes_backward(rows: int) -> Work:
    total, pull_back = taped_writes(rows)()
    return lambda: pull_back(total)


def taped_writes_in_a_graph(rows: int) -> Work:
    return taped_writes(rows, ms.jit)


def generator_rows(count: int) -> Work:
    rows = ds.GeneratorDataset(((np.zeros(10_000),) for _ in range(count)), ["x"])
    return lambda: sum(1 for _ in rows.create_tuple_iterator(num_epochs=1, output_numpy=True))


def milliseconds(work: Work) -> float:
    start = time.process_time()
    work()
    return 1e3 * (time.process_time() - start)


def megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


MEASURES = [
    (star_imports, 100, milliseconds),
    (no_matching_names, 300, milliseconds),
    (inserting_first, 300, milliseconds),
    (keeping_all_checkpoints, 200, milliseconds),
    (record_pages, 300, milliseconds),
    (chain_of_maps, 300, milliseconds),
    (reindexing, 1500, milliseconds),
    (taped_writes, 100, milliseconds),
    (taped_writes_backward, 100, milliseconds),
    (taped_writes_in_a_graph, 100, milliseconds),
    (generator_rows, 200, megabytes),
]


def cost(prepare: Callable[[int], Work], measure: Callable[[Work], float], size: int, runs: int) -> float:
    costs = []
    for _ in range(1 + runs):
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as undo:
            undo.callback(os.chdir, Path.cwd())
            os.chdir(folder)
            costs.append(measure(prepare(size)))
    return statistics.mean(costs[1:])  # the first run imports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the measures whose names match")
    pattern, worst = parser.parse_args().k, 0.0
    logging.disable()
    for prepare, size, measure in MEASURES:
        if re.search(pattern, prepare.__name__):
            small, large = cost(prepare, measure, size, 10 * RUNS), cost(prepare, measure, 10 * size, RUNS)
            worst = max(worst, large / small)
            print(
                f"{prepare.__name__:24}{size:6}: {large / small:4.1f} ({small:.1f} to {large:.1f} {measure.__name__})"
            )
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main()
