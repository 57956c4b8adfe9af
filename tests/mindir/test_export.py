"""Writing MindIR. `scripts/conformance/mindir_files.py write` has real releases run the same networks and calls."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops, porting
from ms_compat.formats.mindir import writing
from ms_compat.porting import _probe
from tests.mindir import calls, networks
from tests.mindir._support import assert_same, cell, recorded, recorded_outputs
from tests.porting._support import write


def export(net, *inputs, name="net", **options):
    ms.export(net, *inputs, file_name=name, file_format="MINDIR", **options)


@pytest.mark.parametrize("name", [name for name in networks.NETWORKS if name not in networks.NOT_WRITTEN])
def test_our_file_gives_what_real_mindspore_gave(name):
    export(net := networks.build(name), *networks.examples(net))
    loaded = cell("net.mindir")
    assert_same(networks.outputs(loaded, net.calls), recorded_outputs(name))
    assert loaded.parameters_dict().keys() == net.parameters_dict().keys()


def test_a_pt2_reads_back_what_it_writes_too():
    ms.export(net := networks.build("Counter"), *networks.examples(net), file_name="net", file_format="PT2")
    module = torch.export.load("net.pt2").module()
    with torch.no_grad():
        outputs = [y.clone().numpy() for (x,) in net.calls for y in module(torch.tensor(x))]
    assert_same(outputs, recorded_outputs("Counter"))


def test_each_translation_holds_on_other_inputs():
    def everything(*inputs):
        return {name: call(*inputs) for name, call in calls.CALLS.items()}

    export(lambda *inputs: tuple(everything(*inputs).values()), *map(Tensor, calls.INPUTS))
    others = [Tensor(np.flip(array).copy()) for array in calls.INPUTS]
    for actual, expected in zip(cell("net.mindir")(*others), everything(*others).values(), strict=True):
        assert_same(networks.arrays(actual), networks.arrays(expected))


def test_each_operator_that_cannot_be_written_is_named_and_the_old_file_stays():
    def net(x):
        y = ops.lgamma(x)
        return y, ops.digamma(x)

    Path("net.mindir").write_text("old")
    with pytest.raises(RuntimeError, match=r"'lgamma' at .*test_export.py:\d+ .*'digamma' at"):
        export(net, ops.ones(2))
    assert (os.listdir(), Path("net.mindir").read_text()) == (["net.mindir"], "old")


def test_large_weights_go_beside_the_graph(monkeypatch):
    monkeypatch.setattr(writing, "MAX_INSIDE_BYTES", 0)
    export(net := networks.build("OutsideWeights"), *networks.examples(net), name="new/net")
    assert sorted(os.listdir("new")) == ["net_graph.mindir", "net_variables"]
    assert_same(networks.outputs(cell("new/net_graph.mindir"), net.calls), recorded_outputs("OutsideWeights"))


def test_custom_func_edits_the_message():
    export(nn.ReLU(), ops.ones(2), custom_func=lambda model: setattr(model, "doc_string", "edited"))
    assert ms.load_mindir("net.mindir").doc_string == "edited"
    assert b"test_export" not in Path("net.mindir").read_bytes()


def test_the_export_job_takes_a_file_with_its_inputs_and_its_dynamic_axes():
    net = networks.build("OutsideWeights")
    export(net, Tensor(shape=[None, 3], dtype=ms.float32))
    assert porting.export("net.mindir", [], "net.onnx").error < 1e-6
    (x,), (expected,) = net.calls[0], recorded_outputs("OutsideWeights")
    actual = onnxruntime.InferenceSession("net.onnx").run(None, {"input": np.concatenate([x, x, x[:1]])})
    assert_same(actual, [np.concatenate([expected, expected, expected[:1]])])
    with pytest.raises(ValueError, match="never overwritten"):
        porting.export("net.mindir", [], "net.mindir", force=True)
    with pytest.raises(ValueError, match="its batch is fixed"):
        porting.export(str(recorded("Mint")), [], "other.onnx", dynamic_batch=True)


def test_the_jobs_take_weights_from_a_file():
    source, net = recorded("OutsideWeights"), networks.OutsideWeights()
    assert porting.convert_checkpoint(source, "net.ckpt", like=str(source)).fits
    assert sorted(ms.load_checkpoint("net.ckpt")) == sorted(net.parameters_dict())
    porting.export(net, ["2,3"], "net.mindir", checkpoint=source)
    assert_same(networks.outputs(cell("net.mindir"), net.calls), recorded_outputs("OutsideWeights"))
    with pytest.raises(ValueError, match="it is a MindIR file"):
        ms.load_checkpoint(Path("net.mindir").rename("net2.ckpt"))


def test_verify_takes_a_file(monkeypatch):
    """We stand in for the reference."""
    monkeypatch.setattr(subprocess, "run", lambda command, **options: _probe.main(command[-1]))
    report = porting.verify(str(recorded("Attention")), [], sys.executable)
    assert [(item.kind, item.position, item.departs) for item in report.comparisons] == [
        ("output", 0, False),
        ("output", 1, False),
    ]


def test_check_mentions_the_call():
    formats = ["'MINDIR'", "'ONNX'", "args.format", "'AIR'"]
    lines = [f"export(net, x, file_name='net', file_format={given})" for given in formats]
    write("train.py", "\n".join(["from mindspore.train.serialization import export", *lines, "other.export(net)"]))
    report = porting.check("train.py")
    assert [(note.line, "MindIR" in note.message) for note in report.exports] == [(2, True), (4, True), (5, False)]
    assert [finding.line for finding in report.findings] == [5]
