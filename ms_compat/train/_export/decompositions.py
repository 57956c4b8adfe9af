"""ATen operators that torch's ONNX exporter lacks or gets wrong, in terms of those that it has."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch
import torch.nn.functional as F

from ms_compat._core.aten import aten
from ms_compat._ops.nn.attention import attention_weights
from ms_compat.train._export.tracing import all_nodes

Form = TypeVar("Form", bound=Callable[..., Any])

TABLE: dict[Any, Callable[..., Any]] = {}


def applied(program: torch.export.ExportedProgram) -> torch.export.ExportedProgram:
    """This traces the program again, so it is done only where there is need."""
    is_needed = any(node.target in TABLE for node in all_nodes(program))
    return program.run_decompositions(TABLE) if is_needed else program


def _decomposes(*operators: Any) -> Callable[[Form], Form]:
    def register(function: Form) -> Form:
        TABLE.update(dict.fromkeys(operators, function))
        return function

    return register


# Pooling.


@_decomposes(aten.avg_pool2d.default, aten.avg_pool3d.default)
def _avg_pool(
    x: torch.Tensor,
    kernel_size: list[int],
    stride: Sequence[int] = (),
    padding: Sequence[int] = (0,),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Any:
    """The exporter ignores `divisor_override`."""
    if divisor_override is None:
        return NotImplemented
    pool, rank = (F.avg_pool2d, 2) if len(kernel_size) == 2 else (F.avg_pool3d, 3)
    stride, padding = _per_axis(stride or kernel_size, rank), _per_axis(padding, rank)
    lengths = pool(x, kernel_size, stride, padding, ceil_mode).shape[-rank:]
    sides = [side for pad, step in zip(padding, stride, strict=True) for side in (pad + (step - 1) * ceil_mode, pad)]
    means = pool(F.pad(x, sides[::-1]), kernel_size, stride)
    for axis, length in enumerate(lengths, -rank):
        means = means.narrow(axis, 0, length)
    return means * (math.prod(kernel_size) / divisor_override)


def _per_axis(values: Sequence[int], rank: int) -> list[int]:
    return list(values) * (rank // len(values))


def _adaptive_windows(x: torch.Tensor, axis: int, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The places in each of `count` windows along `axis`, and which are real. A short window repeats its last one."""
    length, windows = x.shape[axis], torch.arange(count, device=x.device)[:, None]
    starts, stops = windows * length // count, ((windows + 1) * length + count - 1) // count
    places = starts + torch.arange((length + count - 1) // count + 1, device=x.device)
    return torch.minimum(places, stops - 1), places < stops


@_decomposes(aten.adaptive_max_pool1d.default, aten.adaptive_max_pool2d.default, aten.adaptive_max_pool3d.default)
def _adaptive_max_pool(x: torch.Tensor, output_size: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
    lengths = x.shape[-len(output_size) :]
    indices = torch.arange(math.prod(lengths), device=x.device).view(lengths).expand_as(x)
    for axis, count in zip(reversed(range(x.ndim)), reversed(output_size), strict=False):
        places, _ = _adaptive_windows(x, axis, count)
        x, indices = (t.index_select(axis, places.flatten()).unflatten(axis, places.shape) for t in (x, indices))
        x, best = x.max(axis + 1)
        indices = indices.gather(axis + 1, best.unsqueeze(axis + 1)).squeeze(axis + 1)
    return x, indices


@_decomposes(aten.adaptive_avg_pool3d.default)
def _adaptive_avg_pool(x: torch.Tensor, output_size: list[int]) -> torch.Tensor:
    for count in output_size:
        places, is_real = _adaptive_windows(x, -3, count)
        x = torch.where(is_real, x.movedim(-3, -1)[..., places], 0).sum(-1) / is_real.sum(-1)
    return x


# Layers.


@_decomposes(aten.scaled_dot_product_attention.default)
def _attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    attn_mask: torch.Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """The exporter gives NaN for a query that may see no key."""
    if attn_mask is None or not attn_mask.is_floating_point() or enable_gqa:
        return NotImplemented
    return attention_weights(q, k, attn_mask, dropout_p, q.shape[-1] ** -0.5 if scale is None else scale) @ v


@_decomposes(aten.embedding_bag.padding_idx)
def _embedding_bag(
    table: torch.Tensor,
    indices: torch.Tensor,
    starts: torch.Tensor,
    scale_grad_by_freq: bool,
    mode: int,
    sparse: bool,
    weights: torch.Tensor | None,
    include_last_offset: bool,
    padding_idx: int | None,
) -> Any:
    """The exporter makes a loop over the bags, of which a crop has one for each pixel."""
    if mode != 0 or weights is None or include_last_offset or padding_idx is not None:
        return NotImplemented
    marks = indices.new_zeros(indices.shape[0] + 1).scatter_add(0, starts, torch.ones_like(starts))
    terms = table[indices] * weights[:, None]
    bags = (marks.cumsum(0)[:-1, None] - 1).expand_as(terms)
    return table.new_zeros(starts.shape[0], table.shape[1]).scatter_add(0, bags, terms), starts, starts, starts


# Order.


@_decomposes(aten.kthvalue.default)
def _kthvalue(x: torch.Tensor, k: int, dim: int = -1, keepdim: bool = False) -> tuple[torch.Tensor, ...]:
    return tuple(t.narrow(dim, k - 1, 1) if keepdim else t.select(dim, k - 1) for t in x.sort(dim=dim, stable=True))


@_decomposes(aten.median.dim)
def _median_along(x: torch.Tensor, dim: int, keepdim: bool = False) -> tuple[torch.Tensor, ...]:
    """The lower of two, or the first NaN."""
    length, missing = x.shape[dim], (x != x).sum(dim, keepdim=True)
    place = torch.where(missing > 0, length - missing, (length - 1) // 2)
    found = [t.gather(dim, place) for t in x.sort(dim=dim, stable=True)]
    return tuple(found if keepdim else [t.squeeze(dim) for t in found])


@_decomposes(aten.median.default)
def _median(x: torch.Tensor) -> torch.Tensor:
    return _median_along(x.flatten(), 0)[0]


@_decomposes(aten.searchsorted.Tensor)
def _searchsorted(
    edges: torch.Tensor,
    values: torch.Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: torch.Tensor | None = None,
) -> torch.Tensor:
    edges, length = edges if sorter is None else edges.gather(-1, sorter), int(edges.shape[-1])
    wanted = values.flatten() if edges.ndim == 1 else values
    passed, end = torch.zeros_like(wanted, dtype=torch.int64), torch.full_like(wanted, length, dtype=torch.int64)
    for _ in range(length.bit_length()):
        middle = (passed + end) // 2
        edge = edges.gather(-1, middle.clamp(max=length - 1))
        is_before = (edge > wanted if right or side == "right" else edge >= wanted) | (passed == end)
        passed, end = torch.where(is_before, passed, middle + 1), torch.where(is_before, middle, end)
    return passed.reshape(values.shape).to(torch.int32 if out_int32 else torch.int64)


# Scans, in a number of steps that grows as the logarithm of the length.


def _earlier(x: torch.Tensor, dim: int) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """For each step: the place that each item takes in, and whether it has one."""
    places = torch.arange(x.shape[dim], device=x.device)
    for bit in range(int(x.shape[dim] - 1).bit_length()):
        yield (places - 2**bit).clamp(min=0), (places >= 2**bit).view(-1, *[1] * (x.ndim - dim % x.ndim - 1))


@_decomposes(aten.cumprod.default)
def _cumprod(x: torch.Tensor, dim: int, *, dtype: torch.dtype | None = None) -> torch.Tensor:
    x = x.to(dtype or (x.dtype if x.is_floating_point() else torch.int64))
    for source, has_one in _earlier(x, dim):
        x = torch.where(has_one, x * x.index_select(dim, source), x)
    return x


def _running_extreme(beats: Callable[..., torch.Tensor], x: torch.Tensor, dim: int) -> tuple[torch.Tensor, ...]:
    """The last among equals wins, and NaN beats any number."""
    indices = torch.ones_like(x, dtype=torch.int64).cumsum(dim) - 1
    for source, _ in _earlier(x, dim):
        other = x.index_select(dim, source)
        yields = beats(other, x) | ((other != other) & (x == x))
        x, indices = torch.where(yields, other, x), torch.where(yields, indices.index_select(dim, source), indices)
    return x, indices


TABLE[aten.cummax.default] = functools.partial(_running_extreme, torch.gt)
TABLE[aten.cummin.default] = functools.partial(_running_extreme, torch.lt)


# The exporter's forms of these overflow, or lose their digits.


@_decomposes(aten.log1p.default)
def _log1p(x: torch.Tensor) -> torch.Tensor:
    rounded = 1 + x
    return torch.where((rounded == 1) | (x == math.inf), x, rounded.log() * (x / (rounded - 1)))


@_decomposes(aten.expm1.default)
def _expm1(x: torch.Tensor) -> torch.Tensor:
    half = (x / 2).tanh()
    return torch.where(x.abs() < 0.5, 2 * half / (1 - half), x.exp() - 1)


@_decomposes(aten.log_sigmoid.default)
def _log_sigmoid(x: torch.Tensor) -> torch.Tensor:
    return x.clamp(max=0) - _log1p((-x.abs()).exp())


@_decomposes(aten.binary_cross_entropy_with_logits.default)
def _binary_cross_entropy(
    x: torch.Tensor, target: torch.Tensor, weight: Any = None, pos_weight: Any = None, reduction: int = 1
) -> torch.Tensor:
    losses = (1 - target) * x - _log_sigmoid(x) * (1 if pos_weight is None else (pos_weight - 1) * target + 1)
    losses = losses if weight is None else losses * weight
    return losses.mean() if reduction == 1 else losses.sum() if reduction == 2 else losses


@_decomposes(aten.logaddexp.default)
def _logaddexp(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return torch.maximum(a, b) + _log1p(torch.where(a == b, 1, (-(a - b).abs()).exp()))


@_decomposes(aten.logaddexp2.default)
def _logaddexp2(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return _logaddexp(a * math.log(2), b * math.log(2)) / math.log(2)


@_decomposes(aten.logcumsumexp.default)
def _logcumsumexp(x: torch.Tensor, dim: int) -> torch.Tensor:
    for source, has_one in _earlier(x, dim):
        x = torch.where(has_one, _logaddexp(x, x.index_select(dim, source)), x)
    return x


@_decomposes(aten.div.Tensor_mode)
def _floor_divide(a: torch.Tensor, b: Any, *, rounding_mode: str | None) -> Any:
    """`1 // 0.1` is 9, although `1 / 0.1` rounds to 10."""
    if rounding_mode != "floor" or not a.is_floating_point():
        return NotImplemented
    rest = a.fmod(b)
    whole = ((a - rest) / b).round() - ((rest != 0) & ((rest < 0) != (b < 0))).to(rest.dtype)
    return torch.where(torch.as_tensor(b == 0), a / b, whole)


# Others.


@_decomposes(aten.cdist.default)
def _cdist(a: torch.Tensor, b: torch.Tensor, p: float = 2.0, compute_mode: int | None = None) -> torch.Tensor:
    return torch.linalg.vector_norm(a[..., :, None, :] - b[..., None, :, :], p, -1)


@_decomposes(aten.diagonal_scatter.default)
def _diagonal_scatter(x: torch.Tensor, values: torch.Tensor, *where: int) -> torch.Tensor:
    places = torch.arange(x.numel(), device=x.device).view(x.shape).diagonal(*where)
    return x.flatten().scatter(0, places.flatten(), values.flatten().to(x.dtype)).view(x.shape)


@_decomposes(aten.fmax.default)
def _fmax(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return torch.where((a > b) | (b != b), a, b)


@_decomposes(aten.fmin.default)
def _fmin(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return torch.where((a < b) | (b != b), a, b)


@_decomposes(aten.hypot.default)
def _hypot(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    larger, smaller = torch.maximum(a.abs(), b.abs()), torch.minimum(a.abs(), b.abs())
    return larger * (1 + torch.where(larger == smaller, 1, smaller / larger).square()).sqrt()


@_decomposes(aten.atan2.default)
def _atan2(y: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    """The exporter's is wrong on the axes."""
    angle = torch.where(y == 0, 0, (y.abs() / x.abs()).atan())
    angle = torch.where((x < 0) | (1 / x < 0), math.pi - angle, angle)
    return torch.where((y < 0) | (1 / y < 0), -angle, angle)


@_decomposes(aten._unique2.default)
def _unique(x: torch.Tensor, *options: bool) -> Any:
    """onnxruntime has no kernel for int32."""
    if x.dtype is not torch.int32:
        return NotImplemented
    values, *others = aten._unique2(x.long(), *options)
    return values.int(), *others


def _over_all_axes(reduce: Callable[..., torch.Tensor], x: torch.Tensor, dim: Any = (), keepdim: bool = False) -> Any:
    return NotImplemented if dim or not x.ndim else reduce(x, list(range(x.ndim)), keepdim)


TABLE[aten.amax.default] = functools.partial(_over_all_axes, torch.amax)
TABLE[aten.amin.default] = functools.partial(_over_all_axes, torch.amin)
