"""Measure what summaries cost on a Linux CPU, in time and in memory.

python scripts/measure_summaries.py
"""

import statistics
import tempfile
import time

import numpy as np
from measure_memory import resident_mb

import ms_compat as ms
from ms_compat import nn, ops


def lenet_step():
    net = nn.SequentialCell(
        nn.Conv2d(1, 6, 5, pad_mode="valid"), nn.ReLU(), nn.MaxPool2d(2, 2),
        nn.Conv2d(6, 16, 5, pad_mode="valid"), nn.ReLU(), nn.MaxPool2d(2, 2),
        nn.Flatten(), nn.Dense(400, 120), nn.ReLU(), nn.Dense(120, 84), nn.ReLU(), nn.Dense(84, 10),
    )  # fmt: skip
    step = nn.TrainOneStepCell(
        nn.WithLossCell(net, nn.CrossEntropyLoss()), nn.Momentum(net.trainable_params(), 0.01, 0.9)
    )
    batch = ms.Tensor(np.random.randn(64, 1, 32, 32), ms.float32), ops.arange(64) % 10
    return lambda: step(*batch), [p for p in net.trainable_params() if p.ndim > 1]


def time_added(record):
    """The two are timed within one loop, so that the machine's drift falls on both alike."""
    (step, weights), scalar, histogram = lenet_step(), ops.ScalarSummary(), ops.HistogramSummary()
    training, logging = [], []
    for count in range(1000):
        start = time.perf_counter()
        loss = step()
        middle = time.perf_counter()
        scalar("loss", loss)
        for weight in weights if count % 100 == 0 else ():
            histogram(weight.name, weight)
        record.record(count)
        training.append(middle - start)
        logging.append(time.perf_counter() - middle)
    each = statistics.mean(training)
    print(f"a LeNet step takes {1000 * each:.1f} ms, and summaries add {statistics.mean(logging) / each:.1%}")


def memory(record):
    scalar, value = ops.ScalarSummary(), ms.Tensor(1.0)
    for count in range(1, 100_001):
        scalar("value", value)
        record.record(count)
        if count in (1_000, 100_000):
            print(f"after {count:>7} records: {resident_mb():.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ms.SummaryRecord(folder) as opened:
        time_added(opened)
        memory(opened)
