"""A mixture of experts: each token goes through the feed-forward networks that a router chooses for it."""

from __future__ import annotations

import math
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float32, int32
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer.config import MoEConfig as MoEConfig
from ms_compat.nn.transformer.config import MoEParallelConfig, default_moeparallel_config
from ms_compat.nn.transformer.config import _check_moe_config as _check_moe_config
from ms_compat.nn.transformer.config import default_moe_config as default_moe_config
from ms_compat.nn.transformer.layers import FeedForward


def calculate_expert_capacity(k: int, tokens_per_group: int, capacity_factor: float, expert_dim: int) -> int:
    return math.ceil(k * tokens_per_group * capacity_factor / expert_dim)


class TopkRouter(nn.Cell):
    """Seats each token with its likeliest experts, in order of arrival, until an expert is full.

    Returns which seats are taken and their weights, both (groups, tokens, experts, seats), and a loss on uneven loads.
    """

    def __init__(self, d_model: int, moe_config: MoEConfig, training: bool = True, parallel_config: Any = None) -> None:
        super().__init__()
        self.d_model, self.training, self.dp_group = d_model, training, parallel_config.data_parallel
        self.expert_dim, self.capacity_factor = moe_config.expert_num, moe_config.capacity_factor
        self.num_experts_chosen = moe_config.num_experts_chosen

    def construct(self, router_logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        experts, rounds = self.expert_dim, self.num_experts_chosen
        odds = ops.softmax(router_logits.reshape(self.dp_group, -1, experts), -1)
        capacity = calculate_expert_capacity(rounds, odds.shape[1], self.capacity_factor, experts)
        seated, weights, loss = ops.zeros_like(odds), ops.zeros((*odds.shape, capacity), float32), Tensor(0.0, float32)
        for _ in range(rounds):
            odds = odds * (1 - seated)
            chosen = _one_hot(odds.argmax(-1), experts)
            shares = odds / (odds.sum(-1, keepdims=True) + 1e-9)
            loss = loss + (chosen.mean(1) * shares.mean(1)).mean() * experts**2
            seats = (chosen.cumsum(1) - chosen + seated.sum(1, keepdims=True)).astype(int32)
            admitted = chosen * (seats < capacity)
            weights = weights + (odds * admitted)[..., None] * _one_hot(seats, capacity)
            seated = seated + admitted
        if rounds > 1:
            weights = weights / (weights.sum((-1, -2), keepdims=True) + 1e-9)
        return weights != 0, weights, loss


def _one_hot(indices: Tensor, depth: int) -> Tensor:
    return (indices[..., None] == ops.arange(depth)).astype(float32)


class Router(nn.Cell):
    """Scores the experts for each token, and hands the scores to `routing_policy`."""

    def __init__(
        self,
        d_model: int,
        moe_config: MoEConfig,
        routing_policy: nn.Cell | None = None,
        training: bool = True,
        parallel_config: Any = None,
    ) -> None:
        super().__init__()
        self.training = training
        self.dense = nn.Dense(d_model, moe_config.expert_num, has_bias=False)
        self.router = (
            TopkRouter(d_model, moe_config, training, parallel_config) if routing_policy is None else routing_policy
        )

    def construct(self, input_tensor: Tensor) -> Any:
        return self.router(self.dense(input_tensor.astype(float32)))


class MoE(nn.Cell):
    """The experts' weighted outputs, which are zeros for a token that found no seat, and the auxiliary loss."""

    @api
    def __init__(
        self,
        hidden_size: int,
        ffn_hidden_size: int,
        dropout_rate: float,
        hidden_act: Any = "gelu",
        param_init_type: Type = float32,
        moe_config: MoEConfig = default_moe_config,
        parallel_config: MoEParallelConfig = default_moeparallel_config,
    ) -> None:
        super().__init__()
        self.hidden_size, self.dp_group = hidden_size, parallel_config.data_parallel
        self.aux_loss_factor = checks.instance("moe_config", moe_config, MoEConfig).aux_loss_factor
        self.ffn = FeedForward(
            hidden_size, ffn_hidden_size, dropout_rate, hidden_act, moe_config.expert_num, None, param_init_type,
            parallel_config,
        )  # fmt: skip
        self.router = Router(hidden_size, moe_config, parallel_config=parallel_config)

    def construct(self, input_tensor: Tensor) -> tuple[Tensor, Tensor]:
        tokens = input_tensor.reshape(self.dp_group, -1, self.hidden_size)
        taken, weights, loss = self.router(tokens)
        by_expert = ops.einsum("gtes,gth->egsh", taken.astype(tokens.dtype), tokens)
        outputs = self.ffn(by_expert.reshape(-1, self.hidden_size)).reshape(by_expert.shape)
        mixed = ops.einsum("gtes,egsh->gth", weights.astype(outputs.dtype), outputs)
        return mixed.reshape(input_tensor.shape), loss * self.aux_loss_factor


def feed_forward(
    hidden_size: int,
    ffn_hidden_size: int,
    dropout_rate: float,
    hidden_act: Any,
    param_init_type: Type,
    moe_config: MoEConfig,
    parallel_config: Any,
) -> nn.Cell:
    """The second half of a Transformer's layer."""
    sizes = hidden_size, ffn_hidden_size, dropout_rate, hidden_act
    if moe_config.expert_num > 1:
        return MoE(*sizes, param_init_type, moe_config, parallel_config)
    return FeedForward(*sizes, param_init_type=param_init_type, parallel_config=parallel_config)
