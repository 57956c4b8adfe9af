"""The multi-head attention layer."""

from __future__ import annotations

import math

from ms_compat._core import checks, declare
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops.nn.attention import multi_head_attention_forward
from ms_compat.common.initializer import HeUniform, Init, Uniform, XavierNormal, XavierUniform
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.nn.layer.basic import Dense

__all__ = ["MultiheadAttention"]


def uniform_dense(in_channels: int, out_channels: int, dtype: Type, has_bias: bool = True) -> Dense:
    """A Dense that starts uniform within `1 / sqrt(in_channels)`, whatever the release's default."""
    bias_init = Uniform(1 / math.sqrt(checks.integer("the number of features", in_channels, at_least=1)))
    return Dense(in_channels, out_channels, HeUniform(math.sqrt(5)), bias_init, has_bias, dtype=dtype)


@declare.departure("A query whose keys are all hidden gets weights of zero. MindSpore gives NaN")
class MultiheadAttention(Cell):
    """Attention in `num_heads` subspaces. Keys and values have `kdim` and `vdim` features."""

    @api
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        has_bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        dtype: Type | None = float32,
    ) -> None:
        super().__init__()
        self.embed_dim = checks.integer("embed_dim", embed_dim, at_least=1)
        self.num_heads = checks.integer("num_heads", num_heads, at_least=1)
        self.head_dim, remainder = divmod(self.embed_dim, self.num_heads)
        if remainder:
            raise ValueError(f"'num_heads' must divide 'embed_dim', which is {embed_dim}, but got {num_heads}.")
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.dropout = dropout
        self.add_zero_attn = add_zero_attn
        self.batch_first = batch_first
        self.dtype = dtype or float32
        self._qkv_same_embed_dim = packed = self.kdim == self.vdim == embed_dim

        def optional(wanted: bool, name: str, init: Init, *shape: int) -> Parameter | None:
            return new_parameter(name, init, shape, self.dtype) if wanted else None

        self.in_proj_weight = optional(packed, "in_proj_weight", XavierUniform(), 3 * embed_dim, embed_dim)
        self.q_proj_weight = optional(not packed, "q_proj_weight", XavierUniform(), embed_dim, embed_dim)
        self.k_proj_weight = optional(not packed, "k_proj_weight", XavierUniform(), embed_dim, self.kdim)
        self.v_proj_weight = optional(not packed, "v_proj_weight", XavierUniform(), embed_dim, self.vdim)
        self.in_proj_bias = optional(has_bias, "in_proj_bias", "zeros", 3 * embed_dim)
        self.out_proj = uniform_dense(embed_dim, embed_dim, self.dtype, has_bias)
        self.bias_k = optional(add_bias_kv, "bias_k", XavierNormal(), 1, 1, embed_dim)
        self.bias_v = optional(add_bias_kv, "bias_v", XavierNormal(), 1, 1, embed_dim)

    def construct(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
    ) -> tuple[Tensor, ...]:
        """The output and, with `need_weights`, the attention weights. Without them a fused kernel does the work."""
        return multi_head_attention_forward(
            query,
            key,
            value,
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            self.training,
            key_padding_mask,
            attn_mask,
            not self._qkv_same_embed_dim,
            self.q_proj_weight,
            self.k_proj_weight,
            self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            need_weights=need_weights,
            batch_first=self.batch_first,
        )
