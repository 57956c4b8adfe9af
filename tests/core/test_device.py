"""The device rule. GPUs are simulated by their count, and a second device by torch's "meta"."""

import os
import platform
import subprocess
import sys

import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._core import device


@pytest.fixture
def gpus(monkeypatch):
    monkeypatch.delenv("MS_COMPAT_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "init", lambda: None)
    monkeypatch.setattr(torch.cuda, "set_device", lambda device: None)
    return lambda count: monkeypatch.setattr(torch.cuda, "device_count", lambda: count)


@pytest.mark.parametrize(
    ("count", "settings", "override", "expected", "announced"),
    [
        (0, {}, "", "cpu", False),
        (0, {"device_target": "Ascend", "device_id": 5}, "", "cpu", True),
        (0, {"device_target": "GPU"}, "", "cpu", True),
        (2, {}, "", "cuda:0", False),
        (2, {"device_target": "CPU"}, "", "cpu", False),
        (2, {"device_target": "GPU", "device_id": 5}, "", "cuda:1", False),
        (2, {"device_target": "Ascend", "device_id": 4}, "", "cuda:0", True),
        (2, {"device_target": "GPU"}, "CPU", "cpu", True),
        (2, {"device_target": "CPU", "device_id": 0}, " GPU:1", "cuda:1", True),
    ],
)
def test_choice(gpus, monkeypatch, capsys, count, settings, override, expected, announced):
    gpus(count)
    monkeypatch.setenv("MS_COMPAT_DEVICE", override)
    for _ in range(2):
        ms.set_context(**settings)
    assert str(device.current()) == expected
    assert ms.get_context("device_target") == settings.get("device_target", "GPU" if count else "CPU")
    assert capsys.readouterr().err.count(f"runs on {expected}") == announced


def test_a_gpu_that_was_demanded_is_not_substituted(gpus, monkeypatch):
    gpus(0)
    monkeypatch.setenv("MS_COMPAT_DEVICE", "cuda")
    with pytest.raises(RuntimeError, match="sees 0 GPUs"):
        Tensor(1)


def test_float32_is_true_float32_unless_allowed(gpus, monkeypatch):
    gpus(1)
    monkeypatch.setattr(device, "_conv_takes_tf32", False)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    device.current()
    assert not torch.backends.cudnn.allow_tf32
    ms.set_context(gpu_config={"conv_allow_tf32": True})
    assert (torch.backends.cudnn.allow_tf32, torch.backends.cuda.matmul.allow_tf32) == (True, False)


def test_torchs_own_setting_for_products_stands_until_the_program_makes_one(gpus, request):
    gpus(1)
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    torch.set_float32_matmul_precision("high")
    device.current()
    assert torch.get_float32_matmul_precision() == "high"
    ms.set_context(gpu_config={"matmul_allow_tf32": False})
    assert torch.get_float32_matmul_precision() == "highest"


def test_a_gpu_that_does_not_start_is_replaced_by_the_cpu_unless_it_was_demanded(gpus, monkeypatch, capsys):
    def fail():
        raise RuntimeError("The NVIDIA driver on your system is too old")

    gpus(1)
    monkeypatch.setattr(torch.cuda, "init", fail)
    monkeypatch.setattr(device, "_cuda_has_failed", False)
    assert (Tensor([1.0]) + 1).device == "CPU"
    assert "CUDA does not start: The NVIDIA driver" in capsys.readouterr().err
    monkeypatch.setenv("MS_COMPAT_DEVICE", "cuda")
    monkeypatch.setattr(device, "_device", None)
    with pytest.raises(RuntimeError, match="too old"):
        Tensor([1.0])


def test_the_variables_of_a_launcher_choose_the_gpu():
    program = """
import os, torch
torch.cuda.device_count, real = lambda: 8, torch.distributed.init_process_group
torch.distributed.init_process_group = lambda backend, **options: real("gloo", **options)
import ms_compat as ms
print(ms.get_context("device_id"), ms._core.device.choose())
os.environ["OMPI_COMM_WORLD_LOCAL_RANK"] = "5"
ms.set_context(device_target="GPU", device_id=0)
ms.communication.init()
print(ms._core.device.choose(), *map(os.getenv, ("DEVICE_ID", "RANK_ID", "RANK_SIZE")))
"""
    variables = {**os.environ, "DEVICE_ID": "3", "MS_COMPAT_DEVICE": ""}
    done = subprocess.run([sys.executable, "-c", program], env=variables, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["3 cuda:3", "cuda:5 5 0 1"]


def test_everything_is_made_on_the_chosen_device(monkeypatch):
    monkeypatch.setenv("MS_COMPAT_DEVICE", "meta")
    net = nn.SequentialCell(nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.AvgPool2d(2, 1, "same"), nn.Dropout()).set_train()
    x = ops.ones((2, 1, 3, 3))
    made = [
        *(Tensor([1]), ops.zeros(1), ops.full((1,), 1), ops.arange(2), ops.eye(2), ops.cast(1, ms.int8), ops.add(1, 2)),
        *(ops.one_hot(Tensor([1]), 2), 1 - x, x + [1, 2, 3], x[[0, 1], 0], x.repeat_interleave(2, 0)),  # noqa: RUF005
        *ms.grad(net, None, net.trainable_params())(x),
        *nn.Adam(net.trainable_params()).get_parameters(),
    ]
    assert {ms.to_torch(x).device.type for x in made} == {"meta"}


def test_a_refused_setting_changes_nothing():
    with pytest.raises(NotImplementedError, match="'precompile_only'"):
        ms.set_context(mode=ms.GRAPH_MODE, precompile_only=True)
    assert ms.get_context("mode") == ms.PYNATIVE_MODE


def test_devices_are_counted_by_kind(gpus):
    gpus(4)
    assert [ms.hal.device_count(kind) for kind in (None, "GPU", "CPU")] == [4, 4, 1]
    with pytest.raises(ValueError, match=r"device_count.*'device_target' is 'Ascend'"):
        ms.hal.device_count("Ascend")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is a habit of glibc's")
@pytest.mark.parametrize(("limits", "is_kept"), [({}, True), ({"MALLOC_TRIM_THRESHOLD_": "131072"}, False)])
def test_a_step_reuses_the_pages_of_the_last_unless_the_user_says_otherwise(limits, is_kept):
    program = """
import resource, ms_compat as ms
for step in range(20):
    if step == 10:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    held = [ms.ops.ones(1 << 18) for _ in range(16)]
    del held
print((resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before) / (10 * 16 * 256))
"""
    settings = {**os.environ, "MS_COMPAT_DEVICE": "cpu", **limits}
    share_of_new_pages = float(subprocess.check_output([sys.executable, "-c", program], env=settings))
    assert (share_of_new_pages < 0.1) == is_kept
