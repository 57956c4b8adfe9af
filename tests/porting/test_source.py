"""`export` to PyTorch source. The written module is compared with NumPy, or with the network on fresh inputs."""

import ast
import os
import runpy
import subprocess
import sys
from collections import OrderedDict
from pathlib import Path

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, mint, nn, ops, porting
from ms_compat._core import device, tree
from tests.porting._support import disk_full_after, files_in, write
from tests.zoo import cases_bert

ROOT = Path(__file__).parents[2]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def written(net, *shapes, dynamic_batch=True):
    """The source, once its module has agreed with `net` at another batch size, in both modes."""
    report = porting.export(net, shapes, "port.py", dynamic_batch=dynamic_batch, force=True)
    assert report.matches, report.warnings
    module = runpy.run_path("port.py")["load"]().to(device.current())
    shapes = [(7, *shape[1:]) if dynamic_batch else shape for shape in shapes]
    inputs = [torch.tensor(noise(*shape, seed=5 + i), device=device.current()) for i, shape in enumerate(shapes)]
    for training in (False, True):
        results = []
        for function in (net.set_train(training), module.train(training)):
            torch.manual_seed(3)
            results.append(tree.leaves(function(*(t.clone() for t in inputs)), torch.Tensor))
        torch.testing.assert_close(results[1], results[0], rtol=1e-4, atol=1e-5)
    return Path("port.py").read_text()


def classes(source):
    return [node.name for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]


class Apply(nn.Cell):
    def __init__(self, function, **members):
        super().__init__()
        self.function = function
        for name, member in members.items():
            setattr(self, name, member)

    def construct(self, x):
        return self.function(self, x)


MODEL = """
    import mindspore as ms
    from mindspore import nn

    ms.set_context(mode=ms.GRAPH_MODE)

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.dense, self.norm, self.drop = nn.Dense(3, 2), nn.BatchNorm1d(2, momentum=0.75), nn.Dropout(p=0.5)

        def construct(self, x):
            y = self.norm(self.dense(x.reshape(x.shape[0], -1)))
            return y, self.drop(y)
"""
ALONE = """
import sys
sys.modules["ms_compat"] = sys.modules["mindspore"] = None
import numpy, torch
from out import port
x, model = torch.tensor(numpy.load("x.npy")), port.load()
evaluated = model(x)
evaluated[0].sum().backward()
trained = model.train()(x)
values = [*evaluated, *trained, model.dense.weight.grad, model.norm.running_mean]
numpy.savez("found.npz", *[t.detach() for t in values])
"""


def test_the_file_trains_under_torch_alone():
    weight, bias, x = noise(2, 3), noise(2), noise(50, 1, 3, seed=1)
    write("net.py", MODEL)
    np.savez("w.npz", **{"dense.weight": weight, "dense.bias": bias}, **{
        f"norm.{name}": np.full(2, value, np.float32)
        for name, value in dict(gamma=2, beta=0, moving_mean=1, moving_variance=4).items()
    })  # fmt: skip
    np.save("x.npy", x)
    os.mkdir("out")
    assert porting.export("net:Net", ["1,1,3"], "out/port.py", checkpoint="w.npz", dynamic_batch=True).matches
    assert sorted(os.listdir("out")) == ["port.pt", "port.py"]
    subprocess.run([sys.executable, "-c", ALONE], check=True)
    evaluated, undropped, trained, dropped, gradient, mean = np.load("found.npz").values()
    y = x[:, 0] @ weight.T + bias
    np.testing.assert_allclose([evaluated, undropped], [y - 1] * 2, atol=1e-4)
    np.testing.assert_allclose(trained, 2 * (y - y.mean(0)) / y.std(0), atol=1e-3)
    assert 20 < (dropped == 0).sum() < 80
    np.testing.assert_allclose(dropped[dropped != 0], 2 * trained[dropped != 0], rtol=1e-6)
    np.testing.assert_allclose(gradient, [x.sum((0, 1))] * 2, rtol=1e-4)
    np.testing.assert_allclose(mean, 0.75 + 0.25 * y.mean(0), rtol=1e-5)


