"""Reading an image at places that a tensor gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.vision import resizing

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["affine_grid", "grid_sample"]

_FAR = 1e4
"""A place that is not finite counts as this far outside the image. torch's CPU kernel would give NaN."""


def check_grid_modes(mode: str, padding_mode: str) -> tuple[str, str]:
    return (
        checks.one_of("interpolation_mode", mode, ("bilinear", "nearest")),
        checks.one_of("padding_mode", padding_mode, ("zeros", "border", "reflection")),
    )


def round_half_away(t: torch.Tensor) -> torch.Tensor:
    """C's `round`. torch's sends a half to the even neighbour."""
    whole = t.trunc()
    return whole + (2 * (t - whole)).trunc()


def _snapped(grid: torch.Tensor, lengths: Sequence[int], reflect: bool, aligned: bool) -> torch.Tensor:
    """`grid` moved to the centres of the nearest pixels, so that torch has no tie to break."""
    snapped = []
    for place, length in zip(grid.unbind(-1), reversed(lengths), strict=True):
        span, margin = (length - 1, 0.0) if aligned else (length, 0.5)
        place = (place + 1) * span / 2
        if reflect and span:
            place = place.abs() % (2 * span)
            place = torch.minimum(place, 2 * span - place).clamp(margin, span - margin)
        snapped.append((round_half_away(place - margin) + margin) * 2 / max(span, 1) - 1)
    return torch.stack(snapped, -1)


@renamed(input_x="input", interpolation_mode="mode")
@op
@declare.refused('The mode "bicubic", as in MindSpore (ValueError)')
def grid_sample(
    input: TensorBase,
    grid: TensorBase,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Read `input` at the (x, y) or (x, y, z) places in `grid`, which run from -1 to 1."""
    t, places = checks.rank("input", checks.floating("input", unwrap(input)), 4, 5), unwrap(grid)
    checks.same_dtype("input", t, "grid", places)
    checks.shape_is("grid", checks.rank("grid", places, t.ndim), (len(t), *places.shape[1:-1], t.ndim - 2))
    check_grid_modes(mode, padding_mode)
    aligned = align_corners is not None and checks.flag("align_corners", align_corners)
    wide = torch.promote_types(t.dtype, torch.float32)  # torch's CPU kernel would place pixels in half precision
    places = places.to(wide).nan_to_num(_FAR, _FAR, -_FAR)
    if mode == "nearest":
        places = _snapped(places, t.shape[2:], padding_mode == "reflection", aligned)
    return wrap(F.grid_sample(t.to(wide), places, mode, padding_mode, aligned).to(t.dtype))


@renamed(output_size="size")
@op
def affine_grid(theta: TensorBase, size: resizing.Size, align_corners: bool = False) -> Tensor:
    """The grid for `grid_sample` that applies the matrices `theta` to an image of shape `size`."""
    t = checks.rank("theta", checks.floating("theta", unwrap(theta)), 3)
    shape = resizing.check_size("size", size, t.shape[1] + 2)
    checks.shape_is("theta", t, (shape[0], len(shape) - 2, len(shape) - 1))
    wide, aligned = t.to(torch.promote_types(t.dtype, torch.float32)), checks.flag("align_corners", align_corners)
    # torch's own warns about an axis of one pixel.
    lines = [(2 * torch.arange(n, dtype=wide.dtype, device=t.device) + 1 - n) / max(n - aligned, 1) for n in shape[2:]]
    points = torch.stack(torch.meshgrid(*lines, indexing="ij")[::-1], -1)
    moved = torch.baddbmm(wide[:, None, :, -1], points.flatten(0, -2).expand(len(t), -1, -1), wide[..., :-1].mT)
    return wrap(moved.unflatten(1, shape[2:]).to(t.dtype))


def _lanczos(radius: int) -> Callable[[torch.Tensor], torch.Tensor]:
    return lambda x: torch.sinc(x) * torch.sinc(x / radius) * (x <= radius)


def _mitchell(x: torch.Tensor) -> torch.Tensor:
    far = ((-7 / 18 * x + 2) * x - 10 / 3) * x + 16 / 9
    return torch.where(x < 1, (7 / 6 * x - 2) * x**2 + 8 / 9, far) * (x < 2)


FILTERS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "lanczos1": _lanczos(1),
    "lanczos3": _lanczos(3),
    "lanczos5": _lanczos(5),
    "gaussian": lambda x: torch.exp(-2 * x**2) * (x < 1.5),
    "box": lambda x: (torch.sign(0.5 - x) + 1) / 2,
    "triangle": lambda x: (1 - x).clamp(min=0),
    "keyscubic": lambda x: resizing.keys_cubic(x, -0.5) * (x < 2),
    "mitchellcubic": _mitchell,
}
"""The weight of a pixel by its distance from the place that is read."""


def scale_and_translate(
    t: torch.Tensor, size: Sequence[int], scale: torch.Tensor, translation: torch.Tensor, kernel: str, antialias: bool
) -> torch.Tensor:
    """Move each point `p` of an NHWC image to `p * scale + translation`. What lies outside the image is zero."""
    if not scale.is_meta and not bool((scale > 0).all()):
        raise ValueError(f"'scale' must be positive, but got {scale.tolist()}.")
    t = t.float()
    for axis, (new_length, step, shift) in enumerate(
        zip(size, 1 / scale.detach(), translation.detach(), strict=True), 1
    ):
        length = t.shape[axis]
        places = (torch.arange(new_length, device=t.device)[:, None] + 0.5) * step - shift * step
        distances = (torch.arange(length, device=t.device) + 0.5 - places).abs()
        weights = FILTERS[kernel](distances * (1 / step.clamp(min=1)) if antialias else distances)
        total = weights.sum(1, keepdim=True)
        weights = torch.where((places >= 0) & (places <= length) & (total.abs() > 1e-35), weights / total, 0)
        t = (t.movedim(axis, -1) @ weights.T).movedim(-1, axis)
    return t


def glimpses(
    t: torch.Tensor, size: Sequence[int], centres: torch.Tensor, centered: bool, normalized: bool, noise: str
) -> torch.Tensor:
    """A window round a (y, x) point of each NHWC image. Noise fills what lies outside the image."""
    lines, inside = [], []
    for length, window, centre in zip(t.shape[1:3], size, centres.detach().unbind(1), strict=True):
        centre = centre * length if normalized else centre
        centre = centre / 2 + length / 2 if centered else centre
        line = (centre - window / 2).long()[:, None] + torch.arange(window, device=t.device)
        lines.append(line.clamp(0, length - 1))
        inside.append(lines[-1] == line)
    images = torch.arange(len(t), device=t.device)[:, None, None]
    windows = t[images, lines[0][:, :, None], lines[1][:, None, :]]
    return torch.where(inside[0][:, :, None, None] & inside[1][:, None, :, None], windows, _noise(windows, noise))


def _noise(like: torch.Tensor, kind: str) -> torch.Tensor:
    if kind == "zero":
        return torch.zeros_like(like)
    return torch.rand_like(like) * 2 - 1 if kind == "uniform" else torch.randn_like(like) / 2 + 10
