"""Replays every `cases_*.py` against what the real releases did. The variable `TOPICS`, a regex, narrows that."""

import functools
import os

import pytest

import ms_compat
from tests.oracle import cases, outcomes

TOPICS = cases.collect(os.environ.get("TOPICS", ""))
MISSING_NAME = ("AttributeError", "NameError")

load = functools.cache(outcomes.load)


def parameters(kind):
    return [
        pytest.param(topic, case, release, mode, id=f"{topic}-{case.name}-{release}-{mode}")
        for topic, members in TOPICS.items()
        for case in members
        if isinstance(case, kind) and not getattr(case, "has_own_test", False)
        for release in getattr(case, "releases", outcomes.RELEASES)
        for mode in case.modes
    ]


def recorded(release, topic, key):
    if key not in load(release, topic):
        pytest.fail(f"{key!r} is not recorded for {release}: run scripts/record.py")
    return load(release, topic)[key]


@pytest.mark.parametrize(("topic", "case", "release", "mode"), parameters(cases.Scenario))
def test_scenario(topic, case, release, mode, monkeypatch):
    if case.cpu_only:
        monkeypatch.setenv("MS_COMPAT_DEVICE", "cpu")
    expected = recorded(release, topic, case.key(mode))
    assert "error" not in expected, "the scenario fails on the real release"
    ms_compat.set_api(release)
    faults = list(outcomes.differences(expected["result"], case.run(mode)["result"], "result", case.tolerance))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("topic", "row", "release", "mode"), parameters(cases.Operator))
def test_operator(topic, row, release, mode):
    ms_compat.set_api(release)
    faults = [
        f"{spelling} on {sample}: {fault}"
        for sample in [*row.samples, *row.bad, *row.edges]
        for spelling in row.spellings_for(sample)
        for fault in check(topic, row, release, mode, sample, spelling)
    ]
    assert not faults, "\n".join(faults)


def check(topic, row, release, mode, sample, spelling):
    """The faults of one call, against the oracle that it comes closest to."""
    if sample in row.edges and "error" in recorded(release, topic, row.key(mode, sample, spelling)):
        return []
    try:
        actual = row.run(mode, sample, spelling)
    except Exception as error:
        actual = {"error": type(error).__name__, "message": str(error)}
    verdicts = [
        list(compare(expected, actual, sample)) for expected in oracles(topic, row, release, mode, sample, spelling)
    ]
    return min(verdicts, key=len, default=["no release can run this"])


def oracles(topic, row, release, mode, sample, spelling):
    """The recorded outcomes that are right for a call.

    That is the release's own. If the release lacks the spelling or the kernel, it is the other release's, or that of
    the row's first spelling. Where the two releases raise different types, it is either.
    """

    def usable(source, text):
        outcome = recorded(source, topic, row.key(mode, sample, text))
        lacking = outcome.get("error") in MISSING_NAME if sample in row.bad else "error" in outcome
        return [] if lacking or source == getattr(sample, "release", None) else [outcome]

    (other,) = set(outcomes.RELEASES) - {release}
    if own := usable(release, spelling):
        return own + [outcome for outcome in usable(other, spelling) if "error" in outcome and "error" in own[0]]
    kin = [
        outcome for source in (release, other) for text in row.spellings_for(sample) for outcome in usable(source, text)
    ]
    return usable(other, spelling) + kin[:1]


def compare(expected, actual, sample):
    if "error" in expected or "error" in actual:
        if expected.get("error") != actual.get("error"):
            found = f"{actual['error']}: {actual['message']}" if "error" in actual else "a result"
            yield f"{found}, expected {expected.get('error', 'a result')}"
        return
    for part in ("result", "changed"):
        yield from outcomes.differences(expected[part], actual[part], part)
    if "gradients" in expected and not isinstance(sample, cases.WrongGradient):
        found = actual.get("gradients", actual.get("gradient error"))
        yield from outcomes.differences(expected["gradients"], found, "gradients")


@pytest.mark.parametrize("topic", TOPICS)
def test_every_sample_and_spelling_is_used(topic):
    for row in (case for case in TOPICS[topic] if isinstance(case, cases.Operator)):
        used = {sample: row.spellings_for(sample) for sample in [*row.samples, *row.bad, *row.edges]}
        assert all(used.values()), [sample for sample in used if not used[sample]]
        assert set(row.spellings) == {spelling for spellings in used.values() for spelling in spellings}
