"""What the profilers write."""

import json
from pathlib import Path

import pytest

import ms_compat as ms
from ms_compat import nn, ops
from ms_compat.profiler import _ExperimentalConfig, mstx, profile, schedule, tensorboard_trace_handler


def names_in(path):
    return {event["name"] for event in json.loads(Path(path).read_text())["traceEvents"]}


def steps_in(path):
    return sorted(int(name.split("#")[1]) for name in names_in(path) if name.startswith("ProfilerStep#"))


@pytest.mark.parametrize("kind", [profile, ms.Profiler])
@pytest.mark.parametrize("steps, expected", [(2, []), (3, [[3]]), (12, [[3, 4], [7, 8]])])
def test_each_cycle_gives_a_trace(kind, steps, expected):
    plan = schedule(wait=1, warmup=1, active=2, repeat=2, skip_first=1)
    with kind(schedule=plan, on_trace_ready=tensorboard_trace_handler("out", "rank.0")) as profiler:
        profiler.start()
        for _ in range(steps):
            nn.ReLU()(ops.ones(2))
            profiler.step()
    paths = sorted(Path().glob("out/rank.0.*.pt.trace.json"))
    assert [steps_in(path) for path in paths] == expected
    assert all({"ReLU", "aten::relu"} <= names_in(path) for path in paths if steps > 3)
    assert not Path("data").exists()


def test_a_handler_of_the_users_own():
    seen = []

    def ready(profiler):
        tensorboard_trace_handler("moved")(profiler)
        seen.append((profiler.step_num, profiler.trace_path.parent.name, steps_in(profiler.trace_path)))

    with profile(schedule=schedule(wait=0, active=1, repeat=2), on_trace_ready=ready) as profiler:
        for _ in range(3):
            profiler.step()
    assert seen == [(1, "moved", [0]), (2, "moved", [1])]


def test_marks_and_metadata():
    assert mstx.range_start("early") == 0
    with profile(experimental_config=_ExperimentalConfig(mstx=True, mstx_domain_exclude=["noise"])) as profiler:
        profiler.add_metadata("note", 'a "b" \\ é')
        profiler.add_metadata_json("sizes", "[1, 2]")
        mstx.mark("here")
        mstx.mark("hidden", domain="noise")
        mstx.range_end(mstx.range_start("closed"))
        mstx.range_start("left open")
    names, trace = names_in(profiler.trace_path), json.loads(profiler.trace_path.read_text())
    assert {"here", "closed", "left open"} <= names and "hidden" not in names
    assert (trace["note"], trace["sizes"]) == ('a "b" \\ é', [1, 2])


def test_only_one_records_at_a_time():
    with profile(), pytest.raises(RuntimeError, match="running already"):
        profile()
