"""Ascend's operators for a mixture of experts: choosing experts, sorting tokens by them, and merging the results."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.errors import op

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["moe_init_routing_v2", "moe_token_permute", "moe_token_unpermute"]


@op
def moe_gating_top_k_softmax(x: TensorBase, finished: TensorBase | None = None, k: int = 1) -> tuple[Tensor, ...]:
    """Each token's `k` largest probabilities, their experts, and the `row_idx` for `moe_init_routing`.

    A `finished` token goes to the expert one past the last.
    """
    logits = checks.rank("x", checks.floating("x", unwrap(x)), 2, 3)
    weights, experts = logits.softmax(-1).topk(checks.integer("k", k, at_least=0))
    if finished is not None:
        experts = experts.masked_fill(checks.boolean("finished", unwrap(finished)).unsqueeze(-1), logits.shape[-1])
    rows = torch.arange(experts.numel(), device=logits.device).view(k, *logits.shape[:-1]).movedim(0, -1)
    return wrap_all([weights, experts.int(), rows.int().contiguous()])


@op
@declare.no_effect("mapping_num mapping_table", "They matter only with `enable_expert_mapping`, which is refused")
def fused_add_topk_div(
    x: TensorBase,
    add_num: TensorBase,
    group_num: int,
    group_topk: int,
    n: int,
    k: int,
    activate_type: int = 0,
    is_norm: bool = True,
    scale: float = 2.5,
    mapping_num: None = None,
    mapping_table: None = None,
    enable_expert_mapping: bool = False,
) -> tuple[Tensor, ...]:
    """DeepSeek-V3's choice of `k` experts, from the `group_topk` groups whose best `n` score highest.

    A score is the sigmoid of `x`. `add_num` sways the choice, and not the weights.
    """
    checks.one_of("activate_type", activate_type, [0])
    checks.unsupported("enable_expert_mapping", enable_expert_mapping, False)
    scores = checks.rank("x", checks.floating("x", unwrap(x)), 2).float().sigmoid()
    groups = (scores + unwrap(add_num)).unflatten(1, (checks.integer("group_num", group_num, at_least=1), -1))
    chosen = groups.topk(n).values.sum(2).topk(group_topk).indices
    passed_over = torch.ones(groups.shape[:2], dtype=torch.bool, device=scores.device).scatter(1, chosen, False)
    experts = groups.masked_fill(passed_over.unsqueeze(2), -math.inf).flatten(1).topk(k).indices
    weights = scores.gather(1, experts)
    return wrap_all([weights / weights.sum(1, keepdim=True) * scale if is_norm else weights, experts.int()])


@op
def moe_token_permute(
    tokens: TensorBase, indices: TensorBase, num_out_tokens: int | None = None, padded_mode: bool = False
) -> tuple[Tensor, ...]:
    """A copy of each token for each of its experts, sorted by expert, and where each copy went."""
    checks.one_of("padded_mode", padded_mode, [False])
    t, experts = _routed("tokens", tokens, "indices", indices)
    order = experts.flatten().argsort(stable=True)
    kept = checks.integer("num_out_tokens", num_out_tokens or len(order), at_least=0)
    return wrap_all([t[order[:kept] // experts.shape[1]], order.argsort().int()])


@op
@declare.no_effect("restore_shape", "It matters only with `padded_mode`, which is refused")
def moe_token_unpermute(
    permuted_tokens: TensorBase,
    sorted_indices: TensorBase,
    probs: TensorBase | None = None,
    padded_mode: bool = False,
    restore_shape: Sequence[int] | None = None,
) -> Tensor:
    """Undo `moe_token_permute`, and sum each token's copies with the weights `probs`. A dropped copy counts as 0."""
    checks.one_of("padded_mode", padded_mode, [False])
    copies = _gathered(checks.rank("permuted_tokens", unwrap(permuted_tokens), 2), "sorted_indices", sorted_indices)
    if probs is None:
        return wrap(copies)
    weights = checks.rank("probs", unwrap(probs), 2)
    return wrap((copies.unflatten(0, weights.shape) * weights.unsqueeze(2)).sum(1).to(copies.dtype))


@op
def moe_init_routing(x: TensorBase, row_idx: TensorBase, expert_idx: TensorBase, active_num: int) -> tuple[Tensor, ...]:
    """The copies of the tokens sorted by expert, where the copy with each `row_idx` went, and the sorted experts."""
    t, experts = _routed("x", x, "expert_idx", expert_idx)
    in_order, order = experts.flatten().sort(stable=True)
    rows = checks.shape_is("row_idx", checks.indices("row_idx", unwrap(row_idx)), experts.shape).flatten()[order]
    kept = checks.integer("active_num", active_num, at_least=0) * experts.shape[1]
    return wrap_all([t[rows[:kept] % len(t)], rows.argsort().int(), in_order.int()])


