"""How a program is spread over processes: `set_auto_parallel_context` and its kin."""

from __future__ import annotations

import os
from typing import Any

import torch.distributed as dist

from ms_compat._core import checks
from ms_compat._core.errors import api


class ParallelMode:
    STAND_ALONE = "stand_alone"
    DATA_PARALLEL = "data_parallel"
    HYBRID_PARALLEL = "hybrid_parallel"
    SEMI_AUTO_PARALLEL = "semi_auto_parallel"
    AUTO_PARALLEL = "auto_parallel"
    MODE_LIST = [STAND_ALONE, DATA_PARALLEL, HYBRID_PARALLEL, SEMI_AUTO_PARALLEL, AUTO_PARALLEL]  # noqa: RUF012


_NO_EFFECT: dict[str, Any] = {
    # These tune how gradients are sent, or how a model is split, which it never is here.
    "all_reduce_fusion_config": [], "auto_parallel_search_mode": "sharding_propagation", "auto_pipeline": False,
    "comm_fusion": {}, "communi_parallel_mode": "all_group_parallel", "dataset_strategy": "data_parallel",
    "dump_device_local_norm": False, "dump_local_norm": False, "dump_local_norm_path": "", "enable_alltoall": False,
    "enable_parallel_optimizer": False, "force_fp32_communication": False, "full_batch": False,
    "gradient_fp32_sync": True, "group_ckpt_save_file": "", "loss_repeated_mean": True,
    "optimizer_weight_shard_aggregated_save": False, "optimizer_weight_shard_size": -1,
    "parallel_optimizer_config": {}, "pipeline_config": {}, "pipeline_result_broadcast": False,
    "search_mode": "sharding_propagation", "sharding_propagation": False, "strategy_ckpt_config": {},
    "strategy_ckpt_load_file": "", "strategy_ckpt_save_file": "",
}  # fmt: skip
_REFUSED = {"grad_accumulation_step": 1, "pipeline_segments": 1, "pipeline_stages": 1}
_DEFAULTS: dict[str, Any] = {
    **_NO_EFFECT,
    **_REFUSED,
    "device_num": None,
    "global_rank": None,
    "gradients_mean": False,
    "parallel_mode": ParallelMode.STAND_ALONE,
    "parameter_broadcast": False,
}
_OLD_NAMES = {"mirror_mean": "gradients_mean", "cast_before_mirror": "gradient_fp32_sync"}

_values = dict(_DEFAULTS)


def world_size() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


@api
def set_auto_parallel_context(**kwargs: Any) -> None:
    """Change settings. If one of them is refused, none changes."""
    given = {_known(name): value for name, value in kwargs.items()}
    for name, value in given.items():
        if name == "parallel_mode":
            check_mode(checks.one_of(name, checks.instance(name, value, str), ParallelMode.MODE_LIST), world_size())
        elif name in ("device_num", "global_rank"):
            checks.real(name, checks.instance(name, value, int), int(name == "device_num"), 4096)
        elif name in _REFUSED:
            checks.unsupported(name, value, _REFUSED[name])
        elif isinstance(_DEFAULTS[name], bool):
            checks.flag(name, value)
    _values.update(given)


@api
def get_auto_parallel_context(attr_key: str) -> Any:
    """The value of a setting. Unless they were set, `device_num` and `global_rank` are those of the process group."""
    name = _known(attr_key)
    if _values[name] is None:
        return world_size() if name == "device_num" else dist.get_rank() if dist.is_initialized() else 0
    return _values[name]


def reset_auto_parallel_context() -> None:
    _values.update(_DEFAULTS)


def _known(name: str) -> str:
    if _OLD_NAMES.get(name, name) not in _DEFAULTS:
        raise ValueError(f"there is no setting named {name!r}.")
    return _OLD_NAMES.get(name, name)


def check_mode(mode: str, processes: int) -> None:
    """With one process there is nothing to split, so every mode gives the numbers of "stand_alone"."""
    if processes > 1 and mode in (ParallelMode.SEMI_AUTO_PARALLEL, ParallelMode.AUTO_PARALLEL):
        raise NotImplementedError(
            f"ms_compat does not support 'parallel_mode' {mode!r} on {processes} processes, since it does not split "
            "models. Use 'data_parallel'."
        )


def reduces_gradients() -> bool:
    return _values["parallel_mode"] in (ParallelMode.DATA_PARALLEL, ParallelMode.HYBRID_PARALLEL)


_parameter_server: dict[str, Any] = {"enable_ps": False}


@api
def set_ps_context(**kwargs: Any) -> None:
    """Settings of a parameter server. They do nothing in a process with no `MS_ROLE`, and are refused in any other."""
    if os.environ.get("MS_ROLE"):
        checks.unsupported("enable_ps", kwargs.get("enable_ps", False), False)
    _parameter_server.update(kwargs)


@api
def get_ps_context(attr_key: str) -> Any:
    return _parameter_server[checks.one_of("attr_key", attr_key, list(_parameter_server))]


def reset_ps_context() -> None:
    _parameter_server.clear()
    _parameter_server["enable_ps"] = False
