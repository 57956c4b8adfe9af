"""`export`. torch and onnxruntime run the files, and NumPy gives the expected values."""

import os

import numpy as np
import onnxruntime
import pytest
import torch

from ms_compat import Tensor, context, nn, porting
from tests.porting._support import disk_full_after, files_in, write

MODEL = """
    import argparse
    import mindspore as ms
    from mindspore import nn

    argparse.ArgumentParser().parse_args()
    ms.set_context(mode=ms.GRAPH_MODE)

    class Net(nn.Cell):
        def __init__(self, outputs=1):
            super().__init__()
            self.dense, self.dropout = nn.Dense(6, outputs), nn.Dropout(p=0.5)
            self.set_train()

        def construct(self, x, ids):
            return self.dropout(self.dense(x.reshape(x.shape[0], -1))), ids / 2

    def broken():
        return {}["key"]
"""
WEIGHT, BIAS = np.arange(12, dtype=np.float32).reshape(2, 6), np.array([1, -1], np.float32)


@pytest.mark.parametrize("suffix", [".pt2", ".onnx"])
def test_weights_release_and_a_dynamic_batch_from_one(suffix):
    write("models/net.py", MODEL)
    np.savez("weights.npz", **{"dense.weight": WEIGHT, "dense.bias": BIAS, "epoch": 3})
    options = dict(checkpoint="weights.npz", dynamic_batch=True, api="2.0")
    report = porting.export("models.net:Net(outputs=2)", ["1,2,3", "1:int32"], f"net{suffix}", **options)
    assert report.error < 1e-6
    assert (context.get_context("mode"), (Tensor(7) / 2).item()) == (context.PYNATIVE_MODE, 3.5)
    for batch in (1, 5):
        x, ids = np.linspace(0, 1, batch * 6, dtype=np.float32).reshape(-1, 2, 3), np.arange(batch, dtype=np.int32)
        if suffix == ".onnx":
            y, halves = onnxruntime.InferenceSession("net.onnx").run(None, {"input_0": x, "input_1": ids})
        else:
            y, halves = (t.detach() for t in torch.export.load("net.pt2").module()(*map(torch.tensor, (x, ids))))
        np.testing.assert_allclose(y, x.reshape(batch, 6) @ WEIGHT.T + BIAS, rtol=1e-5)
        np.testing.assert_array_equal(halves, ids // 2)


def test_the_network_keeps_no_traced_tensor():
    kept = {}

    class Keeping(nn.Cell):
        def construct(self, x):
            kept["last"] = x * 0 + 2
            return x + 1

    porting.export(Keeping(), ["2"], "net.pt2")
    assert kept["last"].tolist() == [2, 2]


def test_a_batch_that_the_network_fixes_is_refused():
    class Fixed(nn.Cell):
        def construct(self, x):
            return x.reshape(1, 3)

    with pytest.raises(ValueError, match="does not run on these inputs"):
        porting.export(Fixed(), [(1, 3)], "net.pt2", dynamic_batch=True)
    assert not os.listdir()


@pytest.mark.parametrize(
    ("network", "inputs", "options", "cause"),
    [
        ("model", ["1"], {}, "MODULE:FACTORY"),
        ("absent:Net", ["1"], {}, "No module named 'absent'"),
        ("model:Absent", ["1"], {}, "no attribute 'Absent'"),
        ("model:Net(open('ran', 'w'))", ["1"], {}, "must be Python literals"),
        ("model.py:broken", ["1"], {}, r"KeyError: 'key' \(.*model.py:18\)"),
        ("model:argparse.Namespace", ["1"], {}, "must give a Cell"),
        ("model:Net", ["1,5", "1"], {}, "does not run on these inputs"),
        ("model:Net", ["1,-6"], {}, "positive lengths"),
        ("model:Net", ["1,6:text"], {}, "positive lengths"),
        ("model:Net", ["99999,99999,9999"], {}, "limit"),
        ("model:Net", ["1,6", "1"], dict(checkpoint="w.npz"), "no value that fits 'dense.bias'"),
        ("model:Net", ["1,6", "1"], dict(output="net.air"), "must be .py, .pt2, .onnx or .mindir"),
    ],
)
def test_bad_input(network, inputs, options, cause):
    write("model.py", MODEL)
    np.savez("w.npz", **{"dense.weight": WEIGHT[:1]})
    before = files_in()
    with pytest.raises(ValueError, match=cause):
        porting.export(network, inputs, **{"output": "net.pt2", **options})
    assert files_in() == before


@pytest.mark.parametrize("name", ["net.pt2", "net.onnx"])
def test_a_failed_write_keeps_the_old_file(name):
    write(name, b"old")
    with pytest.raises(OSError, match="too large"), disk_full_after(1 << 20):
        porting.export(nn.Dense(1000, 1000), ["2,1000"], name, force=True)
    assert files_in() == {name: b"old"}
