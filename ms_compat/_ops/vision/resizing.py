"""Resizing by each of MindSpore's rules for where an output pixel lies in the input.

| rule | output pixel `i` lies at | torch's `align_corners` |
|---|---|---|
| `align_corners` | `i * (n - 1) / (m - 1)` | True |
| `half_pixel_centers` | `(i + 0.5) * n / m - 0.5` | False |
| neither | `i * n / m` | It has no such rule |
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch
import torch.nn.functional as F

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op, summarize
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["interpolate", "upsample"]

Size: TypeAlias = Sequence[int] | TensorBase
Scales: TypeAlias = float | Sequence[float]

_RANKS = {
    "nearest": (3, 4, 5),
    "nearest-exact": (3, 4),
    "area": (3, 4, 5),
    "linear": (3,),
    "bilinear": (4,),
    "bicubic": (4,),
    "trilinear": (5,),
}
_CUBIC_STEPS = 1024


def check_size(name: str, size: Size, rank: int) -> tuple[int, ...]:
    """The `rank` positive lengths of an output."""
    lengths = checks.integers(name, checks.instance(name, size, tuple, list, TensorBase), at_least=1)
    if len(lengths) != rank:
        raise ValueError(f"'{name}' must hold {rank} lengths, but got {summarize(size)}.")
    return lengths


def check_rule(align_corners: bool, half_pixel_centers: bool) -> tuple[bool, bool]:
    if checks.flag("align_corners", align_corners) & checks.flag("half_pixel_centers", half_pixel_centers):
        raise ValueError("'align_corners' and 'half_pixel_centers' must not both be True.")
    return align_corners, half_pixel_centers


def _step(length: int, new_length: int, align_corners: bool) -> float:
    """The distance between output pixels, in input pixels."""
    return (length - 1) / (new_length - 1) if align_corners and new_length > 1 else length / new_length


def _pixels(count: int, like: torch.Tensor) -> torch.Tensor:
    """0, 1, 2 and so on in float32. MindSpore places pixels in that type, and its rounding decides ties."""
    return torch.arange(count, dtype=torch.float32, device=like.device)


def _blend(t: torch.Tensor, axis: int, taps: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Along `axis`, output `i` is the sum of the pixels `taps[i]` times `weights[i]`. The border repeats."""
    picked = t.index_select(axis, taps.long().clamp(0, t.shape[axis] - 1).flatten()).unflatten(axis, taps.shape)
    return (picked * weights.reshape(*weights.shape, *[1] * (t.ndim - 1 - axis))).sum(axis + 1)


def nearest(t: torch.Tensor, size: Sequence[int], align_corners: bool, half_pixel_centers: bool) -> torch.Tensor:
    """Nearest neighbours on the axes after the first two."""
    if t.dtype in (torch.float32, torch.float16, torch.bfloat16) and not align_corners:
        return F.interpolate(t, size, mode="nearest-exact" if half_pixel_centers else "nearest")
    for axis, new_length in enumerate(size, 2):
        length = t.shape[axis]
        places = (_pixels(new_length, t) + 0.5 * half_pixel_centers) * _step(length, new_length, align_corners)
        index = (places.double() + 0.5 * align_corners).long().clamp(max=length - 1)
        t = widened(torch.index_select, t, axis, index, modular=True)
    return t


def linear(t: torch.Tensor, size: Sequence[int], align_corners: bool) -> torch.Tensor:
    """A single output takes the first pixel under either rule."""
    return F.interpolate(t, size, mode="linear", align_corners=align_corners or size[0] == 1)


def bilinear(t: torch.Tensor, size: Sequence[int], align_corners: bool, half_pixel_centers: bool) -> torch.Tensor:
    if align_corners or half_pixel_centers:
        return F.interpolate(t, size, mode="bilinear", align_corners=align_corners)
    # With one more pixel in both the input and the output, aligned corners give the step `n / m`.
    longer = F.pad(t, (0, 1, 0, 1), mode="replicate")
    resized = F.interpolate(longer, (size[0] + 1, size[1] + 1), mode="bilinear", align_corners=True)
    return resized[..., :-1, :-1].contiguous()


def keys_cubic(distance: torch.Tensor, a: float) -> torch.Tensor:
    """Keys' kernel, for distances from 0 to 2."""
    near = ((a + 2) * distance - (a + 3)) * distance**2 + 1
    return torch.where(distance <= 1, near, a * (((distance - 5) * distance + 8) * distance - 4))


def bicubic(t: torch.Tensor, size: Sequence[int], align_corners: bool, half_pixel_centers: bool) -> torch.Tensor:
    """Unlike torch's, this rounds each place to 1/1024 of a pixel.

    With half-pixel centres it also has a softer kernel, and leaves out the taps beyond the border.
    """
    result, shift = t, 0.5 * half_pixel_centers
    for axis, new_length in ((3, size[1]), (2, size[0])):
        length = t.shape[axis]
        places = (_pixels(new_length, t)[:, None] + shift) * _step(length, new_length, align_corners) - shift
        whole, offsets = places.floor(), _pixels(4, t) - 1
        fraction = ((places - whole) * _CUBIC_STEPS).round() / _CUBIC_STEPS
        taps, weights = whole + offsets, keys_cubic((offsets - fraction).abs(), -0.5 if half_pixel_centers else -0.75)
        if half_pixel_centers:
            weights = weights * ((taps >= 0) & (taps < length))
            weights = weights / weights.sum(1, keepdim=True)
        result = _blend(result, axis, taps, weights)
    return result.to(t.dtype)


