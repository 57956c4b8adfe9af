"""The fused operators of language models."""

from ms_compat._core import checks
from ms_compat._ops.linalg import grouped
from ms_compat._ops.nn import experts, flash_attention, paged_attention
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Configured, Table


def _format_cast(input: Tensor, acl_format: int) -> Tensor:
    """A format says how Ascend lays the values out in memory, and changes none of them."""
    checks.one_of("acl_format", acl_format, (0, 1, 2, 3, 4, 27, 29, 30, 32, 33))
    return checks.instance("input", input, Tensor)


TABLE: Table = {
    "FormatCast": _format_cast,
    "FusedAddTopKDiv": experts.fused_add_topk_div,
    "GroupedMatmul": Configured(grouped.grouped_matmul, "split_item group_type transpose_a transpose_b"),
    "GroupedMatmulV4": grouped.grouped_matmul_v4,
    "IncreFlashAttention": Configured(
        flash_attention.incre_flash_attention,
        "num_heads input_layout scale_value num_key_value_heads block_size inner_precise",
    ),
    "MoeComputeExpertTokens": experts.moe_compute_expert_tokens,
    "MoeFinalizeRouting": experts.moe_finalize_routing,
    "MoeGatingTopKSoftmax": experts.moe_gating_top_k_softmax,
    "MoeInitRouting": experts.moe_init_routing,
    "MoeInitRoutingV2": experts.moe_init_routing_v2,
    "MoeTokenPermute": experts.moe_token_permute,
    "MoeTokenUnpermute": experts.moe_token_unpermute,
    "PromptFlashAttention": Configured(
        flash_attention.prompt_flash_attention,
        "num_heads scale_value pre_tokens next_tokens input_layout num_key_value_heads sparse_mode inner_precise",
    ),
    "RotaryPositionEmbedding": flash_attention.rotary_position_embedding,
}

FUNCTIONS = {
    "apply_rotary_pos_emb_": paged_attention.apply_rotary_pos_emb_,
    "format_cast": _format_cast,
    "fused_add_topk_div": experts.fused_add_topk_div,
    "grouped_matmul": grouped.grouped_matmul,
    "grouped_matmul_v4": grouped.grouped_matmul_v4,
    "moe_compute_expert_tokens": experts.moe_compute_expert_tokens,
    "moe_finalize_routing": experts.moe_finalize_routing,
    "moe_init_routing": experts.moe_init_routing,
    "reshape_and_cache": paged_attention.reshape_and_cache,
}

LEFT_OUT = """
    DynamicQuantExt FlashAttentionScoreGrad KVCacheScatterUpdate MoeDistributeCombine MoeDistributeDispatch
    QuantBatchMatmul QuantV2 WeightQuantBatchMatmul
"""
"""Ascend's kernels for quantized weights and for its own interconnect, and the gradient that goes with its forward."""