IMAGES, SEQUENCES = (2, 4, 6, 6), (2, 4, 6)
LAYERS = [
    (lambda: nn.Conv2d(4, 2, 3), IMAGES, "nn.Conv2d(4, 2, 3, padding=1, bias=False)"),
    (lambda: nn.Conv2d(4, 2, 3, 2, has_bias=True), IMAGES, "Conv2dSame(4, 2, 3, stride=2)"),
    (lambda: nn.Conv2d(4, 2, (1, 2), 1, "valid", group=2), IMAGES, "nn.Conv2d(4, 2, (1, 2), groups=2, bias=False)"),
    (lambda: nn.Conv2d(4, 2, 3, 1, "pad", (0, 1, 2, 0)), IMAGES, "F.pad(x, (2, 0, 0, 1))"),
    (lambda: nn.Conv1d(4, 2, 3, 2, "pad", 1), SEQUENCES, "nn.Conv1d(4, 2, 3, stride=2, padding=1, bias=False)"),
    (lambda: nn.Conv3d(4, 2, 3), (2, 4, 3, 3, 3), "nn.Conv3d(4, 2, 3, padding=1, bias=False)"),
    (lambda: nn.Conv2dTranspose(4, 2, 4, 2), IMAGES, "nn.ConvTranspose2d(4, 2, 4, stride=2, padding=1, bias=False)"),
    (lambda: nn.Dense(6, 3, has_bias=False), SEQUENCES, "nn.Linear(6, 3, bias=False)"),
    (lambda: nn.Dense(6, 3, activation="tanh"), SEQUENCES, "self.activation(F.linear(x, self.weight, self.bias))"),
    (lambda: mint.nn.Linear(6, 3), SEQUENCES, "nn.Linear(6, 3)"),
    (lambda: nn.BatchNorm2d(4, 1e-3, 0.99), IMAGES, "nn.BatchNorm2d(4, momentum=0.01, eps=0.001)"),
    (lambda: nn.BatchNorm2d(4, affine=False), IMAGES, "nn.BatchNorm2d(4).requires_grad_(False)"),
    (lambda: nn.BatchNorm2d(4, use_batch_statistics=False), IMAGES, "training=False"),
    (lambda: nn.LayerNorm((6,)), SEQUENCES, "nn.LayerNorm(6, eps=1e-07)"),
    (lambda: nn.GroupNorm(2, 4), IMAGES, "nn.GroupNorm(2, 4)"),
    (lambda: nn.MaxPool2d(3, 2, "same"), IMAGES, "MaxPool2dSame(3, stride=2)"),
    (lambda: nn.AvgPool2d(2, 2), IMAGES, "nn.AvgPool2d(2, stride=2"),
    (lambda: nn.AdaptiveAvgPool2d(2), IMAGES, "nn.AdaptiveAvgPool2d(2)"),
    (lambda: nn.Dropout(0.75), SEQUENCES, "nn.Dropout(0.25)"),
    (lambda: nn.Dropout2d(0.5), IMAGES, "if self.training:"),
    (lambda: nn.LeakyReLU(), SEQUENCES, "nn.LeakyReLU(negative_slope=0.2)"),
    (lambda: nn.GELU(), SEQUENCES, 'nn.GELU(approximate="tanh")'),
    (lambda: nn.PReLU(4), SEQUENCES, "nn.PReLU(4)"),
    (lambda: nn.Pad(((0, 0), (0, 0), (1, 1), (1, 1))), IMAGES, "nn.ZeroPad2d(1)"),
    (lambda: nn.Flatten(), IMAGES, "nn.Flatten()"),
    (lambda: nn.LSTM(6, 3, batch_first=True), SEQUENCES, "class LSTM("),
    (lambda: nn.TransformerEncoderLayer(6, 2, 8, batch_first=True), SEQUENCES, "class MultiheadAttention("),
    (lambda: torch.nn.Linear(6, 3, device=device.current()), SEQUENCES, "F.linear(x, self.layer.weight"),
]


