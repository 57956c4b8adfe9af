"""`mindspore.parallel`, and its private modules through which scripts read and set the parallel context."""

from __future__ import annotations

import functools
from typing import Any

from ms_compat._core import declare, options
from ms_compat._core.errors import api
from ms_compat._core.parallel import ParallelMode as ParallelMode
from ms_compat._core.parallel import get_auto_parallel_context, reset_auto_parallel_context, set_auto_parallel_context
from ms_compat.parallel.shard import Layout as Layout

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
    get_pipeline_stages = staticmethod(_get_pipeline_stages)
    reset = staticmethod(reset_auto_parallel_context)

    def get_device_num_is_set(self) -> bool:
        """True: without a setting, `device_num` is the number of processes."""
        return True

    @declare.no_effect("group", "The indices only tune communication")
    def set_all_reduce_fusion_split_indices(self, indices: list[int], group: str = "") -> None:
        set_auto_parallel_context(all_reduce_fusion_config=indices)

    @declare.no_effect("group", "The indices only tune communication")
    def get_all_reduce_fusion_split_indices(self, group: str = "") -> list[int]:
        return get_auto_parallel_context("all_reduce_fusion_config")


auto_parallel_context = _AutoParallelContext

_SEARCH_OPTIONS = {
    "tensor_slice_align_size": options.Option(16, options.whole(1, 1024)),
    **options.typed(0.1, "algo_approxi_epsilon"),
    **options.typed(False, "elementwise_op_strategy_follow enable_algo_approxi fully_use_devices"),
    **options.typed(False, "tensor_slice_align_enable"),
}
_search_settings = options.defaults(_SEARCH_OPTIONS)


@api
def set_algo_parameters(**kwargs: Any) -> None:
    """Settings of the search for a way to split a model. They are kept, and there is no search here."""
    _search_settings.update(options.checked(_SEARCH_OPTIONS, kwargs))


@api
def get_algo_parameters(attr_key: str) -> Any:
    return _search_settings[options.known(_search_settings, attr_key)]


def reset_algo_parameters() -> None:
    _search_settings.update(options.defaults(_SEARCH_OPTIONS))


@declare.no_effect("kwargs", "They guide a search for strategies, and there is none")
def set_cost_model_context(**kwargs: Any) -> None:
    """The costs by which that search ranks its candidates."""


_set_multi_subgraphs = functools.partial(set_cost_model_context, multi_subgraphs=True)
