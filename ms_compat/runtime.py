"""`mindspore.runtime`, `hal` and `device_context`: asking about the device, and settings that only tune MindSpore."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch

from ms_compat import context
from ms_compat._core import checks, device
from ms_compat._core.errors import api


class DeviceInfo(NamedTuple):
    device_target: str
    device_id: int


def get_current_device() -> DeviceInfo:
    return DeviceInfo(device.target(), context.get_context("device_id"))


def device_count(device_target: str | None = None) -> int:
    """The GPUs, or 1 for the CPU that stands in for them."""
    return torch.cuda.device_count() if device.choose().type == "cuda" else 1


def synchronize() -> None:
    """Wait for the device."""
    if device.current().type == "cuda":
        torch.cuda.synchronize()


@api
def set_deterministic(deterministic: bool) -> None:
    context.set_context(deterministic="ON" if checks.flag("deterministic", deterministic) else "OFF")


@api
def set_recursion_limit(recursion_limit: int = 1000) -> None:
    """How deep MindSpore's compiler may go. Here Python's own limit holds."""
    checks.integer("recursion_limit", recursion_limit, at_least=1)


def set_memory(
    init_size: str = "2GB",
    increase_size: str = "2GB",
    max_size: str = "1024GB",
    optimize_level: str = "O0",
    huge_page_reserve_size: str = "0GB",
) -> None:
    """Sizes for MindSpore's memory pool. torch keeps its own."""


def launch_blocking() -> None:
    """A debugging aid of MindSpore's. Here, set CUDA_LAUNCH_BLOCKING=1."""


def precision_mode(mode: Any) -> None:
    """Which Ascend kernels may lower their precision. None does here."""


# These count CUDA memory, and give 0 on a CPU.
empty_cache = torch.cuda.empty_cache
max_memory_allocated = torch.cuda.max_memory_allocated
max_memory_reserved = torch.cuda.max_memory_reserved
memory_allocated = torch.cuda.memory_allocated
memory_reserved = torch.cuda.memory_reserved
