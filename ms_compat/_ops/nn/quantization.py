"""Training for quantization, on torch tensors: values are rounded to levels, and gradients pass as if they were not."""

from __future__ import annotations

import torch

from ms_compat._core import checks

__all__: list[str] = []


def along(name: str, values: torch.Tensor, x: torch.Tensor, axis: int | None) -> torch.Tensor:
    """One of `values` for each channel of `x` on `axis`, or with None one in all, in a shape that broadcasts."""
    if axis is None:
        return checks.shape_is(name, values, (1,)).reshape(())
    axis = checks.axis("channel_axis", axis if x.ndim > 1 else 0, x.ndim)
    return checks.shape_is(name, values, (x.shape[axis],)).reshape(-1, *[1] * (x.ndim - 1 - axis))


def _straight_through(rounded: torch.Tensor, exact: torch.Tensor) -> torch.Tensor:
    return rounded.detach() + (exact - exact.detach())


def nudged(
    low: torch.Tensor, high: torch.Tensor, num_bits: int, narrow_range: bool, symmetric: bool = False
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The ends of a range, moved so that 0 is one of its levels, and the gap between levels."""
    low, high, first, last = low.detach(), high.detach(), int(narrow_range), 2**num_bits - 1
    if symmetric:
        high = torch.where(low.abs() < high, high, -low)
        low = -high
    scale = (high - low) / (last - first)
    zero = (torch.where(scale == 0, 0, first - low / scale).clamp(first, last) + 0.5).floor()
    return (first - zero) * scale, (last - zero) * scale, scale


def to_levels(x: torch.Tensor, low: torch.Tensor, high: torch.Tensor, scale: torch.Tensor) -> torch.Tensor:
    """`x`, clipped and rounded to `low` plus a multiple of `scale`. An end gets the gradient of what it clips."""
    clipped = torch.where(x < low, low, torch.where(x > high, high, x))
    levels = (torch.where(scale == 0, 0, (clipped - low) / scale) + 0.5).floor()
    return _straight_through(levels * scale + low, clipped)


def to_trained_levels(
    x: torch.Tensor, low: torch.Tensor, high: torch.Tensor, num_bits: int, narrow_range: bool
) -> torch.Tensor:
    """`to_levels` in a range that learns."""
    bottom, top, scale = nudged(low, high, num_bits, narrow_range)
    return to_levels(x, _straight_through(bottom, low), _straight_through(top, high), scale)


def to_learned_scale(x: torch.Tensor, alpha: torch.Tensor, levels: torch.Tensor, neg_trunc: bool) -> torch.Tensor:
    """Learned step size quantization, with `levels` above 0 up to `alpha`, and as many below unless `neg_trunc`."""
    share, levels = (x / alpha).clamp(0 if neg_trunc else -1, 1), levels.detach()
    return _straight_through((share * levels + 0.5).floor() / levels, share) * alpha


def observed_range(
    x: torch.Tensor, low: torch.Tensor, high: torch.Tensor, axis: int | None, weight: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """The range moved to that of `x` by `weight`, and widened to hold 0."""
    along("min", low, x, axis), along("max", high, x, axis)
    rows = x.detach().movedim(axis if axis and x.ndim > 1 else 0, 0).reshape(len(low), -1)
    least, most = (
        new.to(old.dtype) * weight + old.detach() * (1 - weight)
        for new, old in zip(rows.aminmax(dim=1), (low, high), strict=True)
    )
    return least.clamp(max=0), most.clamp(min=0)
