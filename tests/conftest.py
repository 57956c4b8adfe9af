import pytest

import ms_compat
from ms_compat._core import device, overflow, summaries

ms_compat.install()


@pytest.fixture(autouse=True)
def fresh_program(monkeypatch, tmp_path):
    """Each test starts as a new program does, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ms_compat.context, "_values", dict(ms_compat.context._values))
    for name, value in {"_requested_target": None, "_requested_id": 0, "_device": None, "_announced": set()}.items():
        monkeypatch.setattr(device, name, value)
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
