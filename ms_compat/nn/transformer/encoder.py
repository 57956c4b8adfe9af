"""The encoder, which with a causal mask is PanGu's decoder."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float16, float32
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer import config
from ms_compat.nn.transformer.attention import MultiHeadAttention
from ms_compat.nn.transformer.layers import FLOATS, _check_input_dtype, _LayerNorm, check_past
from ms_compat.nn.transformer.moe import feed_forward


class TransformerEncoderLayer(nn.Cell):
    """The output, and the keys and values. Under `use_past` it keeps those, and a false `init_reset` clears them.

    With several experts, their auxiliary loss is a third result.
    """

    @api
    def __init__(
        self,
        batch_size: int | None,
        hidden_size: int,
        ffn_hidden_size: int,
        num_heads: int,
        seq_length: int,
        attention_dropout_rate: float = 0.1,
        hidden_dropout_rate: float = 0.1,
        post_layernorm_residual: bool = False,
        layernorm_compute_type: Type = float32,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        hidden_act: Any = "gelu",
        use_past: bool = False,
        moe_config: config.MoEConfig = config.default_moe_config,
        parallel_config: Any = config.default_dpmp_config,
    ) -> None:
        super().__init__()
        config._check_moe_config(moe_config, parallel_config)
        self.use_moe = moe_config.expert_num > 1
        self.batch_size, self.seq_length, self.hidden_size = batch_size, seq_length, hidden_size
        self.post_layernorm_residual = checks.flag("post_layernorm_residual", post_layernorm_residual)
        self.use_past, self.dtype = use_past, float16
        self.layernorm1 = _LayerNorm((hidden_size,)).to_float(layernorm_compute_type)
        self.layernorm2 = _LayerNorm((hidden_size,)).to_float(layernorm_compute_type)
        self.attention = MultiHeadAttention(
            *(batch_size, seq_length, seq_length, hidden_size, num_heads, hidden_dropout_rate, attention_dropout_rate),
            softmax_compute_type=softmax_compute_type,
            param_init_type=param_init_type,
            use_past=use_past,
            parallel_config=parallel_config.dpmp if self.use_moe else parallel_config,
        )
        self.output = feed_forward(
            hidden_size, ffn_hidden_size, hidden_dropout_rate, hidden_act, param_init_type, moe_config, parallel_config
        )
        self.key_past: Any = None
        self.value_past: Any = None
        if use_past:
            batch, width = checks.integer("batch_size", batch_size, at_least=1), hidden_size // num_heads
            self.key_past = Parameter(ops.zeros((batch, num_heads, width, seq_length), float16), "key_past")
            self.value_past = Parameter(ops.zeros((batch, num_heads, seq_length, width), float16), "value_past")

    def construct(
        self, x: Tensor, input_mask: Tensor | None = None, init_reset: Any = True, batch_valid_length: Any = None
    ) -> tuple[Any, ...]:
        _check_input_dtype(x.dtype, "x", FLOATS, self.cls_name)
        check_past(self, True, init_reset=init_reset)
        kept = (self.key_past, self.value_past) if self.use_past else ()
        past = [item * init_reset.astype(float16) for item in kept] or [None, None]
        normalizes_after = self.post_layernorm_residual
        given = (x if normalizes_after else self.layernorm1(x)).astype(float16)
        attended, present = self.attention(given, given, given, input_mask, *past, batch_valid_length)
        for item, value in zip(kept, present, strict=False):
            ops.assign(item, value)
        x = (given if normalizes_after else x) + attended
        normalized = self.layernorm2(x).astype(float16)
        fed, *loss = self.output(normalized) if self.use_moe else [self.output(normalized)]
        return self.layernorm1(normalized + fed) if normalizes_after else x + fed, present, *loss


def _get_lambda_func(total_layer: int | None = None) -> Callable[..., None]:
    """The default way to configure each layer. With one stage, only recomputation is left to choose."""

    def configure(network: nn.Cell, layer_id: int, offset: int, parallel_config: Any, layers: int) -> None:
        network.pipeline_stage = 0
        if getattr(parallel_config.recompute, "recompute", parallel_config.recompute):
            network.recompute()

    return configure


class _Stack(nn.Cell):
    """Gives the last layer's output, each layer's keys and values, and with several experts the sum of their losses."""

    def __init__(
        self,
        make: Callable[[Any], nn.Cell],
        num_layers: int,
        lambda_func: Callable[..., None] | None,
        offset: int,
        moe_config: config.MoEConfig,
        parallel_config: config.TransformerOpParallelConfig,
    ) -> None:
        super().__init__()
        config._check_config(checks.instance("parallel_config", parallel_config, config.TransformerOpParallelConfig))
        config._check_moe_config(moe_config, parallel_config)
        self.num_layers, self.use_moe = checks.integer("num_layers", num_layers, at_least=1), moe_config.expert_num > 1
        self.blocks = nn.CellList()
        configure = lambda_func or _get_lambda_func()
        for index in range(num_layers):
            block = make(parallel_config.moe_parallel_config if self.use_moe else parallel_config.dp_mp_config)
            configure(block, layer_id=index, layers=num_layers, offset=offset, parallel_config=parallel_config)
            self.blocks.append(block)

    def _through_blocks(self, hidden_states: Tensor, *inputs: Any) -> tuple[Any, ...]:
        presents, losses = [], []
        for block in self.blocks:
            hidden_states, present, *loss = block(hidden_states, *inputs)
            presents.append(present)
            losses += loss
        return hidden_states, tuple(presents), *([sum(losses)] if self.use_moe else [])


class TransformerEncoder(_Stack):
    """A stack of `TransformerEncoderLayer`."""

    @api
    def __init__(
        self,
        batch_size: int,
        num_layers: int,
        hidden_size: int,
        ffn_hidden_size: int,
        seq_length: int,
        num_heads: int,
        attention_dropout_rate: float = 0.1,
        hidden_dropout_rate: float = 0.1,
        hidden_act: Any = "gelu",
        post_layernorm_residual: bool = False,
        layernorm_compute_type: Type = float32,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        lambda_func: Callable[..., None] | None = None,
        offset: int = 0,
        use_past: bool = False,
        moe_config: config.MoEConfig = config.default_moe_config,
        parallel_config: config.TransformerOpParallelConfig = config.default_transformer_config,
    ) -> None:
        make = functools.partial(
            TransformerEncoderLayer, batch_size, hidden_size, ffn_hidden_size, num_heads, seq_length,
            attention_dropout_rate, hidden_dropout_rate, post_layernorm_residual, layernorm_compute_type,
            softmax_compute_type, param_init_type, hidden_act, use_past, moe_config,
        )  # fmt: skip
        super().__init__(make, num_layers, lambda_func, offset, moe_config, parallel_config)

    def construct(
        self,
        hidden_states: Tensor,
        attention_mask: Tensor | None,
        init_reset: Any = True,
        batch_valid_length: Any = None,
    ) -> tuple[Any, ...]:
        return self._through_blocks(hidden_states, attention_mask, init_reset, batch_valid_length)