@pytest.mark.parametrize(("make", "shape", "expected"), LAYERS, ids=[row[2] for row in LAYERS])
def test_layers(make, shape, expected):
    if device.current().type != "cpu":
        expected = expected.replace("nn.BatchNorm2d", "FlatBatchNorm")
    assert expected in written(Apply(lambda self, x: self.layer(x), layer=make()), shape)


def overwritten(self, x):
    y = x * 2
    y[:, 1] = x[:, 0] ** 2
    y[:, 2:] += 1
    return y


def without_tape(self, x):
    with ms._no_grad():
        scale = x.abs().sum(1, keepdims=True)
    return x / scale


FUNCTIONS = [
    (lambda self, x: ops.gelu(x), "F.gelu(x)"),
    (lambda self, x: (1 - x) * -((x + 2) ** 2) / (x * x + 1), "(1 - x) * -(x + 2) ** 2 / (x * x + 1)"),
    (lambda self, x: x - (x - x * 3), "x - (x - x * 3)"),
    (lambda self, x: x.reshape(x.shape[0] * 4, 6).sum(0) / x.shape[0], "/ batch"),
    (lambda self, x: ops.concat([x, ops.ones((x.shape[0], 1, 6))], 1), "torch.ones((batch, 1, 6), device=x.device)"),
    (lambda self, x: x * ops.stop_gradient(x), "x * x.detach()"),
    (lambda self, x: ops.dropout(x, 0.25, self.training), "F.dropout(x, 0.25)"),
    (lambda self, x: x + Tensor(np.arange(24, dtype=np.float32).reshape(4, 6)), "x + self.constant"),
    (lambda self, x: x.masked_fill(x > 0, -float("inf")).softmax(1).nan_to_num(), "-torch.inf"),
    (lambda self, x: {"a": x, 'b"\n': [x[..., ::2, None], 3]}, "x[..., ::2, None], 3]"),
    (lambda self, x: (x, x + 1) if self.training else x, "if self.training:"),
    (lambda self, x: nn.Softmax(1)(x), "F.softmax(x, dim=1)"),
    (lambda self, x: x + ops.randn_like(x), "torch.randn"),
    (lambda self, x: x * Tensor(np.full((len(x), 1, 6), 3, np.float32)), "torch.full((batch, 1, 6), 3.0"),
    (lambda self, x: x * Tensor(np.tile(noise(4, 6), (len(x), 1, 1))), "self.constant.repeat(batch, 1, 1)"),
    (lambda self, x: x[Tensor(np.arange(len(x))), 1], "torch.arange(batch"),
    (lambda self, x: ops.binary_cross_entropy(x.sigmoid(), ops.ones_like(x)), "torch.sigmoid(x)"),
    (lambda self, x: x * ops.stop_gradient((x * 3).astype(ms.int32)), ".to(torch.int32)"),
    (overwritten, "y[:, 1] = "),
    (without_tape, ".detach()"),
]


@pytest.mark.parametrize(("function", "expected"), FUNCTIONS, ids=[row[1] for row in FUNCTIONS])
def test_functions(function, expected):
    assert expected in written(Apply(function), SEQUENCES)


class Block(nn.Cell):
    def __init__(self, inputs, outputs, heads=1, is_gated=False, rate=0.0):
        super().__init__()
        self.heads, self.is_gated = heads, is_gated
        self.dense, self.drop = nn.Dense(inputs, outputs), nn.Dropout(p=rate)
        self.shortcut = nn.Dense(inputs, outputs) if inputs != outputs else None

    def construct(self, x, mask=None):
        batch, length, _ = x.shape
        hidden = self.dense(x).reshape(batch * self.heads, length, -1).softmax(-1).reshape(batch, length, -1)
        if self.is_gated:
            hidden = hidden * hidden.sigmoid()
        if mask is not None:
            hidden = hidden + mask
        if self.shortcut is not None:
            x = self.shortcut(x)
        return x + self.drop(hidden)


