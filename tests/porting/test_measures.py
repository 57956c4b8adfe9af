"""The measures of `compare` let rounding pass, and no fault."""

import numpy as np
import pytest

from ms_compat.porting._measures import Change, are_two_draws, update_errors

TOLERANCE = 1e-2


def adam_errors(theirs, ours, rate=1e-3, start=1.0):
    """For the first step, from each side's gradients. Our rate is `rate`."""

    def step(gradient, rate):
        weight = start - rate * gradient / (np.abs(gradient) + 1e-8)
        return {"w": weight, "m": 0.1 * gradient, "v": 0.001 * gradient**2}

    changes = {}
    for index, pair in enumerate(zip(ours, theirs, strict=True)):
        for name in "wmv":
            values = np.full(pair[0].shape, start * (name == "w")), step(pair[0], rate)[name], step(pair[1], 1e-3)[name]
            changes[f"{name}{index}"] = Change(*(array.astype(np.float32) for array in values))
    weights, *states = ([f"{name}{index}" for index in range(len(theirs))] for name in "wmv")
    return {key for key, error in update_errors(changes, weights, states, TOLERANCE).items() if error > TOLERANCE}


@pytest.mark.parametrize("seed", range(10))
def test_adam_on_gradients_that_are_all_rounding(seed):
    """The second weight is a bias before BatchNorm. Half of the third is dead."""
    random = np.random.default_rng(seed)
    exact = [random.normal(size=200), np.zeros(50), random.normal(size=200) * (np.arange(200) % 2)]
    theirs, ours = ([gradient + 1e-7 * random.normal(size=gradient.shape) for gradient in exact] for _ in range(2))
    assert adam_errors(theirs, ours) == set()
    assert adam_errors(theirs, ours, rate=1.02e-3) == {"w0", "w2"}
    assert adam_errors(theirs, [2 * ours[0], *ours[1:]]) == {"m0", "v0"}
    assert adam_errors(theirs, [-ours[0], *ours[1:]]) == {"w0", "m0"}
    assert adam_errors(theirs, [ours[0], ours[1] + 1e-3, ours[2]]) == {"w1", "m1", "v1"}


def test_adam_on_rounding_that_was_larger_in_earlier_steps():
    random = np.random.default_rng(0)
    history, real = 1e-5 * random.normal(size=50), random.normal(size=50)
    changes = {}
    for index, (old, *new) in enumerate([(real, real, real), (history, *1e-6 * random.normal(size=(2, 50)))]):
        means = [0.01 * old, *(0.009 * old + 0.1 * gradient for gradient in new)]
        squares = [0.001 * old**2, *(0.000999 * old**2 + 0.001 * gradient**2 for gradient in new)]
        weights = [0 * old, *(-mean / np.sqrt(square) for mean, square in zip(means[1:], squares[1:], strict=True))]
        changes |= {f"w{index}": Change(*weights), f"m{index}": Change(*means), f"v{index}": Change(*squares)}
    assert changes["w1"].error(0) > TOLERANCE
    assert max(update_errors(changes, ["w0", "w1"], [["m0", "m1"], ["v0", "v1"]], TOLERANCE).values()) < TOLERANCE


def test_a_flag_among_the_states_excuses_nothing():
    zeros, gradient = np.zeros(50), np.random.default_rng(0).normal(size=50)
    changes = {
        "weight": Change(zeros, -0.102 * gradient, -0.1 * gradient),
        "sum": Change(zeros, gradient + 1e-7, gradient),
        "is first": Change(zeros + 1, zeros, zeros),
    }
    assert update_errors(changes, ["weight"], [["sum"], ["is first"]], TOLERANCE)["weight"] == pytest.approx(0.02)


def test_a_small_update_of_a_large_weight():
    before = np.full(100, 8, np.float32)
    after = before + np.float32(1e-4)
    assert Change(before, np.nextafter(after, np.float32(9)), after).error(0) == 0
    assert Change(before, before, after).error(0) == pytest.approx(1, abs=0.03)
    assert Change(before, after, before).error(0) == np.inf


@pytest.mark.parametrize("size", [1, 2, 3, 10, 1000, 10_000])
@pytest.mark.parametrize("law", ["normal", "uniform", "laplace"])
def test_two_draws_pass(law, size):
    random = np.random.default_rng(size)
    assert all(are_two_draws(*getattr(random, law)(size=(2, size)).astype(np.float32)) for _ in range(20))


def test_what_is_no_second_draw():
    a, b = np.random.default_rng(0).normal(size=(2, 20_000))
    uniform = np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, a.size)
    others = [1.1 * b, b + 0.1, uniform, a[::-1], a + 0.1 * b, -a, np.zeros_like(a), np.where(a > 3, np.nan, b)]
    assert [are_two_draws(other, a) for other in others] == [False] * len(others)
