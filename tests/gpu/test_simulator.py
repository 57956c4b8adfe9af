"""The simulator catches each kind of fault, and lets through what CUDA does. Only torch is used here."""

import contextlib
import multiprocessing
import subprocess
import sys
import threading

import pytest
import torch

from tests.gpu import simulator
from tests.gpu.plugin import may_trip_device_assert, never_waiting
from tests.gpu.simulator import faults

pytestmark = pytest.mark.simulated_gpu


@pytest.fixture
def names():
    x = torch.arange(4.0).reshape(2, 2)
    return {"torch": torch, "host": x, "x": x.cuda(), "i": torch.tensor([0, 1]).cuda(), "big": torch.ones(1 << 20)}


def test_results_are_the_cpus_and_stay_on_the_device(names):
    x, threads = names["x"].requires_grad_(), []
    y = (x @ x)[names["i"]].T.sum() * 2
    y.register_hook(lambda _: threads.append(threading.get_ident()))
    y.backward()
    assert (y.item(), x.grad.tolist()) == (44, [[6, 14], [10, 18]])
    assert x.is_cuda and y.is_cuda and x.grad.is_cuda
    assert threads != [threading.get_ident()]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x + host", "same device"),
        ("torch.cat([x, host])", "same device"),
        ("host[0, 0].add_(x[0, 0])", "same device"),
        ("x.gather(0, torch.tensor([[0]]))", "same device"),
        ("x.uniform_(generator=torch.Generator())", "'cuda' device type for generator"),
        ("x.numpy()", "can't convert cuda"),
        ("x[1:].copy_(x.view(4)[1:3])", "single memory location"),
    ],
)
def test_refusals(names, code, message):
    with pytest.raises((RuntimeError, TypeError), match=message):
        eval(code, names)


@pytest.mark.parametrize(
    ("code", "fault"),
    [("i @ i", "missing kernel in aten::dot"), ("x[i + 1]", "device-side assert in aten::index"), ("x.sum(5)", "")],
)
def test_a_fault_is_noted_although_its_error_is_caught(names, code, fault):
    with pytest.raises((IndexError, RuntimeError)):
        eval(code, names)
    assert "".join(faults.take()).partition(",")[0] == fault


def test_an_assert_can_be_allowed(names):
    with may_trip_device_assert(), pytest.raises(IndexError):
        names["x"][names["i"] + 1]
    assert not faults.take()


WAITS = ["x[0, 0].item()", "x.cpu()", "host.cuda()", "x[x > 0]", "x[[0, 1]]", "big.cuda(non_blocking=True)"]
NO_WAITS = ["x * host[0, 0]", "x[i]", "host.cuda(non_blocking=True)", "big.pin_memory().cuda(non_blocking=True)"]


@pytest.mark.parametrize("code", [*WAITS, "torch.cuda.synchronize()", *NO_WAITS])
def test_waits(names, code):
    outcome = contextlib.nullcontext() if code in NO_WAITS else pytest.raises(RuntimeError, match="synchronizing")
    with never_waiting(), outcome:
        eval(code, names)


def test_a_lagging_device_completes_no_event():
    event = torch.Event("cuda")
    event.record()
    with simulator.lagging():
        assert not event.query()
    assert event.query()


def test_the_device_has_random_numbers_of_its_own():
    torch.manual_seed(1)
    first, on_host = torch.rand(3, device="cuda").tolist(), torch.rand(3).tolist()
    torch.manual_seed(1)
    assert torch.rand(3).tolist() == on_host != first
    assert torch.rand(3, device="cuda").tolist() == first


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_cannot_use_the_device(names, capfd):
    child = multiprocessing.get_context("fork").Process(target=names["x"].neg)
    child.start()
    child.join()
    assert child.exitcode == 1
    assert "Cannot re-initialize CUDA" in capfd.readouterr().err


def test_a_new_python_has_the_device_and_its_faults_are_noted():
    program = "import sys; assert 'torch' not in sys.modules; import torch; i = torch.ones(1).long().cuda(); i @ i"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 1
    assert [fault.partition(",")[0] for fault in faults.take()] == ["missing kernel in aten::dot"]
