"""Multi-head attention."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
import torch.nn.functional as F

from ms_compat import log
from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, unwrap_optional, wrap
from ms_compat._core.dtypes import Type, float32, from_torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._ops import _fused

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["multi_head_attention_forward"]


def attend(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    bias: torch.Tensor | None,
    dropout: float,
    scale: float,
    causal: bool = False,
) -> torch.Tensor:
    """Attention over axes (batch, head, position, feature), without ever holding all the weights."""

    def fused(
        q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, bias: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, ...]:
        return (F.scaled_dot_product_attention(q, k, v, bias, dropout, causal, scale=scale),)

    def plain(
        q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, bias: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, ...]:
        if causal:
            bias = q.new_full((q.shape[2], k.shape[2]), -math.inf).triu(1)
        return (attention_weights(q, k, bias, dropout, scale) @ v,)

    tensors = (q, k, v) if bias is None else (q, k, v, bias)
    if dropout:  # which a second pass could not repeat. torch's CPU kernel is then the plain one too
        return (fused if q.is_cuda else plain)(*tensors)[0]
    return _fused.run(fused, plain, *tensors)[0]


def attention_weights(
    q: torch.Tensor, k: torch.Tensor, bias: torch.Tensor | None, dropout: float, scale: float
) -> torch.Tensor:
    """As in torch's kernels, a query that may see no key gets weights of zero."""
    scores = (q * scale) @ k.mT
    if bias is None:
        return torch.dropout(scores.softmax(-1), dropout, True)
    sees = (bias > -math.inf).any(-1, keepdim=True)
    return torch.dropout((scores + torch.where(sees, bias, 0)).softmax(-1) * sees, dropout, True)


