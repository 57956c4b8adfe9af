"""What MindSpore's CPU back end cannot show, against the maths."""

import copy
import importlib
import pickle

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn

OPTIMIZERS = [
    lambda params: nn.SGD(params, 0.1, 0.9, 0.1, weight_decay=0.1),
    lambda params: nn.Momentum(params, 0.1, 0.9, 0.1, use_nesterov=True),
    lambda params: nn.Adam(params, 0.1, weight_decay=0.1, use_nesterov=True),
    lambda params: nn.AdamWeightDecay(params, 0.1, weight_decay=0.1),
    lambda params: nn.Lamb(params, 0.1, weight_decay=0.1),
    lambda params: nn.LARS(nn.Momentum(params, 0.1, 0.9, 0.1)),
    nn.AdaFactor,
    nn.Adadelta,
    nn.Adagrad,
    nn.AdaMax,
    nn.AdamOffload,
    nn.ASGD,
    nn.FTRL,
    nn.LazyAdam,
    nn.ProximalAdagrad,
    nn.RMSProp,
    nn.Rprop,
]


def test_nesterov_momentum():
    p = Parameter([1.0], "p")
    optimizer = nn.Momentum([p], 0.1, 0.9, use_nesterov=True)
    for _ in range(2):
        optimizer([Tensor([1.0])])
    assert_allclose(p.asnumpy(), 1 - 0.1 * (1 + 0.9 * 1) - 0.1 * (1 + 0.9 * 1.9), rtol=1e-6)


@pytest.mark.parametrize(("channels", "centralized"), [(16, True), (15, False)])
def test_gradient_centralization(channels, centralized):
    gradient = np.random.randn(2, channels, 3).astype("f")
    p = Parameter(np.zeros_like(gradient), "p")
    nn.SGD([{"params": [p], "grad_centralization": True}], 1.0)([Tensor(gradient)])
    assert_allclose(-p.asnumpy(), gradient - centralized * gradient.mean((1, 2), keepdims=True), atol=1e-6)


def test_loss_scale_does_not_change_a_groups_decay(release):
    p = Parameter([1.0], "p")
    nn.SGD([{"params": [p], "weight_decay": 0.5}], 0.1, loss_scale=8.0)([Tensor([8.0])])
    assert_allclose(p.asnumpy(), 1 - 0.1 * (1 + 0.5), rtol=1e-6)


@pytest.mark.parametrize("make", OPTIMIZERS)
def test_the_callers_gradients_are_left_alone(make):
    gradient = Tensor([1.0, 2.0])
    make([Parameter([3.0, 4.0], "p")])([gradient])
    assert gradient.tolist() == [1, 2]


def test_half_precision_weights_survive_a_zero_gradient():
    p = Parameter(Tensor([1, 1], ms.float16), "p")
    nn.Adam([p], 0.25)([Tensor([0, 1], ms.float16)])
    assert (p.dtype, p.tolist()) == (ms.float16, [1, 0.75])


def test_a_weight_may_share_its_name_with_a_setting():
    p = Parameter([5.0], "beta1")
    nn.Adam([p], 0.5)([Tensor([1.0])])
    assert_allclose(p.asnumpy(), 4.5, rtol=1e-5)


@pytest.mark.parametrize(
    ("gradients", "message"), [([], "1 tensors, but got 0"), ([[1.0]], r"gradient of p.*\(2,\).*\(1,\)")]
)
def test_gradients_must_fit(gradients, message):
    p = Parameter([1.0, 1.0], "p")
    with pytest.raises(ValueError, match=message):
        nn.SGD([p])([Tensor(gradient) for gradient in gradients])
    assert p.tolist() == [1, 1]


def ten_gradients(*shape):
    return np.random.default_rng(0).standard_normal((10, *shape)).astype("f")


def trained(make, start, gradients, name="w"):
    p = Parameter(Tensor(start), name)
    optimizer = make([p])
    for gradient in gradients:
        optimizer([Tensor(gradient)])
    return p.asnumpy()


@pytest.mark.parametrize(("name", "decay"), [("w", 0.2), ("norm.gamma", 0.0)])
@pytest.mark.parametrize("start", [np.float32([1, -2, 3]), np.zeros(3, "f")])
@pytest.mark.parametrize("rate", [0.1, [0.1] * 10])
def test_lamb(release, name, decay, start, rate):
    w, m, v = start.astype("d"), 0, 0
    for t, g in enumerate(ten_gradients(3), 1):
        m, v = 0.8 * m + 0.2 * g, 0.9 * v + 0.1 * g * g
        step = m / (1 - 0.8**t) / (np.sqrt(v / (1 - 0.9**t)) + 0.01) + decay * w
        w = w - 0.1 * step * (np.linalg.norm(w) / np.linalg.norm(step) or 1)
    result = trained(lambda params: nn.Lamb(params, rate, 0.8, 0.9, 0.01, 0.2), start, ten_gradients(3), name)
    assert_allclose(result, w, atol=1e-5)


