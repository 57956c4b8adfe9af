"""Our random streams are not MindSpore's, but what they draw from is."""

import functools

import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore.dataset import vision

from tests.dataset import cases_vision_random as cases
from tests.oracle import outcomes

DRAWS = 500
load = functools.cache(outcomes.load)


@pytest.fixture
def blanking_translations(monkeypatch):
    """MindSpore's augmenters translate the image wholly out of view. With ours doing so too, the rest compares."""
    for augmenter in (vision.AutoAugment, vision.RandAugment, vision.TrivialAugmentWide):
        monkeypatch.setattr(augmenter, "_reach", lambda self, side: 100 * side)


def recorded(spelling):
    """The result of each release that has the transform."""
    found = (load(release, "dataset.vision_random")[f"eager |  | {spelling}"] for release in outcomes.RELEASES)
    results = [np.reshape(item["result"]["values"], item["result"]["shape"]) for item in found if "result" in item]
    assert results
    return results


def drawn(case, count, seed=0):
    ds.config.set_seed(seed)
    transform, *columns = eval(case, {"np": np, **cases.HELPERS})
    return cases.draws(transform, columns, count)


@pytest.mark.parametrize("case", cases.DISTRIBUTIONS)
def test_draws_have_the_recorded_distribution(case, blanking_translations):
    found = cases.features(drawn(case, DRAWS))
    for levels, shares in recorded(f"quantiles({case})"):
        error = np.sqrt((shares * (1 - shares) + 0.005) * (1 / DRAWS + 1 / cases.RECORDED_DRAWS))
        assert np.abs(((found[:, None] <= levels).mean(0) - shares) / error).max() < 4.5


@pytest.mark.parametrize("case", cases.OUTCOMES)
def test_each_draw_is_one_that_mindspore_makes(case, blanking_translations):
    found = cases.checksums(drawn(case, DRAWS))
    for expected in recorded(f"possible({case})"):
        assert np.isin(found, expected).all()


@pytest.mark.parametrize("case", cases.DISTRIBUTIONS)
def test_a_seed_repeats_the_draws(case):
    first = drawn(case, 30, seed=1)
    assert np.array_equal(first, drawn(case, 30, seed=1))
    assert not np.array_equal(first, drawn(case, 30, seed=2))


@pytest.mark.parametrize(
    ("augmenter", "down", "across"), [("V.RandAugment(1, 30)", 16, 24), ("V.TrivialAugmentWide(2)", 32, 32)]
)
def test_augmenters_translate_by_pixels(augmenter, down, across):
    found = cases.checksums(drawn(f"{augmenter}, rgb", DRAWS))
    canvas = np.pad(cases.HELPERS["rgb"].astype(float), [(40, 40), (40, 40), (0, 0)])
    for shift, axis in [(down, 0), (-down, 0), (across, 1), (-across, 1)]:
        assert cases.checksums([np.roll(canvas, shift, axis)[40:-40, 40:-40]])[0] in found
