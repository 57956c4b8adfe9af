"""Tracing, and what a Block does by itself."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import mint, nn, ops, prim
from tests.prim._checks import assert_close, normal, types

ROOT = Path(__file__).parents[2]
X, Y = normal(2, 3, dtype=np.float32), normal(2, 3, seed=1, dtype=np.float32)


def test_printing_shows_the_program():
    scale = ms.Parameter(ops.ones((3,)), name="scale")
    block = prim.trace(lambda x: ops.exp(x * scale), X)
    prim.orig2prim(block)
    assert str(block).splitlines() == [
        "block(x0: Float32[2, 3]):",
        "    scale: Float32[3] = parameter(scale)",
        "    broadcast: Float32[2, 3] = broadcast_p(scale, shape=(2, 3))",
        "    mul: Float32[2, 3] = mul_p(x0, broadcast)",
        "    exp: Float32[2, 3] = exp_p(mul)",
        "    return exp",
    ]
    assert block.ops[0].attrs == {"shape": (2, 3)}


def test_tensors_may_be_nested_and_other_arguments_are_constants():
    block = prim.trace(lambda pair, n: {"a": pair[0] * n, "b": (pair[1], None)}, (X, X), 3)
    assert len(block.inputs) == 2
    assert_close(block(Y, X), [Y * 3, X])
    assert_close(block((Y, X)), [Y * 3, X])


def test_a_call_reads_the_present_parameters():
    net = nn.SequentialCell(nn.Dense(3, 3), nn.BatchNorm1d(3)).set_train(False)
    net[0].bias.requires_grad = False
    block = prim.trace(net, X)
    assert [v.parameter.name for v in block.parameters] == [p.name for p in net.trainable_params()]
    for parameter in net.get_parameters():
        parameter.set_data(parameter + 0.5)
    assert_close(block(Y), [net(Y)], 1e-6)
    assert not ms.to_torch(block(Y)[0]).requires_grad


def test_a_parameter_that_is_not_used_keeps_its_place():
    net = nn.Dense(3, 2)
    net.spare = ms.Parameter(ops.ones((1,)))
    block = prim.trace(net, X)
    assert [gradient is None for gradient in prim.grad(block.outputs, block.parameters)] == [False, False, True]


def test_apply_appends_a_function_with_its_parameters():
    net, scale = nn.Dense(3, 3), ms.Parameter(ms.Tensor(2.0), name="scale")
    block = prim.trace(net, X)
    block(X)
    y, total = prim.apply(lambda y: (net(y), (net(y) * scale).sum()), *block.outputs)
    weights = [*net.trainable_params(), scale]
    assert [v.parameter.name for v in block.parameters] == [weight.name for weight in weights]
    assert_close(block(Y), [net(Y)], 1e-6)
    block.outputs = [y, *prim.grad(total, block.parameters)]
    assert_close(block(Y), [net(net(Y)), *ms.grad(lambda: net(net(Y)) * scale, None, weights)()], 1e-5)


def test_a_block_is_differentiable_and_traceable():
    net = nn.SequentialCell(nn.Dense(3, 2), nn.Tanh())
    block = prim.trace(net, X)
    assert_close(ms.grad(block, None, net.trainable_params())(Y), ms.grad(net, None, net.trainable_params())(Y), 1e-6)
    outer = prim.trace(block, X)
    outer.outputs = prim.grad(outer.outputs, outer.parameters)
    assert_close(outer(Y), ms.grad(net, None, [v.parameter for v in outer.parameters])(Y), 1e-6)


def written_through_a_view(x):
    y = x * 2
    row, columns = y[0], y.T
    row.mul_(x[1])
    columns[1:] += 1
    return y * row + columns.T


def without_gradient(x):
    with ms._no_grad():
        y = x.exp()
    return y * x


@pytest.mark.parametrize(
    "function",
    [
        written_through_a_view,
        without_gradient,
        lambda x: mint.zeros((2, 3)).add_(x).mul_(x),
        lambda x: ms.Tensor(x) * x,
        lambda x: x.value() * x.copy(),
        ms.jit(lambda x: x.sin() * x),
        ms.grad(lambda x: ops.softmax(ops.tanh(x) * x)[0] * ops.log_softmax(ops.sigmoid(x))[1, ::2].sum()),
        ms.grad(lambda x: nn.AvgPool2d(2, 1)(ops.relu(x)[None, None]) ** 3),
        lambda x: ms.jvp(lambda x: x.sin() * x, x, x)[1],
        ms.vmap(lambda row: row.exp() * row.sum()),
    ],
)
def test_a_trace_keeps_values_and_gradients(function):
    block = prim.trace(function, X)
    assert_close(block(Y), [ms.value_and_grad(function)(Y)[0]], 1e-6)
    block.outputs = prim.grad(block.outputs, block.inputs)
    assert_close(block(Y), [ms.grad(function)(Y)], 1e-5)


def test_results_share_no_memory():
    block = prim.trace(lambda x: (x, x.exp(), x.exp().T, ops.ones((2, 3))), x := X.copy())
    for y in block(x)[:2] + block(x)[3:]:
        y[...] = 7
    assert_close(block(x), [X, X.exp(), X.exp().T, ops.ones((2, 3))])


STATE = ms.Parameter(ops.zeros((2, 3)), name="state")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x if x.sum() > 0 else -x, r"reads the values of 'gt', a Bool\[\]. Control flow"),
        (lambda x: x * float(x[0, 0]), "reads the values of 'select"),
        (lambda x: ms.Tensor(x.exp().asnumpy()), "'numpy' reads the values of 'exp'"),
        (lambda x: x * x.tolist()[0][0], "'tolist' reads the values of 'x0'"),
        (lambda x: x * 2 if STATE.sum() else x, "reads the values of"),
        (lambda x: x[x > 0], "the shape of the result of '.*' depends on the values of 'gt'"),
        (lambda x: ops.assign(STATE, x), "writes to 'state'"),
        (lambda x: x * ms.Parameter(x.exp()), "a Parameter is made from '.*'. Make it beforehand"),
        (lambda x: ops.hfft(x), "'_conj' depends on the layout of memory"),
        (nn.BatchNorm1d(3).set_train(), r"BatchNorm in training.*set_train\(False\)"),
    ],
)
def test_what_a_block_cannot_hold(function, message):
    with pytest.raises(RuntimeError, match=message):
        prim.trace(function, X)
    assert not STATE.asnumpy().any()


def test_control_flow_may_depend_on_shapes_and_constants():
    block = prim.trace(lambda x: x.exp() if x.shape[0] == 2 and Y.abs().sum() > 0 else x, X)
    assert types(block) == ["exp"]


@pytest.mark.parametrize(
    ("inputs", "kind", "message"),
    [
        ((X.T,), ValueError, r"'x0' was traced as Float32\[2, 3\], but got Float32\[3, 2\]"),
        ((X.half(),), TypeError, r"'x0' was traced as Float32\[2, 3\], but got Float16\[2, 3\]"),
        ((X, X), TypeError, "but got 2 Tensors"),
        ((1.0,), TypeError, "each input must be a Tensor, but got 1.0"),
    ],
)
def test_a_call_must_fit_the_trace(inputs, kind, message):
    with pytest.raises(kind, match=message):
        prim.trace(ops.exp, X)(*inputs)


ELSEWHERE = """
import sys, torch
sys.modules["ms_compat"] = None
module, x, expected = torch.load(sys.argv[1], weights_only=False)
torch.testing.assert_close(module(x), expected)
"""


def test_the_graph_module_runs_without_ms_compat(tmp_path):
    net = nn.SequentialCell(nn.Conv2d(1, 2, 2), nn.Tanh(), nn.MaxPool2d(2), nn.Flatten(), nn.Dense(8, 2))
    x, weights = normal(2, 1, 3, 3, dtype=np.float32), net.trainable_params()
    block = prim.trace(net, ops.zeros_like(x))
    block.outputs = prim.grad(prim.grad(block.outputs, block.inputs), block.parameters[:2])
    module = block.to_graph_module()
    assert isinstance(module, torch.fx.GraphModule)
    assert len(list(module.parameters())) == len(weights)

    expected = tuple(map(ms.to_torch, ms.grad(ms.grad(net), None, weights[:2])(x)))
    torch.save((module, ms.to_torch(x), expected), tmp_path / "block.pt")
    subprocess.run([sys.executable, "-c", ELSEWHERE, tmp_path / "block.pt"], check=True, timeout=300)


def test_the_example_solves_its_equation(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["pinn_oscillator.py", "--steps", "1000"])
    runpy.run_path(str(ROOT / "scripts/examples/pinn_oscillator.py"), run_name="__main__")
    assert float(re.search(r"Relative error: ([\d.]+)%", capsys.readouterr().out)[1]) < 1
