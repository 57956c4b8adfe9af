"""Attention with a mask of ones at the keys to see, and with the keys and values of earlier steps."""

from __future__ import annotations

import functools
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float16, float32
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer import config
from ms_compat.nn.transformer.layers import FLOATS, _check_input_dtype, _Linear, check_past

_HIDDEN_SCORE = -10000.0


class AttentionMask(nn.Cell):
    """For a mask of tokens, a causal mask of the pairs in which neither is padding."""

    @api
    def __init__(self, seq_length: int, parallel_config: Any = config.default_dpmp_config) -> None:
        super().__init__()
        checks.instance("parallel_config", parallel_config, config.OpParallelConfig)
        self.seq_length = checks.integer("seq_length", seq_length, at_least=1)

    def construct(self, input_mask: Tensor) -> Tensor:
        _check_input_dtype(input_mask.dtype, "input_mask", FLOATS, self.cls_name)
        checks.one_of("the shape of input_mask", input_mask.shape, [(len(input_mask), self.seq_length)])
        present = (input_mask != 0).astype(float32)
        return ops.tril(present[:, :, None] * present[:, None, :])


class MultiHeadAttention(nn.Cell):
    """The output, and the keys and values by head. Inputs are (batch, length, hidden), or flat over the first two.

    Under `use_past`, a call with `is_first_iteration` unset takes one position, which follows those in `key_past`.
    """

    @api
    def __init__(
        self,
        batch_size: int | None,
        src_seq_length: int,
        tgt_seq_length: int,
        hidden_size: int,
        num_heads: int,
        hidden_dropout_rate: float = 0.1,
        attention_dropout_rate: float = 0.1,
        compute_dtype: Type = float16,
        softmax_compute_type: Type = float32,
        param_init_type: Type = float32,
        use_past: bool = False,
        parallel_config: Any = config.default_dpmp_config,
    ) -> None:
        super().__init__()
        checks.instance("parallel_config", parallel_config, config.OpParallelConfig)
        config.check_split(parallel_config, num_heads=num_heads)
        _check_input_dtype(softmax_compute_type, "softmax_compute_type", FLOATS, self.cls_name)
        if checks.integer("hidden_size", hidden_size, at_least=1) % num_heads:
            raise ValueError(f"'hidden_size' must be a multiple of 'num_heads' {num_heads}, but got {hidden_size}.")
        self.batch_size, self.hidden_size = batch_size, hidden_size
        self.src_seq_length = checks.integer("src_seq_length", src_seq_length, at_least=1)
        self.tgt_seq_length = checks.integer("tgt_seq_length", tgt_seq_length, at_least=1)
        self.n_head, self.size_per_head = num_heads, hidden_size // num_heads
        self.dtype, self.softmax_dtype = compute_dtype, softmax_compute_type
        self.use_past, self.is_first_iteration = checks.flag("use_past", use_past), True
        linear = functools.partial(
            _Linear, hidden_size, hidden_size, compute_dtype=compute_dtype, param_init_type=param_init_type
        )
        self.projection = linear(transpose_b=False)
        self.dropout = nn.Dropout(p=checks.real("hidden_dropout_rate", hidden_dropout_rate, 0, 1, "[)"))
        self.prob_dropout = nn.Dropout(p=checks.real("attention_dropout_rate", attention_dropout_rate, 0, 1, "[)"))
        self.dense1, self.dense2, self.dense3 = linear(), linear(), linear()

    def construct(
        self,
        query_tensor: Tensor,
        key_tensor: Tensor,
        value_tensor: Tensor,
        attention_mask: Tensor | None,
        key_past: Any = None,
        value_past: Any = None,
        batch_valid_length: Any = None,
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        _check_input_dtype(query_tensor.dtype, "query_tensor", FLOATS, self.cls_name)
        check_past(self, key_past=key_past, value_past=value_past, batch_valid_length=batch_valid_length)
        continues = self.use_past and not self.is_first_iteration
        queries, keys = (1, 1) if continues else (self.src_seq_length, self.tgt_seq_length)
        q = self._heads(self.dense1, query_tensor, queries)
        k, v = self._heads(self.dense2, key_tensor, keys).swapaxes(2, 3), self._heads(self.dense3, value_tensor, keys)
        present, places = (k, v), ops.arange(self.src_seq_length).reshape(1, 1, 1, -1)
        if continues:  # as in MindSpore, the places that are taken are those whose key starts with no zero
            taken = (key_past[:, :1, :1] != 0).astype(float32).sum(-1, keepdims=True)
            here = (places == taken).astype(self.dtype)
            present = k, v = key_past + k * here, value_past + v * here.swapaxes(2, 3)
            attention_mask = places < (k[:, :1, :1] != 0).astype(float32).sum(-1, keepdims=True)
        elif self.use_past:
            valid = (places < batch_valid_length.reshape(-1, 1, 1, 1)).astype(self.dtype)
            present = k * valid, v * valid.swapaxes(2, 3)
        mixed = (self._weights(q, k, attention_mask) @ v).swapaxes(1, 2).reshape(query_tensor.shape)
        return self.dropout(self.projection(mixed)).astype(query_tensor.dtype), present

    def _heads(self, dense: _Linear, x: Tensor, length: int) -> Tensor:
        return dense(x.astype(self.dtype)).reshape(-1, length, self.n_head, self.size_per_head).swapaxes(1, 2)

    def _weights(self, q: Tensor, k: Tensor, mask: Tensor | None) -> Tensor:
        """Each side takes half of the scale, which keeps float16 scores finite."""
        root = Tensor(self.size_per_head**0.25, q.dtype)
        scores = ((q / root) @ (k / root)).astype(self.softmax_dtype)
        if mask is not None:
            scores = scores + (1 - (mask[:, None] if mask.ndim == 3 else mask).astype(scores.dtype)) * _HIDDEN_SCORE
        return self.prob_dropout(ops.softmax(scores, -1).astype(q.dtype))
