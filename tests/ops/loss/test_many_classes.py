"""Cross entropy over many scores has a backward pass of its own. Only its memory may show that."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import ms_compat as ms
from ms_compat import Tensor, ops
from ms_compat._ops.loss import _many_classes

SCORES = np.random.default_rng(0).standard_normal((4, 5), np.float32)
LABELS = {"kept": [4, 0, 2, 2], "some ignored": [-100, 1, -100, 3], "all ignored": [-100] * 4}


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    found, apply = [], _many_classes.CrossEntropy.apply
    monkeypatch.setattr(_many_classes, "FEWEST_SCORES", 1)
    monkeypatch.setattr(_many_classes.CrossEntropy, "apply", lambda *args: found.append(args) or apply(*args))
    return found


def twins(labels, **options):
    """The squared loss here and in torch, which has a cotangent that varies."""
    return (
        lambda x: ops.cross_entropy(x, Tensor(labels, ms.int32), **options) ** 2,
        lambda t: F.cross_entropy(t, torch.tensor(labels, device="cpu"), **options) ** 2,
    )


def assert_close(found, expected):
    np.testing.assert_allclose(found.asnumpy(), expected.numpy(), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
def test_values_and_gradients(labels, reduction, calls):
    ours, theirs = twins(labels, reduction=reduction)
    value, gradient = ms.value_and_grad(ours)(Tensor(SCORES))
    assert_close(value, theirs(torch.from_numpy(SCORES)))
    assert_close(gradient, torch.func.grad(lambda t: theirs(t).sum())(torch.from_numpy(SCORES)))
    assert len(calls) == 1


def test_a_class_that_is_ignored_and_one_that_is_impossible():
    scores = np.where(np.arange(5) == 1, -np.inf, SCORES).astype(np.float32)
    ours, theirs = twins(LABELS["kept"], ignore_index=2)
    assert_close(ms.grad(ours)(Tensor(scores)), torch.func.grad(theirs)(torch.from_numpy(scores)))


def test_further_transforms(calls):
    ours, theirs = twins(LABELS["some ignored"], reduction="none")
    x, t = Tensor(SCORES), torch.from_numpy(SCORES)
    second = torch.func.grad(lambda t: torch.func.grad(lambda t: theirs(t).sum())(t).square().sum())(t)
    assert_close(ms.grad(lambda x: ms.grad(ours)(x) ** 2)(x), second)
    jacobian, pull_back = torch.func.jacrev(theirs)(t), ms.vjp(ours, x)[1]
    assert_close(ms.jvp(ours, x, x)[1], (jacobian * t).sum((1, 2)))
    assert_close(ms.vmap(lambda seed: pull_back(seed)[0])(ops.eye(4)), jacobian)
    assert len(calls) == 3


def test_scores_may_be_written_to_after_the_loss():
    ours, theirs = twins(LABELS["kept"])

    def overwriting(x):
        loss = ours(scores := x * 1)
        scores[0] = 7
        return loss

    assert_close(ms.grad(overwriting)(Tensor(SCORES)), torch.func.grad(theirs)(torch.from_numpy(SCORES)))


def test_a_label_that_is_no_class_is_refused():
    with pytest.raises(IndexError, match=r"cross_entropy.*5"):
        ms.grad(twins([0, 5, 1, 2])[0])(Tensor(SCORES)).asnumpy()
