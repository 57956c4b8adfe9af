"""In `jit`, each call gives what the release's graph gave. Where that is not recorded, it gives the eager outcome."""

import re

from tests.oracle import outcomes
from tests.oracle.verdicts import attempt, load
from tests.replays._rows import calls, each_row, require_none

WRONG_IN_GRAPH = {
    r"2.0: x.a(rc)?tan2\(y\) on x=floats\(dtype='float64'\)": "It is folded to a Python float.",
    r"2.10: mnp.array\(\[x, y\]\)": "The array holds zeros.",
    r"2.10: x < y on .*'uint8'\), y=(256|-1)$": "The number wraps round.",
    r".*x.set_(dtype)?\(y": "The call is dropped.",
}


def graph_recording(call):
    is_listed = any(re.match(pattern, f"{call.release}: {call}") for pattern in WRONG_IN_GRAPH)
    if is_listed or call.release == getattr(call.sample, "release", None):
        return {}
    return load(call.release, outcomes.in_graph(call.topic)).get(call.row.key("graph", call.sample, call.spelling), {})


def faults(call, tally):
    actual, expected = attempt(call.row.run, "graph", call.sample, call.spelling), graph_recording(call)
    tally["calls in a graph, by the recording that decides", "a graph's" if "result" in expected else "the eager"] += 1
    if "result" in expected:
        return call.departures(expected, actual)
    if "result" in actual and any("gradients" in outcome for outcome in call.oracles()[1]):
        actual.update(call.row.differentiate("graph", call.sample, call.spelling))
    # A graph takes a tensor by value. If the release's refuses a write, eager code cannot say who should see it.
    return [fault for fault in call.faults(actual) if not ("error" in expected and fault.startswith("changed: {}"))]


@each_row
def test_a_graph_gives_the_recorded_outcome(topic, row, release, tally):
    # `test_recorded.py` has the rows of both modes, and a metric runs outside any graph.
    if "graph" not in row.modes and topic != "nn.metrics":
        require_none([f"{call}: {fault}" for call in calls(topic, row, release) for fault in faults(call, tally)])
