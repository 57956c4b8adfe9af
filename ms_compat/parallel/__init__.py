"""`mindspore.parallel`, and its private modules through which scripts read and set the parallel context."""

from __future__ import annotations

import functools
from typing import Any

from ms_compat._core.parallel import ParallelMode as ParallelMode
from ms_compat._core.parallel import get_auto_parallel_context, reset_auto_parallel_context, set_auto_parallel_context

_get_device_num = functools.partial(get_auto_parallel_context, "device_num")
_get_enable_parallel_optimizer = functools.partial(get_auto_parallel_context, "enable_parallel_optimizer")
_get_full_batch = functools.partial(get_auto_parallel_context, "full_batch")
_get_global_rank = functools.partial(get_auto_parallel_context, "global_rank")
_get_gradients_mean = _get_mirror_mean = functools.partial(get_auto_parallel_context, "gradients_mean")
_get_parallel_mode = functools.partial(get_auto_parallel_context, "parallel_mode")
_get_parameter_broadcast = functools.partial(get_auto_parallel_context, "parameter_broadcast")
_get_pipeline_stages = functools.partial(get_auto_parallel_context, "pipeline_stages")
_is_sharding_propagation = functools.partial(get_auto_parallel_context, "sharding_propagation")


class _AutoParallelContext:
    """The same settings, as methods."""

    get_device_num = staticmethod(_get_device_num)
    get_global_rank = staticmethod(_get_global_rank)
    get_gradients_mean = staticmethod(_get_gradients_mean)
    get_parallel_mode = staticmethod(_get_parallel_mode)
    get_parameter_broadcast = staticmethod(_get_parameter_broadcast)
    reset = staticmethod(reset_auto_parallel_context)

    def get_device_num_is_set(self) -> bool:
        """True: without a setting, `device_num` is the number of processes."""
        return True

    def set_all_reduce_fusion_split_indices(self, indices: list[int], group: str = "") -> None:
        set_auto_parallel_context(all_reduce_fusion_config=indices)

    def get_all_reduce_fusion_split_indices(self, group: str = "") -> list[int]:
        return get_auto_parallel_context("all_reduce_fusion_config")


auto_parallel_context = _AutoParallelContext

_search_settings: dict[str, Any] = {}


def set_algo_parameters(**kwargs: Any) -> None:
    """Settings of the search for a way to split a model. They are kept, and no model is split here."""
    _search_settings.update(kwargs)


def get_algo_parameters(attr_key: str) -> Any:
    if attr_key not in _search_settings:
        raise ValueError(f"For 'get_algo_parameters', {attr_key!r} has not been set.")
    return _search_settings[attr_key]


reset_algo_parameters = _search_settings.clear
set_cost_model_context = set_algo_parameters
_set_multi_subgraphs = functools.partial(set_algo_parameters, multi_subgraphs=True)
