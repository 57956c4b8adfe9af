import contextlib
import ctypes
import io
import os
import re
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import Parameter, nn, ops
from mindspore.ops.operations import debug_ops
from PIL import Image

from tests.oracle import BOTH_MODES, floats, given, ints, raised, scenario


@scenario
def pixels():
    """Each framework's event file holds the images as PNG files."""
    images = [
        given([[[[0, 0.5], [0.25, 1]]]]),
        given([[[[-1, 0], [1, 3]]]]),
        given([[[[7, 7]]]]),
        floats(10, 3, 2, 3),
        floats(9, 1, 2, 2) * 100 + 500,
        floats(2, 3, 2, 2, dtype="float16"),
        ints(3, 1, 2, 2, high=300),
    ]
    results = []
    for index, image in enumerate(images):
        with ms.SummaryRecord(f"run{index}") as record:
            record.add_value("image", "picture", image)
            record.record(1)
        (path,) = Path(f"run{index}").glob("*_MS")
        png = re.search(rb"\x89PNG.*IEND.{4}", path.read_bytes(), re.DOTALL)[0]
        results.append(np.array(Image.open(io.BytesIO(png))))
    return results


@scenario
def bad_records():
    bad = [
        raised(ms.SummaryRecord, ""),
        raised(ms.SummaryRecord, 3),
        raised(ms.SummaryRecord, "a", "with space"),
        raised(ms.SummaryRecord, "a", 3),
        raised(ms.SummaryRecord, "a", max_file_size="1"),
        raised(ms.SummaryRecord, "a", raise_exception=1),
        raised(ms.SummaryRecord, "a", export_options={"image_format": "npy"}),
        raised(ms.SummaryRecord, "a", export_options={"tensor_format": "csv"}),
    ]
    with ms.SummaryRecord("run") as record:
        bad += [
            raised(ms.SummaryRecord, "other"),
            raised(record.set_mode, "test"),
            raised(record.record, 1.0),
            raised(record.record, True),
        ]
        accepted = record.record(-1)
    return bad, accepted, record.record(2), raised(record.__enter__), os.listdir("run")


@scenario
def bad_values():
    samples = [
        ("scalar", 3, given(1)),
        ("scalar", "", given(1)),
        ("scalar", "a", 1.0),
        ("scalar", "a", floats(2)),
        ("scalar", "a", floats(1, 1)),
        ("histogram", "a", given(1)),
        ("tensor", "a", given(1)),
        ("image", "a", floats(1, 2, 2)),
        ("image", "a", floats(1, 2, 2, 2)),
    ]
    with ms.SummaryRecord("run") as record:
        added = (
            [raised(record.add_value, *sample) for sample in samples],
            raised(record.add_value, "audio", "a", given(1)),
        )
        operated = []
        for kind, name, value in samples:
            debug_ops.SUMMARY_TENSOR_CACHE.clear()
            operated.append((getattr(ops, f"{kind.title()}Summary")()(name, value), raised(record.record, 1)))
    return added, operated


class Logs(nn.Cell):
    def __init__(self, operator, name):
        super().__init__()
        self.operator, self.name = operator, name

    def construct(self, x):
        self.operator(self.name, x)
        return x


@scenario(modes=["graph"])
def a_graph_checks_at_once():
    samples = [
        (ops.ScalarSummary(), 3, given(1)),
        (ops.ScalarSummary(), "", given(1)),
        (ops.ScalarSummary(), "a", floats(1, 1)),
        (ops.TensorSummary(), "a", given(1)),
        (ops.ImageSummary(), "a", floats(1, 2, 2)),
    ]
    return [raised(Logs(operator, name), value) for operator, name, value in samples]


@scenario
def the_cache():
    debug_ops.SUMMARY_TENSOR_CACHE.clear()
    ops.ScalarSummary()("a", given(1))
    ops.HistogramSummary()("b", floats(2))
    return list(debug_ops.SUMMARY_TENSOR_CACHE)


def output_of(function, *args):
    """What a call prints, from Python or from C++, and what it raises."""
    saved, text = os.dup(1), io.StringIO()
    with open("stdout.txt", "w") as file, contextlib.redirect_stdout(text):
        os.dup2(file.fileno(), 1)
        error = raised(function, *args)
        ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
    os.close(saved)
    return text.getvalue() + Path("stdout.txt").read_text(), error


class Prints(nn.Cell):
    def __init__(self):
        super().__init__()
        self.print, self.p = ops.Print(), Parameter(given([1, 2.5]), "p")

    def construct(self, x):
        self.print("text", x, x.sum(), self.p, 3, 2.5, True)
        return x


@scenario(modes=BOTH_MODES)
def printing():
    return output_of(Prints(), ints(2, 2))


@scenario
def asserting():
    data = [given([[1.5, 2], [1 / 3, 4]]), given([True, False], "bool"), given(7, "int64")]
    return (
        [output_of(ops.Assert(limit), given(False, "bool"), data) for limit in (3, -1)],
        output_of(ops.Assert(), True, data),
        ops.Assert()(given([True], "bool"), data).dtype,
        [
            raised(ops.Assert, 1.0),
            raised(ops.Assert(), 1, data),
            raised(ops.Assert(), True, data[0]),
            raised(ops.Assert(), data[1], data),
        ],
    )
