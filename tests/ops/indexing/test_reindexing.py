"""A tensor that is indexed again and again."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor

STEPS = 1100

INDICES = {
    "tail": lambda x: slice(1, None),
    "all": lambda x: ...,
    "axes": lambda x: (slice(None, -1), ..., slice(None)),
    "reversal": lambda x: slice(None, None, -1),
    "rows": lambda x: Tensor(np.roll(np.arange(len(x)), 1)),
    "mask": lambda x: (Tensor(np.arange(len(x)) != 1), slice(None)),
}
UNJOINABLE = {"columns": lambda x: (slice(None), [1, 0])}


def counted(rows=STEPS + 5):
    return np.arange(rows * 2, dtype=np.float32).reshape(rows, 2)


def plain(index):
    return tuple(item.asnumpy() if isinstance(item, Tensor) else item for item in np.index_exp[index])


def tensors_alive():
    return sum(type(item) is Tensor for item in gc.get_objects())


@pytest.mark.parametrize("kind", [*INDICES, *UNJOINABLE])
def test_a_write_reaches_the_first_tensor(release, kind):
    first, expected = Tensor(counted()), counted()
    x, left = first, counted()
    for _ in range(STEPS):
        index = (INDICES | UNJOINABLE)[kind](x)
        x, left = x[index], left[plain(index)]
    for twin in (copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        twin[1] = -2
    assert np.array_equal(x.asnumpy(), left)
    x[[0]] = -1
    expected.flat[left[0].astype(int)] = -1
    assert np.array_equal(first.asnumpy(), expected)


@pytest.mark.parametrize("seed", range(8))
def test_a_write_reaches_every_tensor_that_is_still_held(release, seed):
    random, makers = np.random.default_rng(seed), [*INDICES.values(), *UNJOINABLE.values()][: 4 + seed]
    x, left, held = Tensor(counted(200)), counted(200), []
    for _ in range(150):
        if random.random() < 0.03:
            held.append((x, left))
        index = makers[random.integers(len(makers))](x)
        x, left = x[index], left[plain(index)]
    x[[0]] = -1
    for tensor, before in held:
        assert np.array_equal(tensor.asnumpy(), np.where(np.isin(before, left[0]), -1, before))


def test_a_write_through_a_view_of_a_copy(release):
    """MindSpore 2.0 and 2.10 give these too."""
    a, order = Tensor(np.zeros((3, 2), np.float32)), Tensor([2, 1, 0])
    a[order][0][1] = 9
    a[order][1:][1:][0] = 7
    assert a.asnumpy().tolist() == [[7, 7], [0, 0], [0, 9]]


def test_a_write_reaches_memory_that_only_another_view_holds():
    whole = Tensor(counted(60))
    x = whole.view(-1)
    for _ in range(50):
        x = x[1:]
    x[[0]] = -1
    assert np.flatnonzero(whole.asnumpy() < 0).tolist() == [50]


def test_an_operator_in_place_under_a_gradient():
    def total(first):
        x = whole = first * 1
        held = [x := x[1:] for _ in range(STEPS)]
        held[-1].mul_(3)
        return whole.sum()

    assert ms.grad(total)(Tensor(np.ones(STEPS + 2, np.float32))).asnumpy().tolist() == [1] * STEPS + [3, 3]


@pytest.mark.parametrize("kind", INDICES)
def test_the_tensors_between_are_let_go(kind):
    x = first = Tensor(counted())
    before = tensors_alive()
    for _ in range(300):
        x = x[INDICES[kind](x)]
    assert tensors_alive() - before < 50
    assert len(first) == STEPS + 5


@pytest.mark.parametrize("make", [INDICES["rows"], UNJOINABLE["columns"]])
def test_a_first_tensor_that_no_one_holds_is_let_go(make):
    x = Tensor(counted())
    first, before = weakref.ref(x), tensors_alive()
    for _ in range(300):
        x = x[make(x)]
    assert first() is None
    assert tensors_alive() - before < 50
