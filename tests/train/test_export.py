"""`mindspore.export`. The files are run by onnxruntime and torch, and compared with NumPy."""

import os
from pathlib import Path

import mindspore as ms
import numpy as np
import onnxruntime
import pytest
import torch
from mindspore import Tensor, nn, ops
from mindspore.train.serialization import export

from ms_compat.train._export import translations
from tests.train._exporting import Applying, each_format, exported

WEIGHT = np.arange(6, dtype=np.float32).reshape(2, 3) - 2
X = np.linspace(-1, 1, 15, dtype=np.float32).reshape(5, 3)


def network():
    return nn.SequentialCell(nn.Dense(3, 2, Tensor(WEIGHT), has_bias=False), nn.BatchNorm1d(2), nn.Dropout(p=0.5))


def expected(x):
    return x @ WEIGHT.T / np.sqrt(1 + 1e-5)


def run_pt2(path, *inputs):
    return torch.export.load(path).module()(*map(torch.tensor, inputs))


def test_onnx_holds_the_network_in_evaluation_mode(caplog):
    net = network().set_train()
    assert ms.export(net, Tensor(X), file_name="net", file_format="ONNX") is None
    (output,) = onnxruntime.InferenceSession("net.onnx").run(None, {"input": X})
    np.testing.assert_allclose(output, expected(X), rtol=1e-5, atol=1e-6)
    assert all(cell.training for _, cell in net.cells_and_names())
    assert not net[1].moving_mean.any()
    assert os.listdir() == ["net.onnx"]


@pytest.mark.parametrize("declared", [True, False])
def test_an_axis_that_is_none_is_dynamic(declared):
    net, placeholder = network(), Tensor(shape=[None, 3], dtype=ms.float32)
    if declared:
        net.set_inputs(placeholder)
    export(net, Tensor(X[:1]) if declared else placeholder, file_name="net.pt2", file_format="PT2")
    for x in (X, X[:1]):
        np.testing.assert_allclose(run_pt2("net.pt2", x).detach(), expected(x), rtol=1e-5, atol=1e-6)


def test_calls_mean_what_they_do_in_a_graph_and_numbers_are_constants():
    class Net(nn.Cell):
        def construct(self, x, scale):
            return x.max(1) * scale, [x.transpose(0, 1)]

    export(Net(), Tensor(X), 2, file_name="net", file_format="PT2")
    largest, same = run_pt2("net.pt2", X)
    np.testing.assert_array_equal(largest, X.max(1) * 2)
    np.testing.assert_array_equal(same, X)


class Branching(nn.Cell):
    def construct(self, x):
        return x if x.sum() > 0 else -x


class OtherWhenTraced(nn.Cell):
    def construct(self, x):
        return x + int(torch.compiler.is_exporting())


class OtherPastZero(nn.Cell):
    def construct(self, x):
        return (x - 1) * (2 + torch.compiler.is_exporting())


@pytest.mark.parametrize(
    ("net", "message"),
    [(Branching, "cannot trace"), (OtherWhenTraced, "outputs differ"), (OtherPastZero, "outputs differ")],
)
def test_a_wrong_file_is_never_left(net, message):
    with pytest.raises(RuntimeError, match=message):
        export(net(), ops.ones(2), file_name="net", file_format="PT2")
    assert not os.listdir()


class Calling(nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.inner = nn.SequentialCell(nn.ReLU(), Applying(function))

    def construct(self, x):
        return self.inner(x)


@pytest.mark.parametrize(
    ("function", "file_format", "operator", "reason"),
    [
        (lambda x: x if x.sum() > 0 else -x, "PT2", "Tensor.__bool__", "depends on the inputs"),
        (lambda x: Tensor(x.asnumpy()), "PT2", "Tensor.asnumpy", "NumPy needs values"),
        (lambda x: ops.ones(int(ops.rand(1) * 3) + 1).sum() + x, "PT2", "", "depends on the inputs"),
        (lambda x: ops.matmul(x, x), "PT2", "matmul", "ValueError"),
        (lambda x: ops.Svd()(x)[0], "ONNX", "Svd", "ONNX has no operator"),
    ],
)
def test_a_failure_names_the_users_line(function, file_format, operator, reason):
    with pytest.raises(RuntimeError) as caught:
        export(Calling(function), Tensor(X), file_name="net", file_format=file_format)
    message = str(caught.value)
    assert f"{operator}' at {__file__}:{function.__code__.co_firstlineno} (`(lambda x: " in message
    assert reason in message
    assert len(message) < 500 + len(__file__)


def test_an_operator_that_onnx_gets_wrong_is_named(monkeypatch):
    monkeypatch.setitem(translations.TABLE, torch.ops.aten.tanh.default, lambda x: translations.op.Sin(x))
    with pytest.raises(RuntimeError, match=r"not kept.* differs is 'tanh' at .*test_export.py:\d+"):
        export(Calling(lambda x: ops.tanh(x + 1).argmax(1) + x.T), Tensor(X * 4), file_name="net", file_format="ONNX")


def test_python_may_read_constants_but_not_what_an_input_has_overwritten():
    axis = Tensor([0, 1])

    def reads(x):
        return x.sum(int(axis[1])) * float(ops.ones(3).sum()) + Tensor(axis.asnumpy().sum(), ms.float32)

    def overwrites(x):
        total = ops.zeros(2)
        total[:1] = x.sum()
        return x * total.asnumpy()[0]

    np.testing.assert_allclose(*exported(reads, "PT2", Tensor(X * 0))(Tensor(X)), X.sum(1) * 3 + 1, atol=1e-6)
    with pytest.raises(RuntimeError, match="NumPy needs values"):
        exported(overwrites, "PT2", Tensor(X))


class Delaying(nn.Cell):
    def __init__(self, last):
        super().__init__()
        self.last = last

    def construct(self, x):
        y = x + self.last
        ops.assign(self.last, x)
        return y


def test_a_pt2_keeps_what_is_written_to_a_parameter():
    run = exported(Delaying(ms.Parameter(ops.zeros(2))), "PT2", ops.ones(2))
    assert [run(ops.ones(2) * step)[0].tolist() for step in (1, 2, 3)] == [[1, 1], [3, 3], [5, 5]]


@pytest.mark.parametrize(
    ("holder", "file_format", "message"),
    [(ms.Parameter, "ONNX", r"test_export.py:\d+ .* writes to a Parameter"), (Tensor, "PT2", "Tensor 'Delaying.last'")],
)
def test_state_that_a_file_would_forget_is_refused(holder, file_format, message):
    net = Delaying(holder(ops.zeros(2)))
    with pytest.raises(RuntimeError, match=message):
        exported(net, file_format, ops.ones(2))
    assert net(ops.ones(2)).tolist() == [1, 1]


@each_format
def test_the_file_holds_none_of_the_users_source(file_format):
    exported(lambda x: ops.tanh(x) + 1, file_format, Tensor(X))
    assert b"test_export" not in Path(f"net.{file_format.lower()}").read_bytes()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (dict(custom_func=print), ValueError, "only for 'MINDIR'"),
        (dict(file_format="AIR"), NotImplementedError, "Use 'ONNX'"),
        (dict(file_format="onnx"), ValueError, "file_format"),
        (dict(file_name=3), TypeError, "file_name"),
        (dict(file_name=""), ValueError, "file_name"),
        (dict(file_name="no/folder"), FileNotFoundError, "no/folder.pt2"),
        (dict(enc_key=b"0123456789abcdef"), NotImplementedError, "enc_key"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        export(nn.ReLU(), Tensor(X), **{"file_name": "net", "file_format": "PT2", **options})
