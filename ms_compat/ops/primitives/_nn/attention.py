"""Primitives for attention."""

from __future__ import annotations

from ms_compat._core import declare
from ms_compat._ops.nn.flash_attention import UNLIMITED, Lengths, flash_attention_score
from ms_compat._ops.nn.paged_attention import apply_rotary_pos_emb_, paged_attention, reshape_and_cache
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["ApplyRotaryPosEmb", "FlashAttentionScore", "PagedAttention", "PagedAttentionMask", "ReshapeAndCache"]


@declare.departure(
    "The first three results of `FlashAttentionScore` are None. Its `real_shift` is added before the scaling, as "
    "MindFormers expects. With no mask, `next_tokens=0` makes it causal only for keys that `ReshapeAndCache` has "
    "stored: Ascend's inference kernel honours the argument, and its training kernel does not"
)
class FlashAttentionScore(Primitive):
    """Primitive form of `ops.flash_attention_score`, which is the last of four results.

    The others serve Ascend's backward kernel. Here they are None.
    """

    def __init__(
        self,
        head_num: int,
        keep_prob: float = 1.0,
        scale_value: float = 1.0,
        pre_tokens: int = UNLIMITED,
        next_tokens: int = UNLIMITED,
        inner_precise: int = 0,
        input_layout: str = "BSH",
        sparse_mode: int = 0,
    ) -> None:
        super().__init__()
        self.head_num = head_num
        self.keep_prob = keep_prob
        self.scale_value = scale_value
        self.pre_tokens = pre_tokens
        self.next_tokens = next_tokens
        self.inner_precise = inner_precise
        self.input_layout = input_layout
        self.sparse_mode = sparse_mode

    def __call__(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        real_shift: Tensor | None = None,
        drop_mask: Tensor | None = None,
        padding_mask: None = None,
        attn_mask: Tensor | None = None,
        prefix: None = None,
        actual_seq_qlen: Lengths = None,
        actual_seq_kvlen: Lengths = None,
    ) -> tuple[None, None, None, Tensor]:
        optional = real_shift, drop_mask, padding_mask, attn_mask, prefix, actual_seq_qlen, actual_seq_kvlen
        numbers = self.keep_prob, self.scale_value, self.pre_tokens, self.next_tokens, self.inner_precise
        output = flash_attention_score(
            query, key, value, self.head_num, *optional, *numbers, self.input_layout, self.sparse_mode
        )
        return None, None, None, output


class ApplyRotaryPosEmb(Primitive):
    """Primitive form of `ops.auto_generate.apply_rotary_pos_emb_`."""

    def __init__(self, cos_format: int = 0) -> None:
        super().__init__()
        self.cos_format = cos_format

    def __call__(
        self, query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, position_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        return apply_rotary_pos_emb_(query, key, cos, sin, position_ids, self.cos_format)


class ReshapeAndCache(Primitive):
    """Primitive form of `ops.auto_generate.reshape_and_cache`."""

    def __init__(self) -> None:
        super().__init__()

    __call__ = staticmethod(reshape_and_cache)


@declare.departure("A nonzero entry of `PagedAttention`'s `attn_mask` hides its key, where Ascend adds it to the score")
@declare.refused("A quantized cache")
class PagedAttention(Primitive):
    """Attention of new tokens to a cache that `ReshapeAndCache` has filled."""

    def __init__(
        self,
        head_num: int,
        scale_value: float,
        kv_head_num: int,
        kv_cache_quant_mode: str = "DEFAULT",
        mask_mode: str = "MASK_DEFAULT",
        mla_v_dim: int = 0,
    ) -> None:
        super().__init__()
        self.head_num = head_num
        self.scale_value = scale_value
        self.kv_head_num = kv_head_num
        self.kv_cache_quant_mode = kv_cache_quant_mode
        self.mask_mode = mask_mode
        self.mla_v_dim = mla_v_dim

    def __call__(
        self,
        query: Tensor,
        key_cache: Tensor,
        value_cache: Tensor | None = None,
        block_tables: Tensor | None = None,
        context_lens: Tensor | None = None,
        antiquant_scale: None = None,
        antiquant_offset: None = None,
        attn_mask: Tensor | None = None,
        q_seq_lens: Tensor | None = None,
        alibi_mask: Tensor | None = None,
    ) -> Tensor:
        cache = key_cache, value_cache, block_tables, context_lens, antiquant_scale, antiquant_offset
        return paged_attention(
            query,
            *cache,
            attn_mask,
            q_seq_lens,
            alibi_mask,
            head_num=self.head_num,
            scale_value=self.scale_value,
            kv_head_num=self.kv_head_num,
            kv_cache_quant_mode=self.kv_cache_quant_mode,
            mask_mode=self.mask_mode,
            mla_v_dim=self.mla_v_dim,
        )


class PagedAttentionMask(PagedAttention):
    """`PagedAttention` with a bias, whose axes are (sequence, head, query, key)."""

    def __init__(
        self, head_num: int, scale_value: float, kv_head_num: int, kv_cache_quant_mode: str = "DEFAULT"
    ) -> None:
        super().__init__(head_num, scale_value, kv_head_num, kv_cache_quant_mode)

    def __call__(  # type: ignore[override]
        self,
        query: Tensor,
        key_cache: Tensor,
        value_cache: Tensor,
        block_tables: Tensor,
        context_lens: Tensor,
        antiquant_scale: None = None,
        antiquant_offset: None = None,
        alibi_mask: Tensor | None = None,
    ) -> Tensor:
        cache = key_cache, value_cache, block_tables, context_lens, antiquant_scale, antiquant_offset
        return super().__call__(query, *cache, alibi_mask=alibi_mask)
