import collections

import pytest

import ms_compat
from ms_compat._core import device, overflow, summaries
from ms_compat._core.state import settings

pytest_plugins = ["tests.gpu.plugin"]

ms_compat.set_api("2.10")
ms_compat.install()


@pytest.fixture(autouse=True)
def fresh_program(monkeypatch, tmp_path):
    """Each test starts as a new program does, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ms_compat.context, "_values", dict(ms_compat.context._values))
    for name, value in {"_requested_target": None, "_requested_id": 0, "_device": None, "_announced": set()}.items():
        monkeypatch.setattr(device, name, value)
    monkeypatch.setattr(settings, "several_devices", False)
    for name in ("DEVICE_ID", "RANK_ID", "RANK_SIZE"):  # which `init` exports
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)
    ms_compat.set_api("2.10")
    ms_compat.set_context(mode=ms_compat.PYNATIVE_MODE)
    ms_compat.reset_auto_parallel_context()
    monkeypatch.setattr(overflow, "watching", False)
    overflow.clear()
    ms_compat.set_seed(0)
    summaries.SUMMARY_TENSOR_CACHE.clear()


@pytest.fixture(params=["2.0", "2.10"])
def release(request):
    """Run the test as each release."""
    ms_compat.set_api(request.param)
    return request.param


@pytest.fixture
def tally(record_property):
    """Counts by heading and kind, which the end of the run shows. They say how much is checked, and how."""
    counts = collections.Counter()
    yield counts
    record_property("tally", list(counts.items()))


def pytest_terminal_summary(terminalreporter):
    headings = collections.defaultdict(collections.Counter)
    for report in terminalreporter.stats.get("", ()):  # the reports of set-ups and tear-downs
        for (heading, kind), count in dict(report.user_properties).get("tally", ()):
            headings[heading][kind] += count
    for heading, counts in sorted(headings.items()):
        terminalreporter.line(f"{heading}: " + ", ".join(f"{kind} {count:,}" for kind, count in counts.most_common()))
