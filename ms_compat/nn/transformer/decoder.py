"""The decoder, which also attends to an encoder's output, and the two together."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ms_compat import nn
from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float16, float32
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer import config
from ms_compat.nn.transformer.attention import MultiHeadAttention
from ms_compat.nn.transformer.encoder import TransformerEncoder, _Stack
from ms_compat.nn.transformer.layers import FLOATS, _check_input_dtype, _LayerNorm, check_past
from ms_compat.nn.transformer.moe import feed_forward


class TransformerDecoderLayer(nn.Cell):
    """The output, the keys and values of both attentions, and with several experts their auxiliary loss."""

    @api
    def __init__(
        self,
        hidden_size: int,
        ffn_hidden_size: int,
        num_heads: int,
        batch_size: int | None,
        src_seq_length: int,
        tgt_seq_length: int,
        attention_dropout_rate: float = 0.1,
        hidden_dropout_rate: float = 0.1,
        post_layernorm_residual: bool = False,
        use_past: bool = False,
        layernorm_compute_type: Type = float32,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        hidden_act: Any = "gelu",
        moe_config: config.MoEConfig = config.default_moe_config,
        parallel_config: Any = config.default_dpmp_config,
    ) -> None:
        super().__init__()
        config._check_moe_config(moe_config, parallel_config)
        self.use_past = checks.one_of("use_past", checks.flag("use_past", use_past), [False])
        self.use_moe, self.batch_size, self.hidden_size = moe_config.expert_num > 1, batch_size, hidden_size
        self.src_seq_length, self.tgt_seq_length = src_seq_length, tgt_seq_length
        self.post_layernorm_residual = checks.flag("post_layernorm_residual", post_layernorm_residual)

        def attention(keys: int) -> MultiHeadAttention:
            return MultiHeadAttention(
                *(batch_size, tgt_seq_length, keys, hidden_size, num_heads),
                hidden_dropout_rate=hidden_dropout_rate,
                attention_dropout_rate=attention_dropout_rate,
                softmax_compute_type=softmax_compute_type,
                param_init_type=param_init_type,
                parallel_config=parallel_config.dpmp if self.use_moe else parallel_config,
            )

        self.layernorm1 = _LayerNorm((hidden_size,)).to_float(layernorm_compute_type)
        self.layernorm2 = _LayerNorm((hidden_size,)).to_float(layernorm_compute_type)
        self.attention, self.cross_attention = attention(tgt_seq_length), attention(src_seq_length)
        self.cross_attention_layernorm = _LayerNorm((hidden_size,)).to_float(layernorm_compute_type)
        self.output = feed_forward(
            hidden_size, ffn_hidden_size, hidden_dropout_rate, hidden_act, param_init_type, moe_config, parallel_config
        )

    def construct(
        self,
        hidden_stats: Tensor,
        decoder_mask: Tensor | None,
        encoder_output: Tensor | None = None,
        memory_mask: Tensor | None = None,
        init_reset: Any = True,
        batch_valid_length: Any = None,
    ) -> tuple[Any, ...]:
        _check_input_dtype(hidden_stats.dtype, "hidden_stats", FLOATS, self.cls_name)
        check_past(self, True, init_reset=init_reset)
        check_past(self, batch_valid_length=batch_valid_length)
        x, normalized = self._branch(self.layernorm1, hidden_stats)
        attended, present = self.attention(normalized, normalized, normalized, decoder_mask)
        x = x + attended
        if encoder_output is not None:
            x, normalized = self._branch(self.cross_attention_layernorm, x)
            memory = encoder_output.astype(float16)
            attended, of_memory = self.cross_attention(normalized, memory, memory, memory_mask)
            x, present = x + attended, present + of_memory
        x, normalized = self._branch(self.layernorm2, x)
        fed, *loss = self.output(normalized) if self.use_moe else [self.output(normalized)]
        return x + fed, present, *loss

    def _branch(self, norm: nn.Cell, x: Tensor) -> tuple[Tensor, Tensor]:
        """What skips a sublayer, and what enters it."""
        normalized = norm(x).astype(float16)
        return normalized if self.post_layernorm_residual else x, normalized


class TransformerDecoder(_Stack):
    """A stack of `TransformerDecoderLayer`."""

    @api
    def __init__(
        self,
        num_layers: int,
        batch_size: int,
        hidden_size: int,
        ffn_hidden_size: int,
        src_seq_length: int,
        tgt_seq_length: int,
        num_heads: int,
        attention_dropout_rate: float = 0.1,
        hidden_dropout_rate: float = 0.1,
        post_layernorm_residual: bool = False,
        layernorm_compute_type: Type = float32,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        hidden_act: Any = "gelu",
        lambda_func: Callable[..., None] | None = None,
        use_past: bool = False,
        offset: int = 0,
        moe_config: config.MoEConfig = config.default_moe_config,
        parallel_config: config.TransformerOpParallelConfig = config.default_transformer_config,
    ) -> None:
        make = functools.partial(
            TransformerDecoderLayer, hidden_size, ffn_hidden_size, num_heads, batch_size, src_seq_length,
            tgt_seq_length, attention_dropout_rate, hidden_dropout_rate, post_layernorm_residual, use_past,
            layernorm_compute_type, softmax_compute_type, param_init_type, hidden_act, moe_config,
        )  # fmt: skip
        super().__init__(make, num_layers, lambda_func, offset, moe_config, parallel_config)

    def construct(
        self,
        hidden_states: Tensor,
        attention_mask: Tensor | None,
        encoder_output: Tensor | None = None,
        memory_mask: Tensor | None = None,
        init_reset: Any = True,
        batch_valid_length: Any = None,
    ) -> tuple[Any, ...]:
        inputs = attention_mask, encoder_output, memory_mask, init_reset, batch_valid_length
        return self._through_blocks(hidden_states, *inputs)


class Transformer(nn.Cell):
    """The output, the keys and values of the encoder and of the decoder, and with several experts their loss."""

    @api
    def __init__(
        self,
        hidden_size: int,
        batch_size: int,
        ffn_hidden_size: int,
        src_seq_length: int,
        tgt_seq_length: int,
        encoder_layers: int = 3,
        decoder_layers: int = 3,
        num_heads: int = 2,
        attention_dropout_rate: float = 0.1,
        hidden_dropout_rate: float = 0.1,
        hidden_act: Any = "gelu",
        post_layernorm_residual: bool = False,
        layernorm_compute_type: Type = float32,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        lambda_func: Callable[..., None] | None = None,
        use_past: bool = False,
        moe_config: config.MoEConfig = config.default_moe_config,
        parallel_config: config.TransformerOpParallelConfig = config.default_transformer_config,
    ) -> None:
        super().__init__()
        checks.integer("encoder_layers", encoder_layers, at_least=1)
        self.batch_size, self.hidden_size, self.use_past = batch_size, hidden_size, use_past
        self.src_seq_length, self.tgt_seq_length = src_seq_length, tgt_seq_length
        shared: dict[str, Any] = {
            "batch_size": batch_size, "hidden_size": hidden_size, "ffn_hidden_size": ffn_hidden_size,
            "num_heads": num_heads, "attention_dropout_rate": attention_dropout_rate,
            "hidden_dropout_rate": hidden_dropout_rate, "hidden_act": hidden_act,
            "post_layernorm_residual": post_layernorm_residual, "layernorm_compute_type": layernorm_compute_type,
            "softmax_compute_type": softmax_compute_type, "param_init_type": param_init_type,
            "lambda_func": lambda_func, "use_past": use_past, "moe_config": moe_config,
            "parallel_config": parallel_config,
        }  # fmt: skip
        self.encoder = TransformerEncoder(num_layers=encoder_layers, seq_length=src_seq_length, **shared)
        self.use_moe = self.encoder.use_moe
        self.decoder: TransformerDecoder | None = None
        if checks.integer("decoder_layers", decoder_layers, at_least=0):
            shared.update(src_seq_length=src_seq_length, tgt_seq_length=tgt_seq_length, offset=encoder_layers)
            self.decoder = TransformerDecoder(decoder_layers, **shared)

    def construct(
        self,
        encoder_inputs: Tensor,
        encoder_masks: Tensor | None,
        decoder_inputs: Tensor | None = None,
        decoder_masks: Tensor | None = None,
        memory_mask: Tensor | None = None,
        init_reset: Any = True,
        batch_valid_length: Any = None,
    ) -> tuple[Any, ...]:
        memory, encoded, *losses = self.encoder(encoder_inputs, encoder_masks, init_reset, batch_valid_length)
        if self.decoder is None:
            return memory, encoded, None, *losses
        inputs = decoder_inputs, decoder_masks, memory, memory_mask, init_reset, batch_valid_length
        output, decoded, *more = self.decoder(*inputs)
        return output, encoded, decoded, *[a + b for a, b in zip(losses, more, strict=True)]
