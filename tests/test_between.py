"""Replays the cases against the releases between 2.0 and 2.10. `TOPICS` narrows that, as in `test_recorded.py`.

A case on which all releases agree is left to that file, unless `EVERY_CASE=1` is set.
"""

import os
import re

import pytest

import ms_compat
from tests.gpu.plugin import marks_of
from tests.oracle import between, cases, outcomes
from tests.oracle.verdicts import attempt, without_rounding

DEPARTURES = [
    ("2.5 2.6 2.7", "defaults_and_round_trips", r"result\[0\]", "The build's own version"),
    ("2.5 2.6 2.7 2.8", r"y=(300|-2|200) \|.*(/|div)", "", "A number wraps round to fit an integer tensor"),
    ("2.5 2.6", "what_a_result_shares_with_its_input", r"result\[b = Tensor\(a", "`Tensor(x)` only sometimes copies"),
    ("2.6", "what_an_update_of_a_parameter_reaches", r"result\[0\]\[2\]", "`Tensor(x)` only sometimes copies"),
    ("2.5 2.6", "eager . only_the_same_arguments", "", "A gradient uses the pass of other arguments"),
    ("2.5 2.6", "eager . each_transform", r"result\[1\]", "The value and the gradient are of two passes"),
    ("2.5 2.6", "eager . maps", r"result\[0\]\[4\]", "It reads memory that was freed"),
    ("2.5 2.6 2.7 2.8 2.9", "no_form_matches_in_a_graph", "", "Another exception, or none"),
    ("2.5", "settings_of_the_compiler", r"result\[1\]", "`jit` lacks the keywords of later releases"),
    ("2.5", "parameters_of_the_mint_layers", r"result\[0\]\[1\]\[4\]", "BatchNorm counts its batches in float32"),
    ("2.5 2.6", "the_tuples_among_an_optimizers", "", "`vars` of an optimizer lacks its ParameterTuples"),
    ("2.5 2.6", "eager . safetensors", r"result\[0\]", "The file has no metadata"),
    (
        "2.6 2.7 2.8 2.9",
        "rows_of_each_class",
        r"result\[1\]",
        "`PKSampler` reads one class of a MindRecord, as in 2.10",
    ),
    ("2.7 2.8 2.9", "coalescing", r"result\[1\]", "`Coalesce` reports the wrong length, as in 2.10"),
    ("2.8 2.9", "writes_to_a_saved_value_in_a_graph", r"result\[1\]", "`+=` spoils a saved value, as in 2.10"),
]
"""Where we do not follow: the releases, patterns for the case and for a part of its outcome, and what they do."""


def is_telling(topic, key):
    found = [between.load(release, topic).get(key) for release in (*outcomes.RELEASES, *between.RELEASES)]
    results = [outcome for outcome in found if outcome and "error" not in outcome]
    return None in found or any(any(outcomes.differences(results[0], other, "")) for other in results)


def parameters():
    for topic, members in cases.collect(os.environ.get("TOPICS", "")).items():
        for key, (case, run) in between.runs(topic, members).items():
            for release in between.RELEASES if os.environ.get("EVERY_CASE") or is_telling(topic, key) else ():
                if "error" not in between.load(release, topic).get(key, {"error": "not recorded"}):
                    yield pytest.param(
                        release, topic, key, case, run, id=f"{release}-{topic}-{key}", marks=marks_of(case)
                    )


def departures(expected, actual, tolerance):
    if "error" in actual:
        return [f"{actual['error']}: {actual['message']}"]
    expected = (
        {**expected, "gradients": without_rounding(expected["gradients"])} if "gradients" in expected else expected
    )
    parts = expected.keys() - {"gradient error"}
    return [
        fault for part in parts for fault in outcomes.differences(expected[part], actual.get(part), part, tolerance)
    ]


@pytest.mark.parametrize(("release", "topic", "key", "case", "run"), list(parameters()))
def test_case(release, topic, key, case, run):
    ms_compat.set_api(release)
    faults = departures(between.load(release, topic)[key], attempt(run), getattr(case, "tolerance", None))
    for releases, pattern, part, _ in DEPARTURES:
        if release in releases.split() and re.search(pattern, key):
            faults = [fault for fault in faults if not re.match(part, fault)]
    assert not faults, "\n".join(faults)
