"""Large scores of attention are put off and computed in blocks. No use of them may show that."""

import copy
import pickle
import random

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad

import ms_compat as ms
from ms_compat import Tensor, mint, nn, ops
from ms_compat._ops import _scores

pytestmark = pytest.mark.skipif(not ms.to_torch(ops.ones(1)).is_cpu, reason="only a CPU puts them off")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    ms.set_api("2.10")
    monkeypatch.setattr(_scores, "FEWEST_ELEMENTS", 1)
    monkeypatch.setattr(_scores, "GROWTH", 1)
    monkeypatch.setattr(_scores, "BLOCK_ELEMENTS", 40)


@pytest.fixture
def wholes(monkeypatch):
    """The shape of the scores, each time that they are computed whole."""
    shapes, compute = [], _scores.Scores.__call__
    monkeypatch.setattr(_scores.Scores, "__call__", lambda self, box: shapes.append(self.shape) or compute(self, box))
    return shapes


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def softmax(x, axis=-1):
    with np.errstate(invalid="ignore"):
        e = np.exp(x - x.max(axis, keepdims=True))
        return e / e.sum(axis, keepdims=True)


def assert_close(found, expected):
    assert (found.shape, found.asnumpy().dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(found.asnumpy(), expected, rtol=1e-4, atol=1e-5)


Q, K, V = normal(2, 3, 7, 2), normal(2, 3, 2, 9), normal(2, 3, 9, 4)


def weights():
    return ops.softmax(Tensor(Q) @ Tensor(K) * 0.5)


@pytest.mark.parametrize("seed", range(40))
def test_blocks_give_the_formula(seed, wholes, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(_scores, "BLOCK_ELEMENTS", chance.choice([1, 30, 200, 10_000]))
    batch = [chance.randint(1, 3) for _ in range(chance.randint(1, 3))]
    height, width = chance.randint(5, 9), chance.randint(5, 9)
    q, k, v = normal(*batch, height, 2), normal(*batch, width, 2), normal(*batch, width, 3)
    mask = normal(*[chance.choice([1, n]) for n in (*batch, height, width)[chance.randint(0, len(batch)) :]])
    mask[mask < -0.5] = -np.inf  # a row that is masked whole gives NaN
    scores = chance.choice([ops.matmul, ops.bmm])(Tensor(q), Tensor(k).swapaxes(-1, -2)) * 3.0 / 2.0 + Tensor(mask)
    normalize = chance.choice([ops.softmax, nn.Softmax(), lambda x: mint.softmax(x, x.ndim - 1, ms.float32)])
    found = ops.dropout(normalize(scores).to(ms.float32), 0.1, training=False) @ Tensor(v)
    assert wholes == []
    assert_close(found, softmax(q @ k.swapaxes(-1, -2) * 1.5 + mask) @ v)


FORMULAS = {
    "plain": (lambda s, softmax: softmax(s), True),
    "scaled": (lambda s, softmax: softmax(s * 3.0 / 2.0), True),
    "negated": (lambda s, softmax: softmax(s * -1.0), False),
    "scaled afterwards": (lambda s, softmax: softmax(s) * 2.0, False),
    "normalized twice": (lambda s, softmax: softmax(softmax(s)), False),
    "not normalized": (lambda s, softmax: s * 2.0, False),
}


@pytest.mark.parametrize(("formula", "is_fused"), FORMULAS.values(), ids=FORMULAS)
@pytest.mark.parametrize("corner", [1.0, -np.inf, np.nan])
def test_the_fused_kernel_runs_only_where_it_has_the_formula(formula, is_fused, corner, monkeypatch):
    calls, kernel = [], _scores.F.scaled_dot_product_attention
    monkeypatch.setattr(_scores.F, "scaled_dot_product_attention", lambda *a, **k: calls.append(1) or kernel(*a, **k))
    q, k, v = Q.copy(), abs(K), V[..., :2]
    q[0, 0, 0, 0] = corner
    with np.errstate(invalid="ignore"):
        assert_close(formula(Tensor(q) @ Tensor(k), ops.softmax) @ Tensor(v), formula(q @ k, softmax) @ v)
    assert bool(calls) is (is_fused and corner == 1)


USES = {
    "itself": (lambda x: x, lambda x: x),
    "another axis": (lambda x: ops.softmax(x, 1), lambda x: softmax(x, 1)),
    "another type": (lambda x: x.to(ms.float64), lambda x: x.astype("d")),
    "a wider softmax": (lambda x: mint.softmax(x, -1, ms.float64), lambda x: softmax(x.astype("d"))),
    "a wider mask": (lambda x: x + ops.ones((7, 9), ms.float64), lambda x: x.astype("d") + 1),
    "a larger mask": (lambda x: x + ops.ones((2, 1, 1, 1, 1)), lambda x: np.stack([x + 1] * 2)),
    "a number": (lambda x: x * 2 + 1.0, lambda x: x * 2 + 1),
    "twice": (lambda x: x + x * x, lambda x: x + x * x),
    "broadcast values": (lambda x: x @ Tensor(V[0]), lambda x: x @ V[0]),
    "as values": (lambda x: Tensor(Q).mT @ x, lambda x: Q.swapaxes(-1, -2) @ x),
    "copied": (copy.deepcopy, lambda x: x),
    "pickled": (lambda x: pickle.loads(pickle.dumps(x)), lambda x: x),
    "a Parameter": (lambda x: ms.Parameter(x) @ Tensor(V), lambda x: x @ V),
    "a gradient for it": (lambda x: ms.grad(lambda x: (x * x).sum())(x), lambda x: 2 * x),
    "a gradient past it": (
        lambda x: ms.grad(lambda v: (x @ v).sum())(Tensor(V)),
        lambda x: x.sum(2)[..., None] + 0 * V,
    ),
    "vmap": (lambda x: ms.vmap(lambda v: x @ v)(Tensor(V[None])), lambda x: (x @ V)[None]),
    "jit": (lambda x: ms.jit(lambda x, v: x @ v)(x, Tensor(V)), lambda x: x @ V),
    "autocast": (torch.autocast("cpu")(Tensor.copy), lambda x: x),
}


@pytest.mark.parametrize(("use", "formula"), USES.values(), ids=USES)
def test_any_other_use_sees_the_values(use, formula):
    assert_close(use(weights()), formula(softmax(Q @ K * 0.5)))


def test_later_writes_to_the_operands_change_nothing():
    q, k, mask = Tensor(Q), ms.Parameter(K), ops.ones((7, 9))
    scores = q @ k
    shifted = scores + mask
    q.asnumpy()[:], k[...], mask[...], scores[0] = 0, 0, 0, 5
    assert_close(shifted, Q @ K + 1)
    assert_close(scores @ Tensor(V), np.stack([np.full((3, 7, 9), 5, "f"), (Q @ K)[1]]) @ V)
    assert type(scores) is Tensor


def test_augmented_assignment_computes_them_once(wholes):
    scores = Tensor(Q) @ Tensor(K)
    scores *= 2.0
    assert_close(scores, Q @ K * 2)
    assert len(wholes) == 1


def test_a_gradient_passes_through_them():
    expected = torch.func.grad(lambda q: (torch.softmax(q @ torch.tensor(K), -1) @ torch.tensor(V)).sum())
    found = ms.grad(lambda q: (ops.softmax(q @ Tensor(K)) @ Tensor(V)).sum())(Tensor(Q))
    assert_close(found, expected(torch.tensor(Q)).numpy())
    taped = torch.tensor(Q, requires_grad=True)
    ms.to_torch((ops.softmax(ms.from_torch(taped) @ Tensor(K)) @ Tensor(V)).sum()).backward()
    assert_close(found, taped.grad.numpy())


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
def test_a_tangent_of_torchs_passes_through_them():
    with forward_ad.dual_level():
        q = ms.from_torch(forward_ad.make_dual(torch.tensor(Q), torch.ones(Q.shape)))
        tangent = forward_ad.unpack_dual(ms.to_torch(q @ Tensor(K) @ Tensor(V))).tangent
    assert_close(ms.from_torch(tangent), np.ones_like(Q) @ K @ V)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda x: x @ Tensor(Q),
        lambda x: x + ops.ones((9, 7)),
        lambda x: ops.softmax(x, 4),
        lambda x: ops.dropout(x, 2.0, False),
    ],
)
def test_a_bad_call_raises_at_once(misuse):
    with pytest.raises(ValueError, match="For '"):
        misuse(weights())
