"""Replays every `cases_*.py` against what the real releases did."""

import functools

import pytest

import ms_compat
from tests.oracle import cases, outcomes

TOPICS = cases.collect()
MISSING_NAME = ("AttributeError", "NameError")

load = functools.cache(outcomes.load)


def parameters(kind):
    return [
        pytest.param(topic, case, release, mode, id=f"{topic}-{case.name}-{release}-{mode}")
        for topic, members in TOPICS.items()
        for case in members
        if isinstance(case, kind)
        for release in getattr(case, "releases", outcomes.RELEASES)
        for mode in case.modes
    ]


def recorded(release, topic, key):
    assert key in load(release, topic), f"{key!r} is not recorded for {release}: run scripts/record.py"
    return load(release, topic)[key]


@pytest.mark.parametrize(("topic", "case", "release", "mode"), parameters(cases.Scenario))
def test_scenario(topic, case, release, mode):
    expected = recorded(release, topic, case.key(mode))
    assert "error" not in expected, "the scenario fails on the real release"
    ms_compat.set_api(release)
    faults = list(outcomes.differences(expected["result"], case.run(mode)["result"], "result"))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("topic", "row", "release", "mode"), parameters(cases.Operator))
def test_operator(topic, row, release, mode):
    ms_compat.set_api(release)
    faults = [
        f"{spelling} on {sample}: {fault}"
        for sample in [*row.samples, *row.bad]
        for spelling in row.spellings_for(sample)
        for fault in check(topic, row, release, mode, sample, spelling)
    ]
    assert not faults, "\n".join(faults)


def check(topic, row, release, mode, sample, spelling):
    # The oracles, best first: this release, the other one, and then the row's other spellings.
    releases = [r for r in sorted(outcomes.RELEASES, key=release.__ne__) if r != getattr(sample, "release", None)]
    own = [recorded(r, topic, row.key(mode, sample, spelling)) for r in releases]
    kin = [recorded(r, topic, row.key(mode, sample, other)) for r in releases for other in row.spellings_for(sample)]
    oracles = [o for o in own if o.get("error") not in MISSING_NAME] if sample in row.bad else []
    oracles = oracles or [o for o in own + kin if o.get("error") not in MISSING_NAME]
    if sample not in row.bad:
        oracles = [o for o in oracles if "error" not in o]
    if not oracles:
        yield "no release can run this"
        return

    expected = oracles[0]
    try:
        actual = row.run(mode, sample, spelling)
    except Exception as error:
        # Where the releases raise different types, either will do.
        allowed = {o["error"] for o in oracles if "error" in o} if "error" in expected else set()
        if type(error).__name__ not in allowed:
            yield f"raised {error!r}, expected {sorted(allowed) or 'a result'}"
        return
    if "error" in expected:
        yield f"expected {expected['error']}"
        return
    for part in ("result", "changed"):
        yield from outcomes.differences(expected[part], actual[part], part)
    if "gradients" in expected:
        yield from outcomes.differences(expected["gradients"], actual.get("gradients", actual.get("gradient error")), "gradients")


@pytest.mark.parametrize("topic", TOPICS)
def test_every_sample_and_spelling_is_used(topic):
    for row in (case for case in TOPICS[topic] if isinstance(case, cases.Operator)):
        used = {sample: row.spellings_for(sample) for sample in [*row.samples, *row.bad]}
        assert all(used.values()), [sample for sample in used if not used[sample]]
        assert set(row.spellings) == {spelling for spellings in used.values() for spelling in spellings}
