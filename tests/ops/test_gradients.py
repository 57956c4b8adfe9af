"""Gradients that MindSpore gets wrong, against finite differences."""

import pytest
import torch

import ms_compat as ms
from tests.oracle import cases
from tests.oracle.samples import NAMESPACE

DOUBTFUL = [
    (sample, spelling, row.helpers)
    for rows in cases.collect().values()
    for row in rows
    if isinstance(row, cases.Operator)
    for sample in row.samples
    if isinstance(sample, cases.WrongGradient)
    for spelling in row.spellings_for(sample)
]


@pytest.mark.parametrize(("sample", "spelling", "helpers"), DOUBTFUL)
def test_gradient_equals_finite_differences(sample, spelling, helpers):
    arguments = eval(f"dict({sample})", dict(NAMESPACE))

    def function(t):
        return ms.to_torch(eval(spelling, {**NAMESPACE, **helpers, **arguments, "x": ms.from_torch(t)}))

    assert torch.autograd.gradcheck(function, ms.to_torch(arguments["x"]).double().requires_grad_())
