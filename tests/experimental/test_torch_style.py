"""What MindSpore cannot run on a CPU, or cannot run at all, against torch's own optimizers and the maths."""

import importlib
import math

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from ms_compat import Parameter, Tensor, mint
from ms_compat.experimental import optim
from ms_compat.experimental.optim import lr_scheduler

STARTS, *GRADIENTS = np.random.default_rng(0).standard_normal((11, 2, 3)).astype("f")
ADAM = {"lr": 0.1, "betas": (0.8, 0.5), "eps": 0.1, "weight_decay": 0.2}


def weights():
    return [Parameter(start, f"w{i}") for i, start in enumerate(STARTS)]


def train(optimizer):
    for gradients in GRADIENTS:
        optimizer([Tensor(gradient) for gradient in gradients])
    return [p.asnumpy() for p in optimizer.parameters]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("Adam", {}),
        ("Adam", {**ADAM, "maximize": True}),
        ("AdamW", {}),
        ("AdamW", {**ADAM, "amsgrad": True, "maximize": True}),
        ("FusedAdamW", {**ADAM, "amsgrad": True}),
        ("SGD", {"lr": 0.1}),
        ("SGD", {"lr": 0.1, "momentum": 0.9, "dampening": 0.3, "weight_decay": 0.2, "maximize": True}),
        ("SGD", {"lr": 0.1, "momentum": 0.9, "nesterov": True}),
    ],
)
def test_mint_follows_torch(name, settings):
    theirs, ours = [torch.tensor(start) for start in STARTS], weights()
    reference = getattr(torch.optim, name.removeprefix("Fused"))
    reference = reference([{"params": theirs[:1]}, {"params": theirs[1:], "lr": 0.03}], **settings)
    for gradients in GRADIENTS:
        theirs[0].grad, theirs[1].grad = torch.tensor(gradients)
        reference.step()
    optimizer = getattr(mint.optim, name)([{"params": ours[:1]}, {"params": ours[1:], "lr": 0.03}], **settings)
    assert_allclose(train(optimizer), torch.stack(theirs), atol=1e-5)


@pytest.mark.parametrize("make", [optim.Adam, mint.optim.Adam])
def test_adam_says_that_amsgrad_has_no_effect(make):
    with pytest.warns(UserWarning, match="'amsgrad' has no effect"):
        assert_allclose(train(make(weights(), **ADAM, amsgrad=True)), train(make(weights(), **ADAM)))


def test_mint_sgd_says_that_a_scheduler_has_no_effect():
    optimizer = mint.optim.SGD(weights(), 0.1)
    lr_scheduler.ConstantLR(optimizer)
    with pytest.warns(UserWarning, match="lr_float"):
        assert_allclose(train(optimizer), STARTS - 0.1 * np.sum(GRADIENTS, 0), atol=1e-6)


def test_fused_adamw_saves_its_maxima():
    a, b = weights()
    assert "max_exp_avg_sq.w1" in mint.optim.FusedAdamW([a, b], amsgrad=True).parameters_dict()
    with pytest.raises(ValueError, match="'amsgrad' must be the same"):
        mint.optim.FusedAdamW([{"params": [a]}, {"params": [b], "amsgrad": True}])


@pytest.mark.parametrize("name", ["SGD", "AdamW", "NAdam", "ASGD", "RMSprop", "Rprop"])
def test_a_group_that_is_added_later_gets_its_state(name):
    (a, b), (c, d) = weights(), weights()
    late = getattr(optim, name)([a], 0.1)
    late.add_param_group({"params": b, "lr": 0.03})
    assert_allclose(train(late), train(getattr(optim, name)([{"params": c}, {"params": d, "lr": 0.03}], 0.1)))


@pytest.mark.parametrize(
    ("make", "epoch", "rate"),
    [
        (lambda optimizer: lr_scheduler.MultiStepLR(optimizer, [2, 5, 5, 9], 0.5), 5, 0.5**3),
        (lambda optimizer: lr_scheduler.CosineAnnealingWarmRestarts(optimizer, 2, 3), 3.5, math.cos(math.pi / 8) ** 2),
    ],
)
def test_jumps_that_raise_in_mindspore(make, epoch, rate):
    scheduler = make(optim.SGD(weights(), 1.0))
    scheduler.step(epoch)
    assert_allclose(float(scheduler.get_last_lr()[0]), rate, rtol=1e-6)


@pytest.mark.parametrize(
    "path",
    [
        "mint.optim.adamw.AdamW",
        "mint.optim.sgd.SGD",
        "experimental.optim.adamw.AdamW",
        "experimental.optim.rprop.Rprop",
    ],
)
def test_deep_paths(path):
    package, module, name = f"mindspore.{path}".rsplit(".", 2)
    assert getattr(importlib.import_module(f"{package}.{module}"), name) is getattr(
        importlib.import_module(package), name
    )
