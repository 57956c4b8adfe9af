"""The geometry that convolution and pooling share: padding modes and channel order."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.checks import Ints

Pads = tuple[tuple[int, int], ...]
"""The cells added before and after each spatial axis."""


def check_pad_mode(value: str, choices: Sequence[str] = ("valid", "same", "pad")) -> str:
    return checks.one_of("pad_mode", checks.instance("pad_mode", value, str).lower(), choices)


def check_data_format(value: str) -> str:
    return checks.one_of("data_format", value, ("NCHW", "NHWC"))


def explicit_pads(padding: Ints, rank: int, pad_mode: str = "pad") -> Pads:
    """Read `padding`: one value, one for each axis, or (top, bottom, left, right). Only mode "pad" may have any."""
    values = checks.integers("padding", padding, at_least=0)
    if pad_mode != "pad" and any(values):
        raise ValueError(f"'padding' must be 0 unless 'pad_mode' is 'pad', but got {padding} with {pad_mode!r}.")
    if len(values) == 2 * rank:
        return tuple(zip(values[::2], values[1::2], strict=True))
    return tuple([(value, value) for value in checks.spatial("padding", values, rank, at_least=0)])


def same_pads(sizes: Sequence[int], kernel: Sequence[int], stride: Sequence[int], dilation: Sequence[int]) -> Pads:
    """The padding that makes each output length `ceil(size / stride)`. An odd cell goes after the data."""
    pads = []
    for size, width, step, spacing in zip(sizes, kernel, stride, dilation, strict=True):
        total = max((size - 1) // step * step + (width - 1) * spacing + 1 - size, 0)
        pads.append((total // 2, total - total // 2))
    return tuple(pads)


def symmetric(pads: Pads) -> tuple[int, ...] | None:
    """`pads` as torch's kernels take them, if they can."""
    before, after = zip(*pads, strict=True)
    return before if before == after else None


def pad(t: torch.Tensor, pads: Pads, value: float = 0) -> torch.Tensor:
    return F.pad(t, [amount for pair in reversed(pads) for amount in pair], value=value)


def channels_first(t: torch.Tensor, data_format: str) -> torch.Tensor:
    return t.movedim(-1, 1) if data_format == "NHWC" else t


def restore_channels(t: torch.Tensor, data_format: str) -> torch.Tensor:
    return t.movedim(1, -1) if data_format == "NHWC" else t
