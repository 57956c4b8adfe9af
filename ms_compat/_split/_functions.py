"""torch's functions that run on pieces. torch differentiates each on its pieces, whichever kernels a device has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat._split import _mesh
from ms_compat._split._kernels import all_but, rule_for
from ms_compat._split._spread import Plan, broadcast


def _inner(t: torch.Tensor) -> str | None:
    """The label of an axis that is summed over. Only floating sums are added up over processes."""
    return "inner" if t.is_floating_point() else None


@rule_for(torch.matmul, torch.Tensor.matmul)
def _product(a: torch.Tensor, b: torch.Tensor) -> Plan | None:
    if min(a.ndim, b.ndim) < 2:
        return None
    left, right = [*broadcast(a.shape[:-2]), "rows", _inner(a)], [*broadcast(b.shape[:-2]), _inner(a), "columns"]
    return Plan({0: left, 1: right}, [[*range(2 - max(a.ndim, b.ndim), 0), "rows", "columns"]])


@rule_for(F.linear)
def _dense(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Plan | None:
    if weight.ndim != 2 or not x.ndim or (bias is not None and bias.shape != weight.shape[:1]):
        return None

    def on_pieces(dims: Any, x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        is_first_term = _mesh.position(dims.get("inner", ())) == 0
        return F.linear(x, weight, bias if bias is None or is_first_term else bias * 0)

    rows = range(x.ndim - 1)
    operands: dict[int, Any] = {0: [*rows, _inner(x)], 1: ["columns", _inner(x)]}
    return Plan(operands if bias is None else {**operands, 2: ["columns"]}, [[*rows, "columns"]], on_pieces)


def _rows_in_piece(dims: Any, table: torch.Tensor, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Where each id is in this piece of a table, and whether it is there. One that no piece has stays out of range."""
    rows, cut = len(table), dims["rows"]
    places = ids - rows * _mesh.position(cut)
    is_here = (places >= 0) & (places < rows)
    return torch.where(is_here, places, torch.where((ids < 0) | (ids >= rows * _mesh.count(cut)), ids, 0)), is_here


@rule_for(torch.index_select, torch.Tensor.index_select)
def _selecting(table: torch.Tensor, dim: int, ids: torch.Tensor) -> Plan | None:
    if ids.ndim != 1 or not table.ndim:
        return None
    dim, labels = dim % table.ndim, all_but(table.ndim, dim)

    def on_pieces(dims: Any, table: torch.Tensor, dim: int, ids: torch.Tensor) -> torch.Tensor:
        if "rows" not in dims:
            return table.index_select(dim, ids)
        places, is_here = _rows_in_piece(dims, table, ids)
        return torch.where(is_here.view(-1, *[1] * (table.ndim - 1)), table.index_select(0, places), 0)

    before = ["rows", *labels[1:]] if dim == 0 and table.is_floating_point() else labels
    return Plan({0: before, 2: ["ids"]}, [[*labels[:dim], "ids", *labels[dim + 1 :]]], on_pieces)


@rule_for(torch.embedding)
def _embedding(table: torch.Tensor, ids: torch.Tensor, padding: int = -1, by_frequency: bool = False) -> Plan | None:
    if by_frequency or table.ndim != 2:
        return None

    def on_pieces(dims: Any, table: torch.Tensor, ids: torch.Tensor, *rest: Any) -> torch.Tensor:
        if "rows" not in dims:
            return torch.embedding(table, ids, padding)
        places, is_here = _rows_in_piece(dims, table, ids)
        own_padding = padding - len(table) * _mesh.position(dims["rows"])
        found = torch.embedding(table, places, own_padding if 0 <= own_padding < len(table) else -1)
        return torch.where(is_here[..., None], found, 0)

    rows = "rows" if table.is_floating_point() else None
    return Plan({0: [rows, "columns"], 1: range(ids.ndim)}, [[*range(ids.ndim), "columns"]], on_pieces)


@rule_for(torch.gather, torch.Tensor.gather)
def _gathering(t: torch.Tensor, dim: int, index: torch.Tensor) -> Plan:
    return Plan(dict.fromkeys((0, 2), labels := all_but(t.ndim, dim)), [labels])


@rule_for(torch.layer_norm, torch.native_layer_norm, torch.rms_norm)
def _normalizing(t: torch.Tensor, shape: Sequence[int], *args: Any, **kwargs: Any) -> Plan:
    return Plan({0: (labels := all_but(t.ndim, *range(-len(shape), 0)))}, [labels] * 3)


@rule_for(F.layer_norm, F.rms_norm)
def _normalizing_by_keywords(t: torch.Tensor, shape: Sequence[int], **kwargs: Any) -> Plan | None:
    return _normalizing(t, shape)


@rule_for(F.scaled_dot_product_attention)
def _attending(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    mask: Any = None,
    dropout_p: float = 0.0,
    *rest: Any,
    **options: Any,
) -> Plan | None:
    """Each batch and each head by itself."""
    if dropout_p or options.get("attn_mask") is not None or not query.shape[:-2] == key.shape[:-2] == value.shape[:-2]:
        return None
    operands = [query, key, value, *([] if mask is None else [mask])]
    labels = {i: [*broadcast(t.shape[:-2]), None, None][-t.ndim :] for i, t in enumerate(operands)}
    return Plan(labels, [labels[0]])


@rule_for(F.conv2d, F.conv_transpose2d, F.max_pool2d, F.avg_pool2d, F.adaptive_avg_pool2d, F.interpolate)
def _each_image(t: torch.Tensor, *args: Any, **kwargs: Any) -> Plan | None:
    return Plan({0: (labels := ["batch", None, None, None])}, [labels]) if t.ndim == 4 else None


@rule_for(F.nll_loss)
def _picking_labels(scores: torch.Tensor, labels: torch.Tensor, **options: Any) -> Plan | None:
    """A mean is that over the whole batch's labels, however many each process has to ignore."""
    if scores.ndim != 2 or options.get("weight") is not None or scores.dtype not in (torch.float32, torch.float64):
        return None
    reduction = options.get("reduction", "mean")

    def on_pieces(dims: Any, scores: torch.Tensor, labels: torch.Tensor, **options: Any) -> torch.Tensor:
        if reduction != "mean":
            return F.nll_loss(scores, labels, **options)
        counted = (labels != options.get("ignore_index", -100)).sum().to(scores.dtype)
        total = _mesh.redistribute(counted, (), (), dims["batch"])
        return F.nll_loss(scores, labels, **{**options, "reduction": "sum"}) / total

    return Plan({0: ["batch", None], 1: ["batch"]}, [["batch"] if reduction == "none" else []], on_pieces)
