"""How MindSpore would split these layers over devices."""

from __future__ import annotations

import dataclasses
from typing import Any

from ms_compat._core import checks, parallel


class _Config:
    """Each count must be positive, and each flag a bool, whenever it is set."""

    def __setattr__(self, name: str, value: Any) -> None:
        declared = getattr(self, "__dataclass_fields__", {}).get(name)
        if declared is not None and declared.type == "int":
            checks.integer(name, value, at_least=1)
        elif declared is not None and declared.type == "bool":
            checks.flag(name, value)
        super().__setattr__(name, value)


@dataclasses.dataclass(eq=False)
class OpParallelConfig(_Config):
    data_parallel: int = 1
    model_parallel: int = 1


@dataclasses.dataclass(eq=False)
class MoEParallelConfig(_Config):
    data_parallel: int = 1
    model_parallel: int = 1
    expert_parallel: int = 1

    @property
    def dpmp(self) -> OpParallelConfig:
        return OpParallelConfig(self.data_parallel, self.model_parallel)


@dataclasses.dataclass(eq=False)
class EmbeddingOpParallelConfig(_Config):
    data_parallel: int = 1
    model_parallel: int = 1
    vocab_emb_dp: bool = True

    @property
    def dp_mp_config(self) -> OpParallelConfig:
        return OpParallelConfig(self.data_parallel, self.model_parallel)


@dataclasses.dataclass(eq=False)
class TransformerRecomputeConfig(_Config):
    recompute: bool = False
    parallel_optimizer_comm_recompute: bool = False
    mp_comm_recompute: bool = True
    recompute_slice_activation: bool = False


@dataclasses.dataclass(eq=False)
class TransformerOpParallelConfig(_Config):
    data_parallel: int = 1
    model_parallel: int = 1
    expert_parallel: int = 1
    pipeline_stage: int = 1
    micro_batch_num: int = 1
    recompute: TransformerRecomputeConfig | bool = dataclasses.field(default_factory=TransformerRecomputeConfig)
    optimizer_shard: bool = False
    gradient_aggregation_group: int = 4
    vocab_emb_dp: bool = True

    def __post_init__(self) -> None:
        checks.instance("recompute", self.recompute, TransformerRecomputeConfig, bool)
        checks.unsupported("pipeline_stage", self.pipeline_stage, 1)

    @property
    def dp_mp_config(self) -> OpParallelConfig:
        return OpParallelConfig(self.data_parallel, self.model_parallel)

    @property
    def embedding_dp_mp_config(self) -> EmbeddingOpParallelConfig:
        return EmbeddingOpParallelConfig(self.data_parallel, self.model_parallel, self.vocab_emb_dp)

    @property
    def moe_parallel_config(self) -> MoEParallelConfig:
        return MoEParallelConfig(self.data_parallel, self.model_parallel, self.expert_parallel)


@dataclasses.dataclass(eq=False)
class MoEConfig(_Config):
    """A mixture of experts. The last four settings only arrange the traffic between devices."""

    expert_num: int = 1
    capacity_factor: float = 1.1
    aux_loss_factor: float = 0.05
    num_experts_chosen: int = 1
    expert_group_size: int | None = None
    group_wise_a2a: bool = False
    comp_comm_parallel: bool = False
    comp_comm_parallel_degree: int = 2

    def __post_init__(self) -> None:
        checks.real("capacity_factor", self.capacity_factor, 1)
        checks.real("aux_loss_factor", self.aux_loss_factor, 0, 1, "()")
        checks.real("num_experts_chosen", self.num_experts_chosen, 1, self.expert_num)


default_dpmp_config = OpParallelConfig()
default_moeparallel_config = MoEParallelConfig()
default_embedding_parallel_config = EmbeddingOpParallelConfig()
default_transformer_config = TransformerOpParallelConfig()
default_moe_config = MoEConfig()


def _check_config(config: Any) -> None:
    stages = parallel.get_auto_parallel_context("pipeline_stages")
    if getattr(config, "pipeline_stage", stages) != stages:
        raise ValueError(f"'pipeline_stage' must be the context's {stages}, but got {config.pipeline_stage}.")


def _check_moe_config(moe_config: Any = None, parallel_config: Any = None) -> None:
    experts = checks.instance("moe_config", moe_config, MoEConfig).expert_num
    if experts > 1 and experts % parallel_config.expert_parallel:
        ways = parallel_config.expert_parallel
        raise ValueError(f"'expert_num' must be a multiple of 'expert_parallel' {ways}, but got {experts}.")


def check_split(config: Any, **sizes: int) -> None:
    """Each of `sizes` must be positive, and divide among the devices that would share a layer."""
    for name, size in sizes.items():
        if checks.integer(name, size, at_least=1) % config.model_parallel:
            raise ValueError(
                f"'{name}' must be a multiple of 'model_parallel' {config.model_parallel}, but got {size}."
            )
