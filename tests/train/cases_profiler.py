"""The profiler's schedule and its enumerations."""

import mindspore as ms

from tests.oracle import raised, scenario


@scenario(releases=("2.10",))
def schedules():
    settings = [
        {"wait": 0, "active": 1},
        {"wait": 1, "active": 2, "warmup": 1, "repeat": 2, "skip_first": 3},
        {"wait": -1, "active": 0, "warmup": 2.0, "repeat": True},
    ]
    made = [ms.profiler.schedule(**each) for each in settings]
    return [(repr(s), s.to_dict(), [s(step).name for step in range(14)], raised(s, -1)) for s in made]


@scenario(releases=("2.10",))
def enumerations():
    names = ["ProfilerLevel", "ProfilerActivity", "AicoreMetrics", "ExportType", "HostSystem"]
    return [{item.name: item.value for item in getattr(ms.profiler, name)} for name in names]
