"""Mistakes that only the values on a GPU show. They raise without a wait, and leave the process fit to go on."""

import math
import subprocess
import sys

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Parameter, Tensor, mint, nn, ops
from tests.gpu import simulator
from tests.gpu.plugin import never_waiting

pytestmark = pytest.mark.gpu

LOSSES = [
    "nn.SoftmaxCrossEntropyWithLogits(True, 'mean')(x, y)",
    "nn.CrossEntropyLoss()(x, y)",
    "ops.cross_entropy(x, y, ops.ones(3), label_smoothing=0.1)",
    "ops.nll_loss(x.half(), y, reduction='none')",
    "ops.NLLLoss()(x, y, ops.ones(3))[0]",
    "mint.nn.functional.nll_loss(x[..., None], y[..., None])",
    "ops.multi_margin_loss(x, y, weight=ops.ones(3))",
    "ops.MultilabelMarginLoss()(x, y[:, None].tile((1, 3)))[0]",
    "ms.vmap(ops.cross_entropy)(x[:, None], y[:, None])",
]


def loss_of(code, x, y):
    return eval(code, {"ms": ms, "mint": mint, "nn": nn, "ops": ops, "x": x, "y": y}).sum()


@pytest.mark.parametrize("label", [-2, 3])
@pytest.mark.parametrize("code", LOSSES)
def test_a_label_that_is_no_class(code, label):
    x, y = Tensor(np.arange(6.0).reshape(2, 3), ms.float32), Tensor([label, 1], ms.int32)
    with never_waiting():
        loss, gradient = ms.value_and_grad(lambda x: loss_of(code, x, y))(x)
    with pytest.raises((IndexError, ValueError), match=rf"For '\w+', a label must be in \[-?\d, 3\), but got {label}"):
        loss.asnumpy()
    assert math.isnan(loss) and not gradient[0].any()
    assert math.isfinite(loss_of(code, x, Tensor([0, 1], ms.int32)))


@pytest.mark.parametrize("read", [Tensor.asnumpy, Tensor.tolist, float, bool, str, lambda _: ms.runtime.synchronize()])
def test_any_read_brings_the_error(read):
    loss = ops.cross_entropy(ops.ones((1, 3)), Tensor([-1]))
    with pytest.raises(IndexError, match=r"but got -1\. The call was an earlier one"):
        read(loss)


@pytest.mark.simulated_gpu
def test_a_list_of_rates_that_runs_out_while_the_device_lags():
    w = Parameter(ops.zeros(1), "w")
    optimizer = nn.Momentum([w], [1.0, 2.0], 0.0)
    optimizer((ops.ones(1),))
    with simulator.lagging(), never_waiting():
        for _ in range(3):
            optimizer((ops.ones(1),))
    with pytest.raises(RuntimeError, match="For 'Momentum', 'learning_rate' lists 2 rates, and has none for step 3"):
        optimizer((ops.ones(1),))
    assert w.item() == -3


def test_a_program_that_reads_nothing_is_told_as_it_exits():
    program = "from ms_compat import ops, Tensor; ops.cross_entropy(ops.ones((1, 3)), Tensor([7]))"
    assert "but got 7" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
