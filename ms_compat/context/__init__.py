"""Settings of the whole program: the execution mode, the device, and how it is spread over processes."""

import os
from typing import Any

import torch

from ms_compat._core import checks, device, options, placement
from ms_compat._core.errors import api
from ms_compat._core.parallel import ParallelMode as ParallelMode
from ms_compat._core.parallel import get_auto_parallel_context as get_auto_parallel_context
from ms_compat._core.parallel import reset_auto_parallel_context as reset_auto_parallel_context
from ms_compat._core.parallel import set_auto_parallel_context as set_auto_parallel_context
from ms_compat._core.state import settings
from ms_compat.context import _keys

GRAPH_MODE = 0
PYNATIVE_MODE = 1
STRICT, COMPATIBLE, LAX = 0, 1, 2
RELEASE, DEBUG = 0, 1

_values = options.defaults(_keys.CONTEXT)
_parameter_server = options.defaults(_keys.PARAMETER_SERVER)
_offload = options.defaults(_keys.OFFLOAD)


@api
def set_context(**kwargs: Any) -> None:
    """Change settings. If one of them is refused, none changes."""
    given = options.checked(_keys.CONTEXT, _for_the_target(kwargs))
    for group in ("ascend_config", "gpu_config", "jit_config"):  # their entries are settings too
        given.update({name: value for name, value in given.get(group, {}).items() if name in _values})
    if "device_target" in given or "device_id" in given:
        placement.follow(device.request(given.get("device_target"), given.get("device_id")))
    if "deterministic" in given:
        if given["deterministic"] == "ON":
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(given["deterministic"] == "ON", warn_only=True)
    for kind in ("conv", "matmul"):
        if f"{kind}_allow_tf32" in given:
            device.allow_tf32(**{kind: bool(given[f"{kind}_allow_tf32"])})
    if "mode" in given:
        settings.graph_mode, settings.mode_was_set = given["mode"] == GRAPH_MODE, True
    _values.update(given)


def _for_the_target(given: dict[str, Any]) -> dict[str, Any]:
    """The settings, without those that are for another kind of device."""
    kept = dict(given)
    for name in given.keys() & _keys.TARGETS_OF:
        kind, targets = _keys.TARGETS_OF[name]
        options.of_type(kind)(name, given[name])
        target = given.get("device_target") or device.target()
        if _keys.CONTEXT["device_target"].rule("device_target", target) not in targets:
            del kept[name]
    return kept


@api
def get_context(attr_key: str) -> Any:
    """The value of a setting. `device_target` is the one asked for, even if another device stands in for it."""
    if options.known(_values, attr_key) == "device_target":
        return device.target()
    return _get_mode() if attr_key == "mode" else _values[attr_key]


def get_jit_config() -> dict[str, str]:
    return _values["jit_config"]


def set_device(device_target: str, device_id: int | None = None) -> None:
    """Choose the device, as `set_context` does."""
    set_context(device_target=device_target, **({} if device_id is None else {"device_id": device_id}))


def _get_mode() -> int:
    return GRAPH_MODE if settings.graph_mode else PYNATIVE_MODE


@api
def set_ps_context(**kwargs: Any) -> None:
    """Settings of a parameter server. They do nothing in a process with no `MS_ROLE`, and are refused in any other."""
    if os.environ.get("MS_ROLE"):
        checks.unsupported("enable_ps", kwargs.get("enable_ps", False), False)
    _parameter_server.update(options.checked(_keys.PARAMETER_SERVER, kwargs))


@api
def get_ps_context(attr_key: str) -> Any:
    return _parameter_server[options.known(_parameter_server, attr_key)]


def reset_ps_context() -> None:
    _parameter_server.update(options.defaults(_keys.PARAMETER_SERVER))


@api
def set_offload_context(offload_config: dict[str, Any]) -> None:
    """Where MindSpore may put tensors that do not fit on the device. Here they stay on it."""
    _offload.update(options.checked(_keys.OFFLOAD, checks.instance("offload_config", offload_config, dict)))


def get_offload_context() -> dict[str, Any]:
    return dict(_offload)
