"""Ascend's operators for serving a language model: a cache of keys and values in blocks, and attention over it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import aliasing, checks
from ms_compat._core.base import ParameterBase, TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.errors import op
from ms_compat._ops.nn.attention import as_bias, attend
from ms_compat._ops.nn.flash_attention import quarter_turn

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


@op
def apply_rotary_pos_emb_(
    query: TensorBase, key: TensorBase, cos: TensorBase, sin: TensorBase, position_ids: TensorBase, cos_format: int = 0
) -> tuple[Tensor, Tensor]:
    """Rotate the heads of each token. An even `cos_format` pairs the halves of a head, and an odd one neighbours.

    In formats 0 and 1, `position_ids` picks each token's row of `cos` and `sin`. In 2 and 3 it has the length of each
    sequence, and there is either a row for each token, or one for each position in a sequence.
    """
    q, k = checks.rank("query", checks.floating("query", unwrap(query)), 2, 3, 4), unwrap(key)
    cosines, sines = checks.rank("cos", unwrap(cos), 2), unwrap(sin)
    checks.shape_is("sin", sines, cosines.shape)
    tokens = q.shape[:1] if q.ndim == 2 else q.shape[:2]
    given = checks.indices("position_ids", unwrap(position_ids))
    if checks.one_of("cos_format", cos_format, range(4)) < 2:
        rows = (given.view(-1, tokens[1]) if len(tokens) == 2 else given.flatten()).expand(tokens)
    else:
        rows = _rows(tokens, given.flatten(), sines)
    cosines, sines = cosines[rows].unsqueeze(-2), sines[rows].unsqueeze(-2)

    def rotated(x: torch.Tensor) -> Tensor:
        heads = x.reshape(*tokens, -1, cosines.shape[-1])
        return wrap((heads * cosines + quarter_turn(heads, cos_format % 2 == 1) * sines).to(x.dtype).reshape(x.shape))

    return rotated(q), rotated(k)


def _rows(tokens: torch.Size, lengths: torch.Tensor, sines: torch.Tensor) -> torch.Tensor:
    """Each token's row, whether the sequences are padded to one length or laid end to end."""
    each = torch.arange(tokens.numel(), device=sines.device)
    if len(tokens) == 2 and tokens[0] == len(lengths):
        return (each if len(sines) == len(each) else each % tokens[1]).view(tokens)
    if len(sines) == len(each) == len(lengths):
        return each.view(tokens)
    ends = lengths.cumsum(0)
    starts = ends - lengths
    positions = each - starts[torch.searchsorted(ends[:-1], each, right=True)]
    if len(sines) == len(each):  # rows for whole sequences begin again with each, and those of a table do not
        is_table = (ends[-1] == len(each)) & (sines[starts.clamp(max=len(each) - 1)] != sines[0]).any()
        positions = torch.where(is_table, positions, each)
    return positions.view(tokens)


