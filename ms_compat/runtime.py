"""`mindspore.runtime` and `hal`: asking about the device, and settings that only tune MindSpore."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from ms_compat import context
from ms_compat._core import checks, declare, device, late, options
from ms_compat._core.errors import api


class DeviceInfo(NamedTuple):
    device_target: str
    device_id: int


def get_current_device() -> DeviceInfo:
    return DeviceInfo(device.target(), context.get_context("device_id"))


@api
def is_available(device_target: str) -> bool:
    """Whether there is such a device, or one that stands in for it at the program's request."""
    checks.one_of("device_target", checks.instance("device_target", device_target, str), device.TARGETS)
    return device_target in ("CPU", device.target()) or (device_target == "GPU" and torch.cuda.device_count() > 0)


@api
def device_count(device_target: str | None = None) -> int:
    """How many there are of that kind, by default the current one. A CPU that stands in for others counts as 1."""
    if device_target is not None and not is_available(device_target):
        raise ValueError(f"'device_target' is {device_target!r}, but there is no such device.")
    has_gpu = device_target != "CPU" and (device_target == "GPU" or device.choose().type == "cuda")
    return max(torch.cuda.device_count(), 1) if has_gpu else 1


def synchronize() -> None:
    """Wait for the device."""
    if device.current().type == "cuda":
        torch.cuda.synchronize()
    late.poll()


@api
def set_deterministic(deterministic: bool) -> None:
    context.set_context(deterministic="ON" if checks.flag("deterministic", deterministic) else "OFF")


@api
def set_recursion_limit(recursion_limit: int = 1000) -> None:
    """How deep MindSpore's compiler may go. Here Python's own limit holds."""
    context.set_context(max_call_depth=checks.integer("recursion_limit", recursion_limit, at_least=1))


@api
def set_memory(
    init_size: str = "2GB",
    increase_size: str = "2GB",
    max_size: str = "1024GB",
    optimize_level: str = "O0",
    huge_page_reserve_size: str = "0GB",
) -> None:
    """Sizes for MindSpore's memory pool. torch keeps its own."""
    for name, size in {"init_size": init_size, "increase_size": increase_size, "max_size": max_size}.items():
        options.some_gigabytes(name, size)
    options.gigabytes("huge_page_reserve_size", huge_page_reserve_size)
    options.choice("O0", "O1")("optimize_level", optimize_level)


def launch_blocking() -> None:
    """A debugging aid of MindSpore's. Here, set CUDA_LAUNCH_BLOCKING=1."""


# These tune the threads that launch MindSpore's kernels. Here the program's own thread launches them.


@api
def dispatch_threads_num(threads_num: int) -> None:
    checks.integer("threads_num", threads_num, at_least=1)


@api
@declare.no_effect("enable_affinity affinity_cpu_list module_to_cpu_dict bind_file", "No thread is bound to a core")
def set_cpu_affinity(
    enable_affinity: bool, affinity_cpu_list: Any = None, module_to_cpu_dict: Any = None, bind_file: str | None = None
) -> None:
    options.of_type(list, dict)("affinity_cpu_list", affinity_cpu_list)
    options.of_type(dict)("module_to_cpu_dict", module_to_cpu_dict)


@api
def set_kernel_launch_group(thread_num: int = 2, kernel_group_num: int = 8) -> None:
    if checks.integer("kernel_group_num", kernel_group_num, 1) % checks.integer("thread_num", thread_num, 1):
        raise ValueError(f"'thread_num' must divide 'kernel_group_num', but got {thread_num} and {kernel_group_num}.")


@api
def set_kernel_launch_capture(enable_capture_graph: bool, op_capture_skip: list[str] | None = None) -> None:
    checks.flag("enable_capture_graph", enable_capture_graph)
    options.of_type(list)("op_capture_skip", op_capture_skip)


def _counter(count: Callable[[], int]) -> Callable[..., int]:
    """Bytes of CUDA memory. A CPU has none."""
    return lambda device_target=None: 0 if device_target == "CPU" else count()


empty_cache = torch.cuda.empty_cache
max_memory_allocated = _counter(torch.cuda.max_memory_allocated)
max_memory_reserved = _counter(torch.cuda.max_memory_reserved)
memory_allocated = _counter(torch.cuda.memory_allocated)
memory_reserved = _counter(torch.cuda.memory_reserved)
