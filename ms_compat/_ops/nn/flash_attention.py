"""Ascend's fused attention operators. A mask is true, or nonzero, at the keys to hide."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._ops.nn.attention import as_bias, attend, attention_weights

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["flash_attention_score", "incre_flash_attention", "prompt_flash_attention", "rotary_position_embedding"]

Lengths: TypeAlias = TensorBase | Sequence[int] | None

UNLIMITED = 2**31 - 1
_DEFAULT_MASK, _WHOLE_MASK, _CAUSAL_FROM_START, _CAUSAL_FROM_END, _BAND = range(5)  # the values of `sparse_mode`


@op
@declare.no_effect("inner_precise", "It tunes Ascend's kernel")
@declare.refused('`sparse_mode` from 5, and `real_shift` or `drop_mask` in the layouts "TND" and "TH"')
def flash_attention_score(
    query: TensorBase,
    key: TensorBase,
    value: TensorBase,
    head_num: int,
    real_shift: TensorBase | None = None,
    drop_mask: TensorBase | None = None,
    padding_mask: None = None,
    attn_mask: TensorBase | None = None,
    prefix: None = None,
    actual_seq_qlen: Lengths = None,
    actual_seq_kvlen: Lengths = None,
    keep_prob: float = 1.0,
    scalar_value: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    inner_precise: int = 0,
    input_layout: str = "BSH",
    sparse_mode: int = 0,
) -> Tensor:
    """Attention with dropout, by the bits of `drop_mask` if that is given. `real_shift` is added before the scaling.

    In the layouts "TND" and "TH" the items are joined. `actual_seq_*` give their ends in the first, and their lengths
    in the second, where a mask stands for a causal one. With no mask, `next_tokens=0` counts only for keys that have
    gone to a paged cache: Ascend's inference kernel honours it, and its training kernel does not.
    """
    checks.absent(padding_mask=padding_mask, prefix=prefix)
    checks.one_of("input_layout", input_layout, ("BSH", "BNSD", "SBH", "BSND", "TND", "TH"))
    q, k, v = _heads(query, key, value, input_layout, head_num)
    dropout = 1 - checks.real("keep_prob", keep_prob, 0, 1, "(]")
    is_masked = attn_mask is not None
    if input_layout == "TH" and is_masked:
        sparse_mode = _CAUSAL_FROM_END
    elif not is_masked and next_tokens == 0 and sparse_mode == _DEFAULT_MASK and getattr(key, "_is_cached", False):
        sparse_mode, is_masked = _CAUSAL_FROM_END, True

    def of_item(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
        surplus = k.shape[2] - q.shape[2]
        is_causal = is_masked and (sparse_mode == _CAUSAL_FROM_START or (sparse_mode, surplus) == (_CAUSAL_FROM_END, 0))
        if is_causal and real_shift is None and drop_mask is None:
            return attend(q, k, v, None, dropout, scalar_value, causal=True)
        mask = query if is_masked and attn_mask is None else attn_mask  # a causal mode does not read its mask
        hidden = _hidden(q, k, mask, sparse_mode, pre_tokens, next_tokens, surplus)
        bias = _bias(q, k, hidden, "real_shift", real_shift, scalar_value)
        if drop_mask is None:
            return attend(q, k, v, bias, dropout, scalar_value)
        weights = attention_weights(q, k, bias, 0.0, scalar_value)
        return (weights * _bits(unwrap(drop_mask), weights.shape) / keep_prob) @ v

    if input_layout[0] != "T":
        checks.absent(actual_seq_qlen=actual_seq_qlen, actual_seq_kvlen=actual_seq_kvlen)
        return _in_layout(of_item(q, k, v), input_layout)
    checks.absent(real_shift=real_shift, drop_mask=drop_mask)
    sizes = _sizes if input_layout == "TND" else checks.integers
    queries, keys = sizes("actual_seq_qlen", actual_seq_qlen), sizes("actual_seq_kvlen", actual_seq_kvlen)
    items = zip(q.split(queries, 2), k.split(keys, 2), v.split(keys, 2), strict=True)
    return _in_layout(torch.cat([of_item(*item) for item in items], 2), input_layout)


def _bits(packed: torch.Tensor, shape: torch.Size) -> torch.Tensor:
    """A bit for each element, lowest first."""
    places = torch.arange(8, dtype=torch.uint8, device=packed.device)
    return (packed.reshape(-1, 1) >> places & 1).flatten()[: shape.numel()].view(shape)


@op
@declare.no_effect("inner_precise", "It tunes Ascend's kernel")
@declare.refused("`pse_shift` with a scale other than 1, since MindSpore's manual gives both orders")
def prompt_flash_attention(
    query: TensorBase,
    key: TensorBase,
    value: TensorBase,
    attn_mask: TensorBase | None = None,
    actual_seq_lengths: Lengths = None,
    actual_seq_lengths_kv: Lengths = None,
    pse_shift: TensorBase | None = None,
    deq_scale1: None = None,
    quant_scale1: None = None,
    deq_scale2: None = None,
    quant_scale2: None = None,
    quant_offset2: None = None,
    num_heads: int = 1,
    scale_value: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = 0,
    input_layout: str = "BSH",
    num_key_value_heads: int = 0,
    sparse_mode: int = 0,
    inner_precise: int = 1,
) -> Tensor:
    """Attention over a whole prompt. Queries past an item's length give zeros."""
    checks.absent(deq_scale1=deq_scale1, deq_scale2=deq_scale2)
    checks.absent(quant_scale1=quant_scale1, quant_scale2=quant_scale2, quant_offset2=quant_offset2)
    checks.one_of("input_layout", input_layout, ("BSH", "BNSD"))
    q, k, v = _heads(query, key, value, input_layout, num_heads, num_key_value_heads or num_heads)
    queries = _lengths("actual_seq_lengths", actual_seq_lengths, q)
    keys = _lengths("actual_seq_lengths_kv", actual_seq_lengths_kv, k)
    hidden = _hidden(q, k, attn_mask, sparse_mode, pre_tokens, next_tokens, keys - queries)
    if actual_seq_lengths is not None or actual_seq_lengths_kv is not None:
        outside = (_positions(q).unsqueeze(1) >= queries) | (_positions(k) >= keys)
        hidden = outside if hidden is None else hidden | outside
    bias = _bias(q, k, hidden, "pse_shift", pse_shift, scale_value)
    return _in_layout(attend(q, k, v, bias, 0.0, scale_value), input_layout)