@op
def reshape_and_cache(
    key: TensorBase,
    value: TensorBase | None = None,
    key_cache: TensorBase | None = None,
    value_cache: TensorBase | None = None,
    slot_mapping: TensorBase | None = None,
) -> Tensor:
    """Write each token to its slot, which counts through all the blocks. A negative slot is padding.

    The write goes to the caches' own memory, in a graph too. The result only serves `ops.depend`.
    """
    slots = checks.indices("slot_mapping", unwrap(slot_mapping)).flatten()
    (real,) = torch.where(slots >= 0)
    slots = slots[real]
    for name, new, cache in [("key", key, key_cache), ("value", value, value_cache)][: 1 + (value is not None)]:
        memory = aliasing.storage(cache) if isinstance(cache, ParameterBase) else unwrap_exact(cache).detach()
        blocks, size = checks.rank(f"{name}_cache", memory, 3, 4).shape[:2]
        if memory.is_cuda and len(slots) and slots.max() >= blocks * size:  # the kernel would bring the GPU down
            raise IndexError(f"'slot_mapping' must be below {blocks * size}, but has {int(slots.max())}.")
        rows = unwrap_exact(new).detach().reshape(-1, *memory.shape[2:])
        checks.same_dtype(name, rows, f"{name}_cache", memory)
        memory[slots // size, slots % size] = rows[real]
    key._is_cached = True
    return wrap(unwrap_exact(key))


@op
def paged_attention(
    query: TensorBase,
    key_cache: TensorBase,
    value_cache: TensorBase | None = None,
    block_tables: TensorBase | None = None,
    context_lens: TensorBase | None = None,
    antiquant_scale: None = None,
    antiquant_offset: None = None,
    attn_mask: TensorBase | None = None,
    q_seq_lens: TensorBase | None = None,
    alibi_mask: TensorBase | None = None,
    *,
    head_num: int,
    scale_value: float,
    kv_head_num: int,
    kv_cache_quant_mode: str = "DEFAULT",
    mask_mode: str = "MASK_DEFAULT",
    mla_v_dim: int = 0,
) -> Tensor:
    """Attention of each sequence's new tokens to the first `context_lens` slots of the blocks in its table.

    `q_seq_lens` counts the new tokens. `attn_mask` has a row for each, which is nonzero at the keys to hide. With
    `mla_v_dim`, the values are that many of the keys' first features.
    """
    checks.absent(antiquant_scale=antiquant_scale, antiquant_offset=antiquant_offset)
    checks.one_of("kv_cache_quant_mode", kv_cache_quant_mode, ("DEFAULT", "PERTOKEN"))
    is_causal = checks.one_of("mask_mode", mask_mode, ("MASK_DEFAULT", "TRAPEZOIDAL")) == "TRAPEZOIDAL"
    given = checks.floating("query", unwrap(query))
    keys = _with_heads("key_cache", key_cache, kv_head_num, given)
    values = keys[..., :mla_v_dim] if mla_v_dim else _with_heads("value_cache", value_cache, kv_head_num, given)
    q = given.reshape(-1, checks.integer("head_num", head_num, at_least=1), keys.shape[3])
    tables = checks.rank("block_tables", checks.indices("block_tables", unwrap(block_tables)), 2)
    lengths = checks.indices("context_lens", unwrap(context_lens)).flatten()
    longest = checks.integer("the longest of 'context_lens'", int(lengths.max()), at_least=1)
    if longest > tables.shape[1] * keys.shape[1]:
        raise ValueError(f"'context_lens' has {longest}, but a table has only {tables.shape[1] * keys.shape[1]} slots.")
    counts = [len(q) // len(lengths)] * len(lengths) if q_seq_lens is None else unwrap(q_seq_lens).flatten().tolist()
    if (sum(counts), len(counts)) != (len(q), len(lengths)) or len(tables) != len(lengths):
        raise ValueError(f"{len(q)} queries, {len(tables)} tables and {len(lengths)} lengths do not fit {counts}.")

    places = torch.arange(longest, device=q.device)
    unused = places >= lengths.unsqueeze(1)
    slots = places.masked_fill(unused, 0)  # a slot that was never written may hold NaN
    blocks, slots = tables.gather(1, slots // keys.shape[1]), slots % keys.shape[1]
    sizes = torch.tensor(counts, device=q.device)
    hidden = unused.repeat_interleave(sizes, 0, output_size=len(q))
    if is_causal:
        behind = (lengths - sizes.cumsum(0)).repeat_interleave(sizes, output_size=len(q))
        hidden = hidden | (places > (behind + torch.arange(len(q), device=q.device)).unsqueeze(1))
    elif attn_mask is not None:
        hidden = hidden | (checks.rank("attn_mask", unwrap(attn_mask), 2)[:, :longest] != 0)
    bias = as_bias(hidden, q.dtype).unsqueeze(1)
    if alibi_mask is not None:
        slopes = unwrap(alibi_mask)[..., :longest].to(q.dtype)
        bias = bias + (slopes.transpose(1, 2).flatten(0, 1) if slopes.ndim == 4 else slopes.unsqueeze(1))

    def of_items(q: torch.Tensor, bias: torch.Tensor, items: slice) -> torch.Tensor:
        return _grouped(q, keys[blocks[items], slots[items]], values[blocks[items], slots[items]], bias, scale_value)

    if len(set(counts)) == 1:
        y = of_items(q, bias, slice(None))
    else:
        parts = enumerate(zip(q.split(counts), bias.split(counts), strict=True))
        y = torch.cat([of_items(*part, slice(i, i + 1)) for i, part in parts if counts[i]])
    return wrap(y.reshape(*given.shape[:-1], -1))


def _with_heads(name: str, cache: TensorBase | None, heads: int, query: torch.Tensor) -> torch.Tensor:
    """A cache with the axes (block, slot, head, feature)."""
    t = checks.rank(name, unwrap(cache), 3, 4)
    checks.same_dtype("query", query, name, t)
    return t.flatten(2).unflatten(2, (checks.integer("kv_head_num", heads, at_least=1), -1))


def _grouped(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, bias: torch.Tensor, scale: float) -> torch.Tensor:
    """`q` and `bias` have a row for each token. The heads that share a key head count as further queries of it."""
    items, heads = len(k), k.shape[2]

    def folded(t: torch.Tensor) -> torch.Tensor:
        return t.unflatten(1, (heads, -1)).unflatten(0, (items, -1)).transpose(1, 2).flatten(2, 3)

    y = attend(folded(q), k.transpose(1, 2), v.transpose(1, 2), folded(bias.expand(-1, q.shape[1], -1)), 0.0, scale)
    return y.unflatten(2, (len(q) // items, -1)).transpose(1, 2).reshape(*q.shape[:2], -1)