@op
@declare.no_effect("expert_tokens_before_capacity_flag", "The counts are always filled in")
def moe_init_routing_v2(
    x: TensorBase,
    expert_idx: TensorBase,
    active_num: int,
    expert_capacity: int,
    expert_num: int,
    drop_pad_mode: int,
    expert_tokens_count_or_cumsum_flag: int,
    expert_tokens_before_capacity_flag: bool,
) -> tuple[Tensor, ...]:
    """`moe_token_permute`, then the tokens of each expert as running totals (flag 1) or counts, and then as counts.

    With `drop_pad_mode` each expert gets `expert_capacity` rows, and a copy beyond those goes to -1.
    """
    t, experts = _routed("x", x, "expert_idx", expert_idx)
    in_order, order = experts.flatten().sort(stable=True)
    ends = _ends(in_order, checks.integer("expert_num", expert_num, at_least=0))
    counts = ends.diff(prepend=ends.new_zeros(1))
    flag = checks.one_of("expert_tokens_count_or_cumsum_flag", expert_tokens_count_or_cumsum_flag, range(3))
    copies, places = t[order // experts.shape[1]], torch.arange(len(order), device=t.device)
    if checks.one_of("drop_pad_mode", drop_pad_mode, range(2)):
        ranks = torch.arange(checks.integer("expert_capacity", expert_capacity, at_least=1), device=t.device)
        sources = ((ends - counts).unsqueeze(1) + ranks).clamp(max=len(order) - 1)
        copies = copies[sources].masked_fill((ranks >= counts.unsqueeze(1)).unsqueeze(2), 0)
        places = places - (ends - counts)[in_order]
        places = torch.where(places < expert_capacity, in_order * expert_capacity + places, -1)
    else:
        copies = copies[: checks.integer("active_num", active_num, at_least=0) or None]
    return wrap_all([copies, places[order.argsort()].int(), (ends if flag == 1 else counts).int(), counts.int()])


@op
def moe_compute_expert_tokens(sorted_experts: TensorBase, num_expert: int) -> Tensor:
    """Where the rows of each expert end."""
    experts = checks.rank("sorted_experts", checks.indices("sorted_experts", unwrap(sorted_experts)), 1)
    return wrap(_ends(experts, checks.integer("num_expert", num_expert, at_least=1)).int())


@op
def moe_finalize_routing(
    expanded_x: TensorBase,
    x1: TensorBase,
    x2: TensorBase | None = None,
    bias: TensorBase | None = None,
    scales: TensorBase | None = None,
    expanded_row_idx: TensorBase | None = None,
    expanded_expert_idx: TensorBase | None = None,
) -> Tensor:
    """Undo `moe_init_routing`: `x1 + x2`, plus each token's copies with their experts' `bias`, weighted by `scales`."""
    total = checks.rank("x1", unwrap(x1), 2)
    copies = _gathered(unwrap(expanded_x), "expanded_row_idx", expanded_row_idx).unflatten(0, (-1, len(total)))
    if bias is not None:
        copies = copies + unwrap(bias)[checks.indices("expanded_expert_idx", unwrap(expanded_expert_idx)).T]
    if scales is not None:
        copies = copies * unwrap(scales).T.unsqueeze(2)
    return wrap((total if x2 is None else total + unwrap(x2)) + copies.sum(0))


def _routed(name: str, tokens: TensorBase, index_name: str, indices: TensorBase) -> tuple[torch.Tensor, torch.Tensor]:
    """The tokens, and a row of experts for each."""
    t = checks.rank(name, unwrap(tokens), 2)
    experts = checks.rank(index_name, checks.indices(index_name, unwrap(indices)), 1, 2)
    checks.shape_is(index_name, experts, (len(t), *experts.shape[1:]))
    return t, experts.unsqueeze(1) if experts.ndim == 1 else experts


def _ends(sorted_experts: torch.Tensor, count: int) -> torch.Tensor:
    return torch.searchsorted(sorted_experts, torch.arange(count, device=sorted_experts.device), right=True)


def _gathered(rows: torch.Tensor, name: str, indices: TensorBase | None) -> torch.Tensor:
    places = checks.rank(name, checks.indices(name, unwrap(indices)), 1)
    dropped = (places < 0) | (places >= len(rows))
    return rows[places.masked_fill(dropped, 0)].masked_fill(dropped.unsqueeze(1), 0)
