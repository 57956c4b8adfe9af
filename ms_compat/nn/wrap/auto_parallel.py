"""`mindspore.parallel.auto_parallel`: the settings of a split model, as the methods of a Cell around it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._core.parallel import get_auto_parallel_context, set_auto_parallel_context
from ms_compat._graph import call
from ms_compat.nn.cell import Cell

_MODES = {
    "semi_auto": "semi_auto_parallel",
    "sharding_propagation": "semi_auto_parallel",
    "recursive_programming": "auto_parallel",
}


def _switch(**settings: bool) -> Callable[[Any], None]:
    return lambda self: set_auto_parallel_context(**settings)


def _setter(name: str) -> Callable[[Any, Any], None]:
    return lambda self, file_path: set_auto_parallel_context(**{name: file_path})


class AutoParallel(Cell):
    """Each setting is that of `set_auto_parallel_context`, and so holds for the whole program."""

    @api
    def __init__(self, network: Callable[..., Any], parallel_mode: str = "semi_auto") -> None:
        super().__init__(auto_prefix=False)
        self.network = network
        set_auto_parallel_context(parallel_mode=_MODES[checks.one_of("parallel_mode", parallel_mode, list(_MODES))])

    def construct(self, *args: Any, **kwargs: Any) -> Any:
        return call(self.network, *args, **kwargs)

    def dataset_strategy(self, config: Any) -> None:
        set_auto_parallel_context(dataset_strategy=config)

    def hsdp(self, shard_size: int = -1, threshold: int = 64, optimizer_level: str = "level1") -> None:
        """Turn the parallel optimizer on."""
        config = {
            "optimizer_weight_shard_size": shard_size,
            "parallel_optimizer_threshold": threshold,
            "optimizer_level": optimizer_level,
        }
        set_auto_parallel_context(enable_parallel_optimizer=True, parallel_optimizer_config=config)

    @declare.no_effect(
        "output_broadcast interleave scheduler", "They matter only with several stages, which are refused"
    )
    def pipeline(
        self, stages: int = 1, output_broadcast: bool = False, interleave: bool = False, scheduler: str = "1f1b"
    ) -> None:
        set_auto_parallel_context(pipeline_stages=stages)

    def get_pipeline_stages(self) -> int:
        return get_auto_parallel_context("pipeline_stages")

    def comm_fusion(self, config: dict[str, Any]) -> None:
        set_auto_parallel_context(comm_fusion=config)

    save_param_strategy_file = _setter("strategy_ckpt_save_file")
    load_param_strategy_file = _setter("strategy_ckpt_load_file")
    set_group_ckpt_save_file = _setter("group_ckpt_save_file")
    enable_gradients_mean = _switch(gradients_mean=True)
    enable_fp32_communication = _switch(force_fp32_communication=True)
    disable_gradient_fp32_sync = _switch(gradient_fp32_sync=False)
    disable_loss_repeated_mean = _switch(loss_repeated_mean=False)
    no_init_parameters_in_compile = _switch(init_param_in_compile=False)

    def disable_strategy_file_only_for_trainable_params(self) -> None:
        """A strategy file here lists every Parameter that the network has used."""