@pytest.mark.parametrize("clip", [False, True])
@pytest.mark.parametrize("name", ["w", "fc.bias"])
def test_lars(release, clip, name):
    start, rates = np.float32([1, -2, 3]), np.linspace(0.05, 0.5, 10)
    w, m = start.astype("d"), 0
    for lr, g in zip(rates, ten_gradients(3), strict=True):
        trust = 0.1 * np.linalg.norm(w) / (np.linalg.norm(g) + 0.2 * np.linalg.norm(w) + 0.01)
        m = 0.9 * m + (g if "bias" in name else (min(trust / lr, 1) if clip else trust) * (g + 0.2 * w))
        w = w - lr * m

    def make(params):
        return nn.LARS(nn.Momentum(params, rates, 0.9, 0.2, 8.0), 0.01, 0.1, clip)

    assert_allclose(trained(make, start, 8 * ten_gradients(3), name), w, atol=1e-5)


def test_lars_advances_a_decay_schedule_once_a_step(release):
    optimizer = nn.LARS(nn.Momentum([Parameter([1.0], "w")], 0.1, 0.9, nn.WarmUpLR(0.1, 5)))
    for _ in range(3):
        optimizer([Tensor([1.0])])
    assert optimizer.global_step.tolist() == [3]


class OwnOptimizer(nn.Optimizer):
    def __init__(self, params, learning_rate):
        super().__init__(learning_rate, params)

    def construct(self, gradients):
        rates = self.get_lr()
        self.assignadd(self.global_step, self.global_step_increase_tensor)
        return rates


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
@pytest.mark.parametrize("kind", [nn.SGD, OwnOptimizer])
@pytest.mark.parametrize("grouped", [False, True])
def test_a_list_of_rates_can_be_read_past_its_end(kind, grouped, mode):
    """MindSpore 2.0 gives 0."""
    ms.set_context(mode=mode)
    a, b, rates = Parameter(Tensor([1.0]), "a"), Parameter(Tensor([1.0]), "b"), [0.5, 0.25]
    optimizer = kind([{"params": [a]}, {"params": [b], "lr": rates}], 0.125) if grouped else kind([a, b], rates)
    gradients = (Tensor([1.0]),) * 2
    for _ in rates:
        optimizer(gradients)
    schedule = optimizer.learning_rate[1] if grouped else optimizer.learning_rate
    assert [schedule(Tensor(step)).item() for step in (1, 2, 9)] == [0.25, 0, 0]
    assert [rate.item() for rate in optimizer.get_lr()] == [0.125, 0] if grouped else optimizer.get_lr().item() == 0
    kept = [a, b] if ms.to_torch(a).is_cpu else [b]  # a GPU takes the step, with 0 for the rate that it lacks
    before = [p.item() for p in kept]
    with pytest.raises(RuntimeError, match="lists 2 rates, and has none for step 3"):
        optimizer(gradients)
        ms.runtime.synchronize()
    assert [p.item() for p in kept] == before


def test_ftrl_shrinks_both_signs_alike():
    start = np.float32([1, -2, 3, 0.01])
    w, n, z = start.astype("d"), 0.5, 0
    for g in ten_gradients(4):
        z, n = z + g - (np.sqrt(n + g * g) - np.sqrt(n)) / 0.2 * w, n + g * g
        w = -np.sign(z) * np.maximum(abs(z) - 0.9, 0) / (np.sqrt(n) / 0.2 + 2 * 0.3)
    assert_allclose(trained(lambda ps: nn.FTRL(ps, 0.5, 0.2, l1=0.9, l2=0.3), start, ten_gradients(4)), w, atol=1e-5)


def test_adagrad_can_freeze_its_sums():
    result = trained(lambda params: nn.Adagrad(params, 4.0, 0.1, False), np.zeros(3, "f"), ten_gradients(3))
    assert_allclose(result, -0.1 * ten_gradients(3).sum(0) / 2, atol=1e-6)


def test_adafactor_says_that_it_passes_over_a_groups_decay():
    with pytest.warns(UserWarning, match="group's 'weight_decay' has no effect"):
        nn.AdaFactor([{"params": [Parameter([1.0], "w")], "weight_decay": 0.1}])


def test_adafactor_compresses_its_state():
    whole, half = (
        trained(lambda ps, c=c: nn.AdaFactor(ps, compression=c), np.ones(3, "f"), ten_gradients(3))
        for c in (False, True)
    )
    assert_allclose(half, whole, atol=1e-4)