def as_bias(hidden: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """What to add to the scores: minus infinity where a Bool mask is true, or a floating mask itself."""
    return (torch.where(hidden, -math.inf, 0.0) if hidden.dtype is torch.bool else hidden).to(dtype)


@op
@declare.no_effect("dtype", "The operands decide the type")
@declare.departure("`ops.multi_head_attention_forward` also takes `need_weights` and `batch_first`")
def multi_head_attention_forward(
    query: TensorBase,
    key: TensorBase,
    value: TensorBase,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: TensorBase | None,
    in_proj_bias: TensorBase | None,
    bias_k: TensorBase | None,
    bias_v: TensorBase | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: TensorBase,
    out_proj_bias: TensorBase | None,
    training: bool = True,
    key_padding_mask: TensorBase | None = None,
    attn_mask: TensorBase | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: TensorBase | None = None,
    k_proj_weight: TensorBase | None = None,
    v_proj_weight: TensorBase | None = None,
    static_k: TensorBase | None = None,
    static_v: TensorBase | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
    k_is_v: bool = False,
    q_is_k: bool = False,
    dtype: Type = float32,
    *,
    need_weights: bool = True,
    batch_first: bool = False,
) -> tuple[Tensor, ...]:
    """The output and, with `need_weights`, the attention weights. A Bool mask is true at the keys to hide."""
    shape = checks.rank("query", unwrap_exact(query), 2, 3).shape
    checks.one_of("the last axis of query", shape[-1], [embed_dim_to_check])
    head_dim, remainder = divmod(shape[-1], checks.integer("num_heads", num_heads, at_least=1))
    if remainder:
        raise ValueError(f"'num_heads' must divide the embedding's {shape[-1]} features, but got {num_heads}.")
    checks.shape_is("value", unwrap_exact(value), (*unwrap_exact(key).shape[:-1], unwrap_exact(value).shape[-1]))
    if k_is_v and not use_separate_proj_weight:
        key = value = query if q_is_k else key
    checks.rank("key", unwrap_exact(key), len(shape))
    matrices = [q_proj_weight, k_proj_weight, v_proj_weight] if use_separate_proj_weight else [in_proj_weight]
    is_batched = len(shape) == 3

    def heads(t: torch.Tensor) -> torch.Tensor:
        t = t.unsqueeze(0) if not is_batched else t if batch_first else t.transpose(0, 1)
        return t.unflatten(2, (num_heads, head_dim)).transpose(1, 2)

    q, k, v = map(heads, _project((query, key, value), matrices, unwrap_optional(in_proj_bias)))
    batch, queries = q.shape[0], q.shape[2]
    k, v = (
        t if static is None else checks.rank("static_k", unwrap(static), 3).unflatten(0, (batch, num_heads))
        for t, static in ((k, static_k), (v, static_v))
    )
    checks.shape_is("key", k, (batch, num_heads, k.shape[2], head_dim))
    mask = _mask(attn_mask, key_padding_mask, (batch, num_heads, queries, k.shape[2]), is_batched)

    given = k.shape[2]
    if bias_k is not None or bias_v is not None:
        if bias_k is None or bias_v is None or static_k is not None or static_v is not None:
            raise ValueError("'bias_k' and 'bias_v' must come together, and without 'static_k' and 'static_v'.")
        k, v = (
            torch.cat([t, unwrap(extra).view(num_heads, 1, head_dim).expand(batch, -1, -1, -1)], 2)
            for t, extra in ((k, bias_k), (v, bias_v))
        )
    if add_zero_attn:
        k, v = F.pad(k, (0, 0, 0, 1)), F.pad(v, (0, 0, 0, 1))
    bias = None if mask is None else as_bias(mask, q.dtype)
    if bias is not None and k.shape[2] > given:
        bias = F.pad(bias, (0, k.shape[2] - given))
    if is_causal:
        _warn_once("'is_causal' hides nothing: it drops the masks, and adds 1 to the scores of earlier keys")
        bias = q.new_ones(queries, k.shape[2]).tril()

    dropout, scale = checks.real("dropout_p", dropout_p, 0, 1) if training else 0.0, head_dim**-0.5
    if need_weights:
        weights = attention_weights(q, k, bias, dropout, scale)
        y = weights @ v
    else:
        y = attend(q, k, v, bias, dropout, scale)
    y = y.transpose(1, 2) if batch_first or not is_batched else y.permute(2, 0, 1, 3)
    output = wrap(_linear(y.reshape(shape), unwrap(out_proj_weight), unwrap_optional(out_proj_bias)))
    if not need_weights:
        return (output,)
    weights = weights.mean(1) if average_attn_weights else weights
    return output, wrap(weights if is_batched else weights.squeeze(0))


def _linear(x: torch.Tensor, w: torch.Tensor, b: torch.Tensor | None) -> torch.Tensor:
    if x.dtype is w.dtype:
        return F.linear(x, w, b)
    dtype = torch.promote_types(x.dtype, w.dtype)
    return F.linear(x.to(dtype), w.to(dtype), None if b is None else b.to(dtype))


def _project(
    inputs: Sequence[TensorBase], matrices: Sequence[Any], bias: torch.Tensor | None
) -> Sequence[torch.Tensor]:
    """The queries, keys and values, from one packed matrix or three."""
    if any(matrix is None for matrix in matrices):
        raise ValueError("'in_proj_weight' must be given or, with 'use_separate_proj_weight', the three others.")
    weights: Sequence[torch.Tensor] = [unwrap(matrix) for matrix in matrices]
    if len(weights) == 1:
        if unwrap_exact(inputs[0]) is unwrap_exact(inputs[1]) is unwrap_exact(inputs[2]):
            return _linear(unwrap(inputs[0]), weights[0], bias).chunk(3, -1)
        weights = weights[0].chunk(3)
    return list(map(_linear, map(unwrap, inputs), weights, [None] * 3 if bias is None else bias.chunk(3)))


def _mask(
    attn_mask: TensorBase | None,
    key_padding_mask: TensorBase | None,
    shape: tuple[int, int, int, int],
    is_batched: bool,
) -> torch.Tensor | None:
    """Both masks as one, which broadcasts to the `shape` of the scores. `attn_mask` decides its type."""
    batch, heads, queries, keys = shape
    mask = None
    if attn_mask is not None:
        mask = unwrap(attn_mask)
        mask = _bool_or_floating("attn_mask", untaped(mask).bool() if mask.dtype is torch.uint8 else mask)
        checks.shape_is("attn_mask", mask, (batch * heads, queries, keys) if mask.ndim == 3 else (queries, keys))
        mask = mask.unflatten(0, (batch, heads)) if mask.ndim == 3 else mask
    if key_padding_mask is None:
        return mask
    padding = _bool_or_floating("key_padding_mask", unwrap(key_padding_mask))
    padding = checks.shape_is("key_padding_mask", padding, (batch, keys) if is_batched else (keys,))
    padding = padding.reshape(batch, 1, 1, keys)
    if mask is None:
        return padding
    if mask.dtype is torch.bool:
        return mask.logical_or(padding)
    if padding.dtype is torch.bool:
        _warn_once("a Bool 'key_padding_mask' beside a floating 'attn_mask' hides nothing: it adds 1 to those scores")
    return mask + padding


def _bool_or_floating(name: str, mask: torch.Tensor) -> torch.Tensor:
    if mask.dtype is not torch.bool and not mask.is_floating_point():
        raise ValueError(f"'{name}' must be of type Bool or floating, but got {from_torch_dtype(mask.dtype)}.")
    return untaped(mask) if mask.dtype is torch.bool else mask


@functools.cache
def _warn_once(quirk: str) -> None:
    """Weights that were trained on MindSpore expect its numbers, so these faults of all its back ends are kept."""
    log.warning(f"In multi-head attention, as in MindSpore, {quirk}.")