@op
@declare.no_effect("inner_precise", "It tunes Ascend's kernel")
@declare.no_effect("block_size", "It matters only with `block_table`, which is refused")
@declare.refused("`pse_shift` with a scale other than 1, since MindSpore's manual gives both orders")
def incre_flash_attention(
    query: TensorBase,
    key: Sequence[TensorBase],
    value: Sequence[TensorBase],
    attn_mask: TensorBase | None = None,
    actual_seq_lengths: Lengths = None,
    pse_shift: TensorBase | None = None,
    dequant_scale1: None = None,
    quant_scale1: None = None,
    dequant_scale2: None = None,
    quant_scale2: None = None,
    quant_offset2: None = None,
    antiquant_scale: None = None,
    antiquant_offset: None = None,
    block_table: None = None,
    num_heads: int = 1,
    input_layout: str = "BSH",
    scale_value: float = 1.0,
    num_key_value_heads: int = 0,
    block_size: int = 0,
    inner_precise: int = 1,
    kv_padding_size: None = None,
) -> Tensor:
    """Attention of one new token to a cache. `key` and `value` are lists of one tensor, or of one for each item."""
    checks.absent(dequant_scale1=dequant_scale1, dequant_scale2=dequant_scale2)
    checks.absent(quant_scale1=quant_scale1, quant_scale2=quant_scale2, quant_offset2=quant_offset2)
    checks.absent(antiquant_scale=antiquant_scale, antiquant_offset=antiquant_offset)
    checks.absent(block_table=block_table, kv_padding_size=kv_padding_size)
    checks.one_of("input_layout", input_layout, ("BSH", "BNSD"))
    caches = _joined("key", key), _joined("value", value)
    q, k, v = _heads(query, *caches, input_layout, num_heads, num_key_value_heads or num_heads)
    checks.one_of("the number of queries", q.shape[2], [1])
    hidden = _positions(k) >= _lengths("actual_seq_lengths", actual_seq_lengths, k)
    if attn_mask is not None:
        hidden = hidden | unwrap(attn_mask).bool().reshape(len(q), 1, 1, -1)[..., : k.shape[2]]
    bias = _bias(q, k, hidden, "pse_shift", pse_shift, scale_value)
    return _in_layout(attend(q, k, v, bias, 0.0, scale_value), input_layout)


@op
def rotary_position_embedding(x: TensorBase, cos: TensorBase, sin: TensorBase, mode: int = 0) -> Tensor:
    """Rotate pairs of features. Mode 0 pairs the two halves of the last axis, and mode 1 pairs neighbours."""
    t, cosines, sines = checks.rank("x", checks.floating("x", unwrap(x)), 4), unwrap(cos), unwrap(sin)
    checks.same_dtype("x", t, "cos", cosines)
    checks.same_dtype("x", t, "sin", sines)
    turned = quarter_turn(t, checks.one_of("mode", mode, (0, 1)) == 1)
    return wrap(t * cosines.expand_as(t) + turned * sines.expand_as(t))


def quarter_turn(t: torch.Tensor, pairs_neighbours: bool) -> torch.Tensor:
    """Each pair of features, turned by a right angle."""
    shape, axis = ((-1, 2), -1) if pairs_neighbours else ((2, -1), -2)
    first, second = t.unflatten(-1, shape).unbind(axis)
    return torch.stack([-second, first], axis).flatten(-2)


def _joined(name: str, tensors: Sequence[TensorBase]) -> Tensor:
    parts = [unwrap(t) for t in checks.instance(name, tensors, tuple, list)]
    return wrap(parts[0] if len(parts) == 1 else torch.cat(parts))


