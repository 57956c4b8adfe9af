"""The option `--simulated-gpu`, and the marks that say where a test can run."""

import contextlib
import os
import tempfile
from pathlib import Path

import pytest
import torch

from ms_compat._core import device, late, placement
from tests.gpu import simulator
from tests.gpu.simulator import faults

MARKS = {
    "gpu": "it needs a GPU, real or simulated",
    "simulated_gpu": "it needs the simulated GPU",
    "not_simulated(reason)": "on a GPU it needs something that the simulator lacks",
    "cpu_only(reason)": "it runs on the CPU even where there is a GPU",
    "device_assert": "it gives a kernel values that CUDA asserts against, so it stays off a real GPU",
}
_LAST_DEVICE = pytest.StashKey()


def pytest_addoption(parser):
    parser.addoption("--simulated-gpu", action="store_true", help="run on a simulated GPU; needs a C++ compiler")


def pytest_configure(config):
    for name, meaning in MARKS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    if config.getoption("--simulated-gpu"):
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ[faults.FILE_VARIABLE] = str(Path(folder.name, "faults"))
        simulator.install()
        simulator.pass_to_children()


def pytest_collection_modifyitems(config, items):
    """Leave out what cannot run here, and on the simulator what would only repeat the run on the CPU."""
    if simulator.is_installed():
        unfit = {"not_simulated", "cpu_only"}
    else:
        unfit = {"simulated_gpu"} if torch.cuda.is_available() else {"simulated_gpu", "gpu"}
    left_out = {item: None for item in items if any(mark.name in unfit for mark in item.iter_markers())}
    items[:] = [item for item in items if item not in left_out]
    config.hook.pytest_deselected(items=list(left_out))


def marks_of(case):
    """The marks for a scenario or a row. It has them as flags, since real MindSpore imports it without pytest."""
    return [getattr(pytest.mark, name) for name in ("cpu_only", "device_assert") if getattr(case, name, False)]


def child_path():
    """What belongs on a PYTHONPATH that a test sets, for its child to have the same GPU."""
    return [simulator.SITE] if simulator.is_installed() else []


@pytest.fixture(autouse=True)
def _marked_device(request, monkeypatch):
    marks = {mark.name for mark in request.node.iter_markers()}
    if "cpu_only" in marks or ("device_assert" in marks and not simulator.is_installed()):
        monkeypatch.setenv("MS_COMPAT_DEVICE", "cpu")
    yield
    request.node.stash[_LAST_DEVICE] = device._device


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    """A test that chose the CPU took along the tensors that modules hold. Bring them back for the next."""
    result = yield
    if torch.cuda.is_available():
        placement.follow(item.stash.get(_LAST_DEVICE, None))
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not simulator.is_installed():
        return (yield)
    try:
        with may_trip_device_assert(item.get_closest_marker("device_assert") is not None):
            result = yield
            late.poll()
    finally:
        late._QUEUE.checks.clear()
        found = sorted(set(faults.take()))
        item.add_report_section("call", "faults on the GPU", "\n".join(found))
    if found:
        pytest.fail("\n".join(["on a real GPU:", *found]), pytrace=False)
    return result


@contextlib.contextmanager
def may_trip_device_assert(condition=True):
    """The mark `device_assert`, for a block that makes its own tensors.

    After such an assert, every call on a real GPU fails. So the block runs on the CPU, unless the GPU is simulated.
    """
    with pytest.MonkeyPatch.context() as patch:
        if condition and simulator.is_installed():
            patch.setenv(faults.ALLOWING_VARIABLE, "1")
        elif condition and torch.cuda.is_available():
            patch.setenv("MS_COMPAT_DEVICE", "cpu")
            patch.setattr(device, "_device", None)
        yield


@contextlib.contextmanager
def never_waiting():
    """In this block, a wait for the device is an error."""
    torch.cuda.init()
    torch._C._cuda_set_sync_debug_mode(2)  # the public form warns that it is a prototype
    try:
        yield
    finally:
        torch._C._cuda_set_sync_debug_mode(0)
