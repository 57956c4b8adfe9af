"""Settings of the whole program: the execution mode, the device, and how it is spread over processes."""

import os
from typing import Any

import torch

from ms_compat._core import checks, device
from ms_compat._core.errors import api
from ms_compat._core.parallel import ParallelMode as ParallelMode
from ms_compat._core.parallel import get_auto_parallel_context as get_auto_parallel_context
from ms_compat._core.parallel import get_ps_context as get_ps_context
from ms_compat._core.parallel import reset_auto_parallel_context as reset_auto_parallel_context
from ms_compat._core.parallel import reset_ps_context as reset_ps_context
from ms_compat._core.parallel import set_auto_parallel_context as set_auto_parallel_context
from ms_compat._core.parallel import set_ps_context as set_ps_context
from ms_compat._core.state import settings

GRAPH_MODE = 0
PYNATIVE_MODE = 1
STRICT, COMPATIBLE, LAX = 0, 1, 2

_NO_EFFECT: dict[str, Any] = {
    # The graph compiler.
    "check_bprop": False, "compile_cache_path": "", "debug_level": 0, "disable_format_transform": False,
    "enable_compile_cache": None, "enable_graph_kernel": False, "enable_sparse": False, "graph_kernel_flags": "",
    "jit_config": {}, "jit_enable_inplace_ops": False, "jit_syntax_level": LAX, "load_compile_cache": False,
    "max_call_depth": 1000, "reserve_class_name_in_scope": True, "save_compile_cache": False, "support_binary": False,
    # Ascend.
    "aoe_config": {}, "aoe_tune_mode": "", "ascend_config": {}, "auto_tune_mode": "NO_TUNE",
    "enable_auto_mixed_precision": False, "enable_reduce_precision": True, "op_timeout": 900,
    # Memory and scheduling.
    "exec_order": "bfs", "inter_op_parallel_num": 0, "max_device_memory": 1024.0, "memory_offload": False,
    "memory_optimize_level": 0, "mempool_block_size": 1.0, "pynative_synchronize": False, "runtime_num_threads": 2,
    "variable_memory_max_size": "0",
    # Dumps.
    "enable_dump": False, "enable_profiling": False, "env_config_path": "", "print_file_path": "",
    "profiling_options": "", "save_dump_path": ".", "save_graphs": 0, "save_graphs_path": ".",
}  # fmt: skip
"""Options that leave results alone, with their defaults. `get_context` gives back what was set."""

_REFUSED = {"grad_for_scalar": False, "precompile_only": False}
_GPU_OPTIONS = ("conv_allow_tf32", "matmul_allow_tf32", "conv_fprop_algo", "conv_dgrad_algo", "conv_wgrad_algo")

_values: dict[str, Any] = {
    **_NO_EFFECT,
    **_REFUSED,
    "mode": None,
    "device_target": None,
    "device_id": device.DEFAULT_ID,
    "deterministic": "OFF",
    "gpu_config": {},
}


@api
def set_context(**kwargs: Any) -> None:
    """Change settings. If one of them is refused, none changes."""
    for name, value in kwargs.items():
        _check(name, value)
    if "device_target" in kwargs or "device_id" in kwargs:
        device.request(kwargs.get("device_target"), kwargs.get("device_id"))
    if "deterministic" in kwargs:
        if kwargs["deterministic"] == "ON":
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(kwargs["deterministic"] == "ON", warn_only=True)
    for kind in ("conv", "matmul"):
        if (allowed := kwargs.get("gpu_config", {}).get(f"{kind}_allow_tf32")) is not None:
            device.allow_tf32(**{kind: allowed})
    _values.update(kwargs)
    if "mode" in kwargs:
        settings.graph_mode, settings.mode_was_set = kwargs["mode"] == GRAPH_MODE, True


@api
def get_context(attr_key: str) -> Any:
    """The value of a setting. `device_target` is the one asked for, even if another device stands in for it."""
    if _known(attr_key) == "device_target":
        return device.target()
    return _get_mode() if attr_key == "mode" else _values[attr_key]


def set_device(device_target: str, device_id: int | None = None) -> None:
    """Choose the device, as `set_context` does."""
    set_context(device_target=device_target, **({} if device_id is None else {"device_id": device_id}))


def _get_mode() -> int:
    return GRAPH_MODE if settings.graph_mode else PYNATIVE_MODE


def _known(name: str) -> str:
    if name not in _values:
        raise ValueError(f"there is no setting named {name!r}.")
    return name


def _check(name: str, value: Any) -> None:
    if _known(name) == "mode":
        checks.one_of(name, checks.instance(name, value, int), (GRAPH_MODE, PYNATIVE_MODE))
    elif name == "device_target":
        checks.one_of(name, checks.instance(name, value, str), ("CPU", "GPU", "Ascend", "Davinci"))
    elif name == "device_id":
        checks.real(name, checks.instance(name, value, int), 0, 4095)
    elif name == "deterministic":
        checks.one_of(name, checks.instance(name, value, str), ("ON", "OFF"))
    elif name == "gpu_config":
        for option, choice in checks.instance(name, value, dict).items():
            if checks.one_of(name, option, _GPU_OPTIONS).endswith("tf32"):
                checks.one_of(option, choice, (True, False))
    elif name in _REFUSED:
        checks.unsupported(name, value, _REFUSED[name])