class Stage(nn.Cell):
    def __init__(self, blocks, keeps_all=False):
        super().__init__()
        self.blocks, self.keeps_all = nn.CellList(blocks), keeps_all

    def construct(self, x):
        features = []
        for block in self.blocks:
            x = block(x)
            features.append(x)
        return ops.stack(features).mean(0) if self.keeps_all else x


def test_a_class_for_each_class_and_loops_over_containers():
    first, second = Stage([Block(6, 8, 2), Block(8, 8, 4, True)]), Stage([Block(8, 8) for _ in range(3)])
    members = dict(first=first, second=second, last=Block(8, 8))
    source = written(Apply(lambda self, x: self.last(self.second(self.first(x)), x[..., :1]), **members), SEQUENCES)
    assert classes(source) == ["Block", "Stage", "Apply"]
    for line in ("for block in self.blocks:", "if self.is_gated:", "if mask is not None:", "for _ in range(3)"):
        assert line in source
    assert "self.shortcut is not None" in source
    assert "batch * self.heads" in source


def test_lengths_that_follow_both_the_batch_and_the_instance():
    class Regroup(nn.Cell):
        def __init__(self, sizes):
            super().__init__()
            self.sizes = sizes

        def construct(self, x, mask=None):
            x = x.reshape(len(x) // self.sizes[0], self.sizes[0], -1).softmax(1)
            return x if mask is None else x.reshape(-1, mask.shape[1], mask.shape[0]) * mask.T

    def construct(self, x):
        rows = x.reshape(-1, 6)
        return self.a(rows), self.b(rows, x[:, 0, :3]), self.c(rows, x[:, 0, :2])

    net = Apply(construct, a=Regroup([2]), b=Regroup([4]), c=Regroup([2]))
    assert classes(written(net, SEQUENCES)) == ["Regroup", "Apply"]


def test_a_loop_that_keeps_each_result():
    assert "torch.stack(outputs" in written(Stage([Block(6, 6) for _ in range(3)], keeps_all=True), SEQUENCES)


def test_a_loop_over_part_of_a_container():
    def construct(self, x):
        for place, (dense, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            x = norm(dense(x * 2 if place == 1 else x))
        return x

    layers, norms = (nn.CellList([make() for _ in range(4)]) for make in (lambda: nn.Dense(6, 6), nn.Tanh))
    source = written(Apply(construct, layers=layers, norms=norms), SEQUENCES)
    assert "for layer, norm in zip(self.layers[1:], self.norms[1:], strict=True):" in source


@pytest.mark.parametrize("compute_type", [ms.float32, ms.float16], ids=str)
def test_bert(compute_type):
    net, inputs = cases_bert.Bert(compute_type), [x.asnumpy() for x in cases_bert.batch()]
    assert porting.export(net, inputs, "port.py").matches
    assert "for layer in self.layers:" in Path("port.py").read_text()
    others = [torch.tensor(x[::-1].copy(), device=device.current()) for x in inputs]
    torch.testing.assert_close(runpy.run_path("port.py")["load"]().to(device.current())(*others), net(*others))


def test_gradients_of_batch_norm_in_a_batch_of_one():
    """In this layout, torch's kernel for images takes a channels-last cotangent for a contiguous one."""

    def construct(self, x):
        y = self.norm(x).reshape(len(x), 4, 36).transpose(0, 2, 1)
        return (y @ self.mix).sum(-1)

    mix, x = noise(4, 5), noise(1, 4, 6, 6)
    written(Apply(construct, norm=nn.BatchNorm2d(4), mix=Tensor(mix)), IMAGES)
    module = runpy.run_path("port.py")["load"]()
    module(torch.tensor(x)).sum().backward()
    np.testing.assert_allclose(module.norm.weight.grad, x.sum((0, 2, 3)) * mix.sum(1), rtol=1e-3)


def test_a_mindir_file():
    net, x = nn.SequentialCell(nn.Dense(6, 3), nn.ReLU()), noise(2, 6)
    ms.export(net, Tensor(x), file_name="net", file_format="MINDIR")
    assert porting.export("net.mindir", [], "port.py").matches
    found = runpy.run_path("port.py")["load"]()(torch.tensor(x)).detach()
    np.testing.assert_allclose(found, np.maximum(x @ net[0].weight.asnumpy().T + net[0].bias.asnumpy(), 0), atol=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_of_cells(seed):
    random = np.random.default_rng(seed)

    def grow(depth):
        kind = random.integers(1, 5) if depth else 0
        if not kind:
            return Block(6, 6, int(random.choice([1, 2, 3])), bool(random.integers(2)), float(random.choice([0, 0.5])))
        children = [grow(random.integers(depth)) for _ in range(random.integers(1, 4))]
        children += children[: random.integers(2)]
        if kind == 1:
            return nn.SequentialCell(OrderedDict((f"step{i}", child) for i, child in enumerate(children)))
        return nn.SequentialCell(children) if kind == 2 else Stage(children, keeps_all=kind == 3)

    net = Stage([grow(3), grow(2)])
    written(net, SEQUENCES)
    assert len(list(runpy.run_path("port.py")["load"]().parameters())) == len(net.trainable_params())
    ruff = [sys.executable, "-m", "ruff", "check", "--no-cache", "--config", ROOT / "ruff.toml", "port.py"]
    assert subprocess.run(ruff, check=False).returncode == 0


def test_tied_weights_stay_tied_and_unread_ones_are_named():
    table, head = nn.Embedding(5, 3), nn.Dense(3, 5)
    head.weight = table.embedding_table
    net = Apply(lambda self, x: self.head(self.table(x)), table=table, head=head, spare=nn.Dense(2, 2))
    report = porting.export(net, ["2,4:int32"], "port.py")
    assert report.warnings == ["2 Parameters that no call reads were left out, such as 'spare.weight'"]
    module = runpy.run_path("port.py")["load"]()
    assert type(module.table) is torch.nn.Embedding
    assert module.head.weight is module.table.weight


def test_a_tensor_that_one_cell_leaves_for_another():
    def leave(self, x):
        kept["x"] = x * 3
        return self.dense(x)

    kept, giver = {}, Apply(leave, dense=nn.Dense(6, 6))
    assert "self.giver.dense(x)" in written(Apply(lambda self, x: self.giver(x) + kept["x"], giver=giver), SEQUENCES)


def test_a_parameter_that_the_network_writes_to():
    def average(self, x):
        if self.training:
            ops.assign(self.mean, 0.5 * self.mean + 0.5 * x.mean((0, 1)))
        return x + 1

    net = Apply(average, mean=Parameter(np.ones(6, np.float32), requires_grad=False))
    assert porting.export(net, [SEQUENCES], "port.py").matches
    module, x = runpy.run_path("port.py")["load"]().train(), noise(*SEQUENCES)
    module(torch.tensor(x))
    np.testing.assert_allclose(module.mean, 0.5 + 0.5 * x.mean((0, 1)), rtol=1e-5)
    np.testing.assert_array_equal(net.mean.asnumpy(), 1)
    assert not net.training


def test_another_shape_is_refused_by_the_file():
    written(Apply(lambda self, x: x.reshape(-1, 6)), SEQUENCES, dynamic_batch=False)
    with pytest.raises(ValueError, match=r"shape \(2, 4, 6\), but got \(3, 4, 6\)"):
        runpy.run_path("port.py")["load"]()(torch.zeros(3, 4, 6))


HOSTILE = [
    "a; open('owned', 'w')",
    '"""\nopen("owned", "w")\n"""',
    "class",
    "forward",
    "__x",
    "0",
    "{}",
    "ﬁ",
    "层",
    "nn",
]


def test_names_stay_text():
    def construct(self, x, **options):
        for name in HOSTILE:
            x = self._cells[name](x) if name in self._cells else x
        return {name: x * value for name, value in options.items()} or x

    cells = []
    for name in HOSTILE:
        cells.append(cell := type(name, (nn.Cell,), {"construct": construct})())
        cell.insert_child_to_cell(name, nn.Dense(6, 6))
    net = Apply(lambda self, x: [cell(x, **dict.fromkeys(HOSTILE, 2.5)) for cell in self.all], all=nn.CellList(cells))
    source = written(net, SEQUENCES)
    assert "self.层 = nn.Linear(6, 6)" in source
    assert not any(isinstance(node, ast.Name) and node.id == "open" for node in ast.walk(ast.parse(source)))
    assert sorted(os.listdir()) == ["port.pt", "port.py"]
    assert list(runpy.run_path("port.py")["load"]()(torch.zeros(SEQUENCES))[0]) == HOSTILE


def branch(self, x):
    if x.sum() > 0:
        return x
    return -x


def caught(self, x):
    try:
        return x * float(x.max())
    except Exception:
        return x


def count(self, x):
    self.calls += 1
    return x * (self.calls > 100)


def hooked(self, x):
    y = x * 2
    y.register_hook(lambda gradient: gradient.clip(-1000, 1000))
    return y


class OwnGradient(nn.Cell):
    def construct(self, x):
        return x

    def bprop(self, x, out, dout):
        return (-dout,)


REFUSED = [
    (branch, r"test_source.py:\d+ \(`if x.sum\(\) > 0:`\): Python reads the values"),
    (caught, r"float\(x.max\(\)\)`\): Python reads the values"),
    (lambda self, x: Tensor(x.asnumpy() + 1), "asnumpy.*Python reads the values"),
    (lambda self, x: x[x > 0].mean(), r"x\[x > 0\].*the shape of the result depends on the values"),
    (lambda self, x: x * np.random.rand(), "random numbers of Python or NumPy"),
    (lambda self, x: sum(x[i] for i in range(len(x))), r"range\(len\(x\)\).*with the batch size"),
    (lambda self, x: self.own(x), r"def bprop.*OwnGradient has a 'bprop'"),
    (hooked, r"y.register_hook.*it puts a hook on a gradient"),
    (lambda self, x: ops.InsertGradientOf(lambda dout: dout)(x), "InsertGradientOf.*a gradient of its own"),
    (lambda self, x: x * Parameter(np.ones(6, np.float32)), "a Parameter that is no member"),
    (count, "each call changes the attribute 'calls' of Apply"),
]


@pytest.mark.parametrize(("function", "message"), REFUSED)
def test_what_source_cannot_hold_is_refused(function, message):
    net = Apply(function, own=OwnGradient(), calls=0)
    with pytest.raises(ValueError, match=message):
        porting.export(net, [SEQUENCES], "port.py", dynamic_batch=True)
    assert (os.listdir(), net.calls, net.training) == ([], 0, False)


def test_a_file_with_other_gradients_is_not_kept():
    def steeper_if_taped(self, x):
        return x + (x - ops.stop_gradient(x)) * (0.01 * ms.to_torch(x).requires_grad)

    report = porting.export(Apply(steeper_if_taped), [SEQUENCES], "port.py")
    assert report.error == pytest.approx(0.01 / 1.01, rel=1e-3)
    assert "the gradient of input 0, in evaluation mode" in report.warnings[0]
    assert not os.listdir()


def test_no_input_is_overwritten_and_a_failed_write_loses_nothing():
    write("net.py", MODEL)
    torch.save({}, "port.pt")
    before = files_in(".")
    with pytest.raises(FileExistsError, match=r"port\.pt exists"):
        porting.export("net:Net", ["2,3"], "port.py")
    with pytest.raises(ValueError, match=r"port\.pt is the input"):
        porting.export("net:Net", ["2,3"], "port.py", checkpoint="port.pt", force=True)
    with pytest.raises(ValueError, match=r"net\.py is the input"):
        porting.export("net:Net", ["2,3"], "net.py", force=True)
    with disk_full_after(2000), pytest.raises(OSError, match="port"):
        porting.export("net:Net", ["2,3"], "port.py", force=True)
    assert files_in(".") == before
