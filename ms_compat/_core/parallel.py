"""How a program is spread over processes: `set_auto_parallel_context` and its kin."""

from __future__ import annotations

import sys
from typing import Any

import torch.distributed as dist

from ms_compat._core import checks, options
from ms_compat._core.errors import api
from ms_compat._core.options import Option, among, choice, entries, of_type, only, read_only, switch, typed, whole
from ms_compat._core.state import settings


class ParallelMode:
    STAND_ALONE = "stand_alone"
    DATA_PARALLEL = "data_parallel"
    HYBRID_PARALLEL = "hybrid_parallel"
    SEMI_AUTO_PARALLEL = "semi_auto_parallel"
    AUTO_PARALLEL = "auto_parallel"
    MODE_LIST = [STAND_ALONE, DATA_PARALLEL, HYBRID_PARALLEL, SEMI_AUTO_PARALLEL, AUTO_PARALLEL]  # noqa: RUF012


def _fusion(name: str, value: dict[str, Any]) -> dict[str, Any]:
    if unknown := checks.instance(name, value, dict).keys() - _FUSION:
        raise KeyError(f"The keys of {name!r} must be among {list(_FUSION)}, but got {unknown}.")
    return {**_FUSION, **value}


def _dataset_strategy(name: str, value: Any) -> Any:
    is_named = isinstance(checks.instance(name, value, str, tuple), str)
    return checks.one_of(name, value, ("data_parallel", "full_batch")) if is_named else value


_SEARCHES = ("recursive_programming", "dynamic_programming", "sharding_propagation")
_GROUPS = ("all_group_parallel", "same_server_group_parallel", "no_group_parallel")
_FUSED = ("allreduce", "allgather", "reducescatter")
_FUSION = {"openstate": True, **{name: {"mode": "auto", "config": None} for name in _FUSED}}
_STRATEGY_FILES = {"load_file": "", "save_file": "", "only_trainable_params": True}
_STRATEGY_CONFIG = entries(load_file=of_type(str), save_file=of_type(str), only_trainable_params=checks.flag)
_OPTIMIZER_CONFIG = entries(
    gradient_accumulation_shard=checks.flag,
    parallel_optimizer_threshold=whole(0),
    optimizer_weight_shard_size=whole(-1),
    optimizer_level=among("level1", "level2", "level3"),
)
_OPTIONS = {
    "parallel_mode": Option(ParallelMode.STAND_ALONE, choice(*ParallelMode.MODE_LIST)),
    "device_num": Option(None, whole(1)),
    "global_rank": Option(None, whole(0, 4095)),
    **typed(False, "gradients_mean parameter_broadcast"),
    **dict.fromkeys(["grad_accumulation_step", "pipeline_segments", "pipeline_stages"], only(1)),
    "search_mode": Option(_SEARCHES[0], choice(*_SEARCHES)),
    "comm_fusion": Option(_FUSION, _fusion),
    "communi_parallel_mode": Option(_GROUPS[0], choice(*_GROUPS)),
    "dataset_strategy": Option("data_parallel", _dataset_strategy),
    "parallel_optimizer_config": Option({}, _OPTIMIZER_CONFIG),
    "pipeline_config": Option({}, entries(pipeline_interleave=checks.flag, pipeline_scheduler=of_type(str))),
    "strategy_ckpt_config": Option(_STRATEGY_FILES, _STRATEGY_CONFIG),
    "optimizer_weight_shard_size": Option(-1, checks.integer),
    "init_param_in_compile": Option(True, switch),
    "auto_parallel_new_interface": Option(False, switch),
    **dict.fromkeys(["dump_device_local_norm", "dump_local_norm"], Option(False, switch)),
    **typed([], "all_reduce_fusion_config"),
    **typed("", "dump_local_norm_path group_ckpt_save_file strategy_ckpt_load_file strategy_ckpt_save_file"),
    **typed(True, "gradient_fp32_sync loss_repeated_mean"),
    **typed(False, "auto_pipeline enable_alltoall enable_parallel_optimizer force_fp32_communication full_batch"),
    **typed(False, "optimizer_weight_shard_aggregated_save pipeline_result_broadcast sharding_propagation"),
    **read_only(False, "full_batch_is_set", "full_batch"),
    **read_only(False, "pipeline_interleave", "pipeline_config"),
    **read_only("1f1b", "pipeline_scheduler", "pipeline_config"),
}
_OLD_NAMES = {
    "auto_parallel_search_mode": "search_mode",
    "cast_before_mirror": "gradient_fp32_sync",
    "mirror_mean": "gradients_mean",
}

_values = options.defaults(_OPTIONS)


def world_size() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


@api
def set_auto_parallel_context(**kwargs: Any) -> None:
    """Change settings. If one of them is refused, none changes."""
    given = options.checked(_OPTIONS, {_OLD_NAMES.get(name, name): value for name, value in kwargs.items()})
    if isinstance(given.get("dataset_strategy"), str):  # two spellings of one setting
        given["full_batch"] = given["dataset_strategy"] == "full_batch"
    if "full_batch" in given:
        given.setdefault("dataset_strategy", "full_batch" if given["full_batch"] else "data_parallel")
        given["full_batch_is_set"] = True
    _values.update(given, **given.get("pipeline_config", {}))
    note_processes()


@api
def get_auto_parallel_context(attr_key: str) -> Any:
    """The value of a setting. Unless they were set, `device_num` and `global_rank` are those of the process group."""
    name = options.known(_values, _OLD_NAMES.get(attr_key, attr_key))
    if name in ("device_num", "global_rank") and _values[name] is None:
        return world_size() if name == "device_num" else dist.get_rank() if dist.is_initialized() else 0
    return _values[name]


def reset_auto_parallel_context() -> None:
    _values.update(options.defaults(_OPTIONS))
    note_processes()


def note_processes() -> None:
    """Call this when the mode or the group changes. One process has nothing to split, whatever the mode."""
    mode, was_split = _values["parallel_mode"], settings.splits
    settings.splits = world_size() > 1 and is_automatic()
    if settings.splits and not was_split and mode == ParallelMode.AUTO_PARALLEL and dist.get_rank() == 0:
        print(
            "ms_compat: 'auto_parallel' searches for no strategy. It cuts the batch, the weights and the optimizer's "
            "state over the processes, and follows any 'shard'.",
            file=sys.stderr,
        )


def is_automatic() -> bool:
    """Whether MindSpore's compiler would be splitting the model, and accumulating its gradients."""
    return _values["parallel_mode"] in (ParallelMode.SEMI_AUTO_PARALLEL, ParallelMode.AUTO_PARALLEL)


def reduces_gradients() -> bool:
    return _values["parallel_mode"] in (ParallelMode.DATA_PARALLEL, ParallelMode.HYBRID_PARALLEL)