def area(t: torch.Tensor, size: Sequence[int], align_corners: bool) -> torch.Tensor:
    """The mean over each output pixel of an NHWC image. An input pixel counts by the part of it that is covered."""
    t = t.float()
    for axis, new_length in enumerate(size, 1):
        step = _step(t.shape[axis], new_length, align_corners)
        edges = _pixels(new_length + 1, t)[:, None] * step
        taps = edges[:-1].floor() + _pixels(math.ceil(step) + 1, t)
        covered = torch.minimum(taps + 1, edges[1:]) - torch.maximum(taps, edges[:-1])
        t = _blend(t, axis, taps, covered.clamp(min=0) / step)
    return t


def _target(t: torch.Tensor, size: Any, scale_factor: Any, recompute: bool | None) -> tuple[Any, Any]:
    """The lengths of the output and None, or None and the factors that both size it and place its pixels."""
    rank = t.ndim - 2
    if (size is None) == (scale_factor is None):
        raise ValueError(f"exactly one of 'size' and 'scale_factor' must be given, but got {size} and {scale_factor}.")
    if size is not None:
        if recompute:
            raise ValueError("'recompute_scale_factor' must not be True when 'size' is given.")
        return check_size("size", size if isinstance(size, tuple | list) else [size] * rank, rank), None
    factors = scale_factor if isinstance(scale_factor, tuple | list) else [scale_factor] * rank
    if len(factors) != rank:
        raise ValueError(f"'scale_factor' must hold {rank} factors, but got {scale_factor}.")
    factors = [checks.real("scale_factor", checks.instance("scale_factor", f, float), 0, ends="()") for f in factors]
    if recompute and checks.flag("recompute_scale_factor", recompute):
        return [int(length * factor) for length, factor in zip(t.shape[2:], factors, strict=True)], None
    return None, factors


def _check_mode(t: torch.Tensor, mode: str, align_corners: bool | None) -> bool:
    """Whether corners are aligned, if `mode` suits `t` and has such a choice."""
    checks.rank("input", t, *_RANKS[checks.one_of("mode", mode, tuple(_RANKS))])
    if align_corners is None:
        return False
    checks.flag("align_corners", align_corners)
    if mode in ("nearest", "nearest-exact", "area"):
        raise ValueError(f"'align_corners' must be None in mode {mode!r}, but got {align_corners}.")
    return align_corners


def as_in_torch(
    t: torch.Tensor,
    size: Ints | None,
    scale_factor: Scales | None,
    mode: str,
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> torch.Tensor:
    """The resize of `mint` and of the 3-D primitives, which follows torch's rules."""
    aligned = _check_mode(t, mode, align_corners)
    lengths, factors = _target(t, size, scale_factor, recompute_scale_factor)
    if mode != "nearest":
        return F.interpolate(checks.floating("input", t), lengths, factors, mode, aligned)
    if factors is not None:
        # An axis that keeps or doubles its length does so evenly, whatever the factor. Only some of torch's kernels do.
        pairs = zip(t.shape[2:], factors, strict=True)
        factors = [float(int(f)) if int(n * f) in (n, 2 * n) else f for n, f in pairs]
    return F.interpolate(t, lengths, factors, mode)


@op
@declare.no_effect("roi", "In the form of 1.x. It belongs to a mode that MindSpore never had")
@declare.departure('`interpolate` in mode "area" takes any length on 3 axes, where MindSpore needs a divisor')
def interpolate(
    input: TensorBase,
    size: Ints | None = None,
    scale_factor: Scales | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> Tensor:
    """Resize the axes after the first two. Only volumes and mode "area" take a bare `scale_factor`."""
    t = unwrap(input)
    lengths, factors = _target(t, size, scale_factor, recompute_scale_factor or (mode == "area" and size is None))
    aligned = _check_mode(t, mode, align_corners)
    if mode == "area":
        return wrap(F.interpolate(checks.floating("input", t), lengths, mode=mode))
    if t.ndim == 5:
        return wrap(as_in_torch(t, lengths, factors, mode, align_corners))
    if lengths is None:
        raise ValueError(f"'scale_factor' needs 'recompute_scale_factor=True' in mode {mode!r} on {t.ndim} axes.")
    if mode in ("nearest", "nearest-exact"):
        return wrap(nearest(t, lengths, False, mode == "nearest-exact"))
    checks.floating("input", t)
    if mode == "linear":
        return wrap(linear(t, lengths, aligned))
    return wrap((bilinear if mode == "bilinear" else bicubic)(t, lengths, aligned, not aligned))


upsample = interpolate