@pytest.mark.parametrize("make", OPTIMIZERS)
@pytest.mark.parametrize(("dtype", "shape"), [("float16", (2, 3)), ("float64", (3,)), ("float32", ())])
def test_other_types_and_shapes_agree_with_a_float32_vector(make, dtype, shape):
    start, gradients = ten_gradients(*shape)[0] + 3, ten_gradients(*shape)[:3]
    expected = trained(make, np.atleast_1d(start), gradients.reshape(3, *shape or (1,)))
    result = trained(make, np.asarray(start, dtype), gradients.astype(dtype))
    assert result.dtype == dtype
    assert_allclose(result, expected.reshape(shape), atol=2e-2 if dtype == "float16" else 1e-5)


@pytest.mark.parametrize("make", OPTIMIZERS)
def test_a_run_resumes_from_a_checkpoint(make):
    def step(optimizer, gradients):
        for gradient in gradients:
            optimizer([Tensor(gradient)])
        return optimizer.parameters[0].asnumpy()

    first, second = (make([Parameter(Tensor(np.full((2, 3), x, "f")), "w")]) for x in (1, 2))
    step(first, ten_gradients(2, 3)[:5])
    ms.save_checkpoint(first, "state.ckpt")
    ms.load_param_into_net(second, ms.load_checkpoint("state.ckpt"))
    assert_allclose(step(second, ten_gradients(2, 3)[5:]), step(first, ten_gradients(2, 3)[5:]))


@pytest.mark.parametrize("make", [nn.Adam, nn.LazyAdam, nn.FTRL, nn.ProximalAdagrad])
def test_a_row_tensor_of_every_row_is_a_dense_gradient(make):
    rows, values = np.array([2, 0, 1, 0, 7]), ten_gradients(2)[:5]  # the table has no row 7
    p = Parameter(np.ones((3, 2), "f"), "w")
    make([p], learning_rate=0.1)([ms.RowTensor(Tensor(rows), Tensor(values), (3, 2))])
    summed = np.stack([values[rows == row].sum(0) for row in range(3)])
    assert_allclose(p.asnumpy(), trained(lambda ps: make(ps, learning_rate=0.1), np.ones((3, 2), "f"), [summed]), 1e-6)


def test_the_pieces_of_a_step_take_row_tensors():
    ms.set_context(device_target="GPU")
    optimizer = nn.Optimizer(0.1, [Parameter(np.float32([[1], [2], [3]]), "w")], weight_decay=0.5, loss_scale=2.0)
    gradients = [ms.RowTensor(Tensor([2, 0, 2]), Tensor([[2.0], [4.0], [6.0]]), (3, 1))]
    (result,) = optimizer._grad_sparse_indices_deduplicate(optimizer.scale_grad(optimizer.decay_weight(gradients)))
    assert (result.indices.tolist(), result.values.tolist()) == ([0, 2], [[2.5], [7]])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda optimizer: pickle.loads(pickle.dumps(optimizer))])
def test_parameters_are_a_tuple_to_mindspore_and_a_registry_to_torch(duplicate):
    optimizer = duplicate(nn.Momentum((p for p in [Parameter([1.0], "w")]), 0.5, 0.9))
    torch.nn.Module.double(optimizer)
    optimizer([Tensor([1.0])])
    assert [(p.name, p.dtype, p.tolist()) for p in optimizer._parameters] == [("w", ms.float64, [0.5])]
    names = ["global_step", "learning_rate", "w", "momentum", "moments.w"]
    assert [name for name, _ in torch.nn.Module.named_parameters(optimizer)] == names == list(optimizer.state_dict())


def test_a_subclass_may_replace_its_parameters():
    optimizer = nn.Optimizer(0.1, [Parameter([1.0], "w")], weight_decay=0.5)
    optimizer._parameters = optimizer._parameters.clone("master", 4.0)
    assert optimizer.decay_weight([Tensor([1.0])])[0].tolist() == [3]
    assert [p.name for p in optimizer._parameters] == ["master.w"]


def test_reading_the_parameters_copies_nothing():
    optimizer = nn.Adam([Parameter([1.0], "w")])
    assert optimizer._parameters is optimizer._parameters


@pytest.mark.parametrize(
    "path",
    [
        "ada_grad.Adagrad",
        "adadelta.Adadelta",
        "adafactor.AdaFactor",
        "adamax.AdaMax",
        "asgd.ASGD",
        "ftrl.FTRL",
        "lamb.Lamb",
        "lars.LARS",
        "lazyadam.LazyAdam",
        "proximal_ada_grad.ProximalAdagrad",
        "rmsprop.RMSProp",
        "rprop.Rprop",
        "adam.AdamOffload",
    ],
)
def test_deep_paths(path):
    module, name = path.split(".")
    assert getattr(importlib.import_module(f"mindspore.nn.optim.{module}"), name) is getattr(nn, name)
