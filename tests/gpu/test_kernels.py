"""What a CPU computes, a GPU computes too, although CUDA lacks some of the kernels."""

import contextlib
import os
import warnings

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops, prim
from tests.gpu.plugin import may_trip_device_assert
from tests.gpu.simulator import faults
from tests.oracle import cases

pytestmark = pytest.mark.gpu

TABLES = {
    topic: rows
    for topic, members in cases.collect(os.environ.get("TOPICS", "")).items()
    if not topic.startswith("dataset.") and (rows := [case for case in members if isinstance(case, cases.Operator)])
}
HUGE = 2**60 + 1
"""No floating type holds it."""


@pytest.mark.simulated_gpu
@pytest.mark.parametrize("topic", TABLES)
def test_no_type_meets_a_missing_kernel(topic):
    """Each spelling gets its first sample in other types. It may refuse them, but not for want of a CUDA kernel."""
    for row in TABLES[topic]:
        firsts = {spelling: sample for sample, spelling in reversed(row.calls(row.samples))}
        for spelling, sample in firsts.items():
            for dtype in (ms.int64, ms.uint8, ms.bool_, ms.float16):
                given = cases.arguments_of(sample)
                given.update({name: given[name].astype(dtype) for name in cases.differentiable(given)})
                with may_trip_device_assert(), contextlib.suppress(Exception), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    row.evaluate("eager", spelling, given)
    assert not faults.take()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("ms.grad(lambda x: x @ Tensor([[1, 2], [3, 4]]))(Tensor([[5, 6]]))", [3, 7]),
        ("nn.MaxPool1d(2, 2)(x[0])", [HUGE, 3]),
        ("ops.max_pool2d(x, (1, 2), return_indices=True)[1]", [1, 3]),
        ("ops.conv2d(x, ops.ones((1, 1, 1, 2), ms.int64))", [2 * HUGE - 1, HUGE + 2, 5]),
        ("ms.mint.nn.functional.conv_transpose2d(x, ops.ones((1, 1, 1, 1), ms.int64))", [HUGE - 1, HUGE, 2, 3]),
        ("ops.tensor_scatter_max(Tensor([False, False]), Tensor([[1], [1]]), Tensor([True, False]))", [False, True]),
        ("ops.tensor_scatter_mul(Tensor([True, True]), Tensor([[1], [1]]), Tensor([True, False]))", [True, False]),
    ],
)
def test_integers_stay_exact(code, expected):
    names = {"ms": ms, "nn": nn, "ops": ops, "Tensor": Tensor, "x": Tensor([[[[HUGE - 1, HUGE, 2, 3]]]])}
    result = eval(code, names)
    assert ms.to_torch(result).is_cuda
    assert result.flatten().tolist() == expected


def test_recompute_of_a_closure_draws_the_same_mask():
    y, gradient = ms.value_and_grad(lambda x: ms.recompute(lambda: ops.dropout(x * x, 0.5)))(ops.ones(64))
    np.testing.assert_array_equal(gradient, 2 * y.asnumpy())


def test_a_prim_block_keeps_its_moves_between_devices():
    x = Tensor([[1, 2]])
    block = prim.trace(lambda x: x @ Tensor([[1], [2]]) * Tensor([1.0, 2.0]), x)
    prim.orig2prim(block)
    assert block(x * 2)[0].tolist() == [[10, 20]]


def test_an_exported_program_needs_no_gpu():
    class Net(nn.Dense):
        def construct(self, x):
            return super().construct(x) * Tensor([1.0, 2.0]) + ops.arange(2)

    net = Net(3, 2, "ones", "zeros")
    ms.export(net, ops.ones((1, 3)), file_name="net", file_format="PT2")
    assert torch.export.load("net.pt2").module()(torch.ones(1, 3)).tolist() == [[3, 7]]
    assert ms.to_torch(net.weight).is_cuda
