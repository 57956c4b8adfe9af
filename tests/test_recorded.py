"""Replays every `cases_*.py` against what the real releases did. The variable `TOPICS`, a regex, narrows that."""

import os

import pytest

import ms_compat
from tests.gpu.plugin import marks_of, may_trip_device_assert
from tests.oracle import cases, outcomes
from tests.oracle.verdicts import Call, recorded

TOPICS = cases.collect(os.environ.get("TOPICS", ""))


def parameters(kind):
    return [
        pytest.param(topic, case, release, mode, id=f"{topic}-{case.name}-{release}-{mode}", marks=marks_of(case))
        for topic, members in TOPICS.items()
        for case in members
        if isinstance(case, kind) and not getattr(case, "has_own_test", False)
        for release in getattr(case, "releases", outcomes.RELEASES)
        for mode in case.modes
    ]


@pytest.mark.parametrize(("topic", "case", "release", "mode"), parameters(cases.Scenario))
def test_scenario(topic, case, release, mode):
    expected = recorded(release, topic, case.key(mode))
    assert "error" not in expected, "the scenario fails on the real release"
    ms_compat.set_api(release)
    faults = list(outcomes.differences(expected["result"], case.run(mode)["result"], "result", case.tolerance))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("topic", "row", "release", "mode"), parameters(cases.Operator))
def test_operator(topic, row, release, mode, tally):
    ms_compat.set_api(release)
    faults = []
    for call in (Call(topic, row, release, mode, *pair) for pair in row.calls()):
        with may_trip_device_assert(call.sample in row.bad):
            actual = call.run()
        faults += [f"{call}: {fault}" for fault in call.faults(actual)]
        kind = "edges" if call.sample in row.edges else "bad samples" if call.sample in row.bad else "samples"
        tally[
            f"{kind}, by the recording that decides", "refused" if is_refused(call, actual) else call.oracles()[0]
        ] += 1
        if actual.get("gradients") and call.has_recorded_gradients():
            tally["gradients", "recorded"] += 1
    assert not faults, "\n".join(faults)


def is_refused(call, actual):
    return "error" in actual and call.sample in call.row.edges


@pytest.mark.parametrize("topic", TOPICS)
def test_every_sample_and_spelling_is_used(topic):
    for row in (case for case in TOPICS[topic] if isinstance(case, cases.Operator)):
        used = {sample: row.spellings_for(sample) for sample in [*row.samples, *row.bad, *row.edges]}
        assert all(used.values()), [sample for sample in used if not used[sample]]
        assert set(row.spellings) == {spelling for spellings in used.values() for spelling in spellings}


@pytest.mark.parametrize("dtype", ["Float32", *outcomes.TOLERANCES])
@pytest.mark.parametrize("size", [1e-12, 1e-6, 1e-3, 1.0])
def test_zeros_never_pass_for_small_numbers(dtype, size):
    expected, zeros, rounded = ({"dtype": dtype, "shape": [1], "values": [size * x]} for x in (1, 0, 1 + 1e-7))
    assert list(outcomes.differences(expected, zeros, "result"))
    assert not list(outcomes.differences(expected, rounded, "result"))
