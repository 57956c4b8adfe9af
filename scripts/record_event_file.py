"""Write the event file that the tests of `ms-compat summary` convert. Run it with each real release's Python."""

import tempfile
from pathlib import Path

import mindspore as ms
import numpy as np


def write_events(folder):
    with ms.SummaryRecord(folder) as record:
        for step in (1, 4, 2**40):
            record.add_value("scalar", "损失/train", ms.Tensor(1 / step, ms.float32))
            record.record(step)
        record.add_value("image", "picture", ms.Tensor(np.arange(24).reshape(1, 3, 2, 4) % 2, ms.float32))
        record.add_value("histogram", "weights", ms.Tensor([0, 1, 1, 2, 4, 9, np.nan], ms.float32))
        for dtype in ("float32", "float16", "int64", "bool"):
            record.add_value("tensor", dtype, ms.Tensor(np.array([[1.5, 0, -3]]).astype(dtype)))
        record.record(7)
    (written,) = Path(folder).glob("*_MS")
    return written.read_bytes()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        target = Path(__file__).resolve().parents[1] / f"tests/porting/data/events-{ms.__version__}"
        target.write_bytes(write_events(folder))