def _heads(
    query: TensorBase, key: TensorBase, value: TensorBase, layout: str, heads: int, key_heads: int | None = None
) -> tuple[torch.Tensor, ...]:
    """The operands with axes (batch, head, position, feature). A group of query heads may share a key head."""
    operands = {"query": query, "key": key, "value": value}
    q, k, v = (checks.rank(name, checks.floating(name, unwrap(x)), len(layout)) for name, x in operands.items())
    checks.same_dtype("query", q, "key", k)
    checks.same_dtype("query", q, "value", v)
    if layout.endswith("H"):
        q = q.unflatten(-1, (checks.integer("the number of heads", heads, at_least=1), -1))
        k = k.unflatten(-1, (-1, q.shape[-1]))
        v = v.unflatten(-1, (k.shape[-2], -1))
    if layout[0] == "T":
        q, k, v = (t.unsqueeze(0) for t in (q, k, v))
    q, k, v = (t.permute(_order(layout)) for t in (q, k, v))
    group, remainder = divmod(q.shape[1], k.shape[1])
    if remainder or q.shape[1] != heads or key_heads not in (None, k.shape[1]):
        raise ValueError(
            f"there are {q.shape[1]} query heads and {k.shape[1]} key heads, which do not fit the settings."
        )
    return (q, k, v) if group == 1 else (q, k.repeat_interleave(group, 1), v.repeat_interleave(group, 1))


def _order(layout: str) -> list[int]:
    """Where each of the axes B, N, S and D is, once H has become N and D, and T has become B and S."""
    return [layout.replace("H", "ND").replace("T", "BS").index(axis) for axis in "BNSD"]


def _in_layout(y: torch.Tensor, layout: str) -> Tensor:
    y = y.movedim((0, 1, 2, 3), _order(layout))
    y = y.flatten(2) if layout.endswith("H") else y
    return wrap(y.squeeze(0) if layout[0] == "T" else y)


def _sizes(name: str, ends: Lengths) -> tuple[int, ...]:
    return tuple(end - start for start, end in itertools.pairwise((0, *checks.integers(name, ends))))


def _positions(t: torch.Tensor) -> torch.Tensor:
    return torch.arange(t.shape[2], device=t.device)


def _lengths(name: str, lengths: Any, t: torch.Tensor) -> torch.Tensor:
    """The length of each item of `t`, which broadcasts against the scores."""
    if isinstance(lengths, TensorBase):
        return checks.indices(name, unwrap(lengths)).reshape(-1, 1, 1, 1)
    return torch.tensor(t.shape[2] if lengths is None else checks.integers(name, lengths), device=t.device).view(
        -1, 1, 1, 1
    )


def _hidden(
    q: torch.Tensor,
    k: torch.Tensor,
    attn_mask: TensorBase | None,
    sparse_mode: int,
    pre_tokens: int,
    next_tokens: int,
    surplus: int | torch.Tensor,
) -> torch.Tensor | None:
    """Which keys each query must not see, given that there are `surplus` more keys than queries."""
    if checks.integer("sparse_mode", sparse_mode, at_least=0) > _BAND:
        raise NotImplementedError(f"ms_compat supports 'sparse_mode' up to {_BAND}, but got {sparse_mode}.")
    if attn_mask is None:
        if sparse_mode != _DEFAULT_MASK:
            raise ValueError(f"'attn_mask' must be given when 'sparse_mode' is {sparse_mode}.")
        return None
    ahead = _positions(k) - _positions(q).unsqueeze(1)
    if sparse_mode in (_CAUSAL_FROM_END, _BAND):
        ahead = ahead - surplus
    if sparse_mode in (_CAUSAL_FROM_START, _CAUSAL_FROM_END):  # the mask is then a fixed triangle
        return ahead > 0
    outside = (ahead > next_tokens) | (ahead < -pre_tokens)
    if sparse_mode == _BAND:
        return outside
    mask = checks.rank("attn_mask", unwrap(attn_mask), 2, 3, 4).bool()
    mask = checks.shape_is("attn_mask", mask, (*mask.shape[:-2], *outside.shape))
    mask = mask.unsqueeze(1) if mask.ndim == 3 else mask
    return mask if sparse_mode == _WHOLE_MASK else mask | outside


def _bias(
    q: torch.Tensor, k: torch.Tensor, hidden: torch.Tensor | None, name: str, shift: TensorBase | None, scale: float
) -> torch.Tensor | None:
    bias = None if hidden is None else as_bias(hidden, q.dtype)
    if shift is None:
        return bias
    if scale != 1 and name != "real_shift":
        raise NotImplementedError(f"ms_compat supports '{name}' only with a scale of 1. Scale the query instead.")
    given = checks.rank(name, unwrap(shift), 4)[:, :, : q.shape[2], : k.shape[2]].to(q.dtype) * scale
    checks.shape_is(name, given, (len(given), *q.shape[1:3], k.shape[2]))
    return given if bias is None else bias + given
