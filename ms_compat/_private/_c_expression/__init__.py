"""`mindspore._c_expression`: the parts of MindSpore's C++ extension that libraries reach for."""

from __future__ import annotations

from typing import Any

from ms_compat import common, mint
from ms_compat._core import checks
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api
from ms_compat._private._c_expression import typing
from ms_compat.common.tensor._param_info import ParamInfo

__all__ = [
    "MSContext",
    "ParamInfo",
    "Tensor",
    "TensorPy",
    "_framework_profiler_step_end",
    "_framework_profiler_step_start",
    "is_reboot_node",
    "pyboost_empty",
    "swap_cache",
    "typing",
]


class MSContext:
    """What libraries ask in order to choose among Ascend's kernels."""

    @staticmethod
    def get_instance() -> MSContext:
        return _CONTEXT

    def get_ascend_soc_version(self) -> str:
        """The name of the Ascend chip, which is empty where there is none."""
        return ""

    def is_ascend_plugin_loaded(self) -> bool:
        return False


_CONTEXT = MSContext()


class _BaseOfTensors(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, common.Tensor)


class Tensor(metaclass=_BaseOfTensors):
    """MindSpore's Tensor derives from this class. It takes `(data, dtype)`, or `(dtype, shape)` for a blank tensor."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], Type):
            args = None, *args
        return common.Tensor(*args, **kwargs)


TensorPy = Tensor


def pyboost_empty(arguments: list[Any]) -> common.Tensor:
    """`mint.empty` of a list of its size, type and device."""
    size, dtype, device = arguments
    return mint.empty(size, dtype=dtype, device=device)


@api
def swap_cache(
    host: common.Tensor, device: common.Tensor, block_mapping: common.Tensor, is_device_to_host: bool
) -> None:
    """Copy blocks between two paged caches. Each row of `block_mapping` is a source and a destination."""
    source, target = (device, host) if checks.flag("is_device_to_host", is_device_to_host) else (host, device)
    for here, there in block_mapping.tolist():
        target[there] = source[here]


def is_reboot_node() -> bool:
    """Whether MindSpore's cluster runtime restarted this process after a fault."""
    return False


def _framework_profiler_step_start() -> None:
    """Marks a step for the profile of MindSpore's own C++ runtime, which is not running here."""


_framework_profiler_step_end = _framework_profiler_step_start
