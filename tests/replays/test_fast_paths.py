"""A fast path gives what the body gives: the tables hold whichever of the two runs."""

import pytest

import ms_compat
from ms_compat._ops import _fused, _short_paths
from ms_compat._ops.elementwise import _shortcut
from ms_compat._ops.loss import _many_classes
from ms_compat._ops.nn import _cpu_gelu, _cpu_pooling, _small_maps
from ms_compat._ops.optim import _fused as fused_updates
from tests.oracle import cases, outcomes
from tests.oracle.verdicts import recorded
from tests.replays._rows import TOPICS, calls, each_row, require_none

FUSED_TOPICS = ("experimental.optim", "nn.attention", "nn.optim", "nn.recurrent", "ops.loss.ctc")


@pytest.fixture(autouse=True)
def other_paths(monkeypatch):
    """Turn off the paths that the samples take, and turn on those for which they are too small."""
    monkeypatch.setattr(_shortcut, "_FLOATING", frozenset())
    monkeypatch.setattr(_short_paths, "IS_ON", False)
    monkeypatch.setattr(_fused, "run", lambda fused, plain, *inputs: plain(*inputs))
    monkeypatch.setattr(fused_updates, "fits", lambda *lists: False)
    monkeypatch.setattr(_cpu_gelu, "FEWEST", 1)
    monkeypatch.setattr(_cpu_pooling, "_MIN_ELEMENTS", 1)
    monkeypatch.setattr(_cpu_pooling, "_LANES", 2)
    monkeypatch.setattr(_small_maps, "FEWEST_WEIGHTS", 1)
    monkeypatch.setattr(_small_maps, "MOST_CELLS", 1000)
    monkeypatch.setattr(_many_classes, "FEWEST_SCORES", 1)


@each_row
def test_operator(topic, row, release):
    require_none([f"{call}: {fault}" for call in calls(topic, row, release) for fault in call.faults(call.run())])


@pytest.mark.parametrize(
    ("topic", "case", "name"),
    [
        pytest.param(topic, case, name, id=f"{topic}-{case.name}-{name}")
        for topic in FUSED_TOPICS
        for case in TOPICS.get(topic, ())
        if isinstance(case, cases.Scenario) and "eager" in case.modes and not case.cpu_only
        for name in case.releases
    ],
)
def test_scenario(topic, case, name):
    ms_compat.set_api(name)
    expected = recorded(name, topic, case.key("eager"))["result"]
    require_none(list(outcomes.differences(expected, case.run("eager")["result"], "result", case.tolerance)))
