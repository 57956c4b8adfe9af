"""Convolution and its transpose, over one to three axes."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._ops._integers import on_any_device
from ms_compat._ops.nn import _small_maps, _window

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["conv1d", "conv2d", "conv3d", "conv3d_transpose", "conv_transpose2d"]


@dataclasses.dataclass(frozen=True)
class Convolution:
    """The checked settings of a convolution of any rank. Layers and primitives check theirs once."""

    stride: tuple[int, ...]
    pad_mode: str
    pads: _window.Pads
    dilation: tuple[int, ...]
    groups: int
    data_format: str

    @classmethod
    def checked(
        cls,
        rank: int,
        stride: Ints,
        pad_mode: str,
        padding: Ints,
        dilation: Ints,
        groups: int,
        data_format: str | None = None,
    ) -> Convolution:
        pad_mode, formats = _window.check_pad_mode(pad_mode), ("NCDHW",) if rank == 3 else ("NCHW", "NHWC")
        return cls(
            checks.spatial("stride", stride, rank),
            pad_mode,
            _window.explicit_pads(padding, rank, pad_mode),
            checks.spatial("dilation", dilation, rank),
            checks.integer("group", groups, at_least=1),
            formats[0] if data_format is None else _window.check_data_format(data_format, formats),
        )

    @classmethod
    def like_torch(cls, rank: int, stride: Ints, padding: Ints | str, dilation: Ints, groups: int) -> Convolution:
        """The settings of `mint`, where `padding` may be "valid" or "same"."""
        if not isinstance(padding, str):
            return cls.checked(rank, stride, "pad", checks.spatial("padding", padding, rank, 0), dilation, groups)
        checked = cls.checked(rank, stride, checks.one_of("padding", padding, ("valid", "same")), 0, dilation, groups)
        if padding == "same" and max(checked.stride) > 1:
            raise ValueError(f"'stride' must be 1 when 'padding' is 'same', but got {stride}.")
        return checked

    def __call__(self, input: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor:
        x, w, b = self._operands(input, weight, bias)
        (_, channels, *sizes), (_, inputs, *kernel) = x.shape, w.shape
        if channels != inputs * self.groups:
            wanted = f"{inputs * self.groups} channels to fit 'weight' and 'group'"
            kind, name = (ValueError, "Conv3D") if len(kernel) == 3 else (RuntimeError, "Conv2D")
            raise kind(f"For '{name}', the input must have {wanted}, but got {channels}.")
        pads, zeros = self.pads_for(sizes, kernel), (0,) * len(kernel)
        padding = _window.symmetric(pads)
        if padding is None:
            x, padding = _window.pad(x, pads), zeros
        is_simple = self.groups == 1 and self.dilation == (1, 1) and (b is None or b.shape == w.shape[:1])
        if is_simple and _small_maps.fits(x, w, self.stride, padding):
            return wrap(_window.restore_channels(_small_maps.conv2d(x, w, b, self.stride, padding), self.data_format))
        y = on_any_device(torch.convolution, x, w, b, self.stride, padding, self.dilation, False, zeros, self.groups)
        return wrap(_window.restore_channels(y, self.data_format))

    def pads_for(self, sizes: Sequence[int], kernel: Sequence[int]) -> _window.Pads:
        return _window.same_pads(sizes, kernel, self.stride, self.dilation) if self.pad_mode == "same" else self.pads

    def transposed(
        self, input: TensorBase, weight: TensorBase, bias: TensorBase | None = None, extra: Sequence[int] | None = None
    ) -> Tensor:
        """The transpose, whose size follows from the mode. It has `extra` more cells at the end of each axis."""
        x, w, b = self._operands(input, weight, bias)
        if x.shape[1] != w.shape[0] and x.ndim == 4:
            raise RuntimeError(f"For 'Conv2DTranspose', the input must have {w.shape[0]} channels, not {x.shape[1]}.")
        sizes = self.transposed_sizes(x.shape[2:], w.shape[2:])
        return self._spread(x, w, b, [sum(pair) for pair in zip(sizes, extra, strict=True)] if extra else sizes)

    def transposed_sizes(self, sizes: Sequence[int], kernel: Sequence[int]) -> tuple[int, ...]:
        found = []
        for size, span, step, pair in zip(
            sizes, _window.spans(kernel, self.dilation), self.stride, self.pads, strict=True
        ):
            overhang = {"same": 0, "valid": max(span - step, 0), "pad": span - step - sum(pair)}
            found.append(size * step + overhang[self.pad_mode])
        return tuple(found)

    def input_gradient(self, dout: TensorBase, weight: TensorBase, input_sizes: checks.Shape) -> Tensor:
        """The transpose that gives a tensor of shape `input_sizes`."""
        x, w, _ = self._operands(dout, weight, None)
        shape = checks.integers("input_sizes", input_sizes, at_least=0)
        if len(shape) != x.ndim:
            raise ValueError(f"'input_sizes' must have {x.ndim} items, but got {shape}.")
        batch, channels, *sizes = (shape[0], shape[-1], *shape[1:-1]) if self.data_format == "NHWC" else shape
        spans = _window.spans(w.shape[2:], self.dilation)
        counts = _window.counts(sizes, spans, self.stride, self.pads_for(sizes, w.shape[2:]))
        if (batch, channels, *counts) != (x.shape[0], w.shape[1] * self.groups, *x.shape[2:]):
            found = f"an input of shape {shape} does not convolve to shape {tuple(unwrap(dout).shape)}"
            raise RuntimeError(f"For 'Conv2DTranspose', 'input_sizes' is wrong: {found}.")
        return self._spread(x, w, None, sizes)

    def check_output_padding(self, output_padding: Ints) -> tuple[int, ...]:
        extra = checks.spatial("output_padding", output_padding, len(self.stride), at_least=0)
        if self.pad_mode != "pad" and any(extra):
            raise ValueError(f"'output_padding' must be 0 unless 'pad_mode' is 'pad', but got {output_padding}.")
        if any(cells >= max(limits) for cells, *limits in zip(extra, self.stride, self.dilation, strict=True)):
            raise ValueError(f"'output_padding' must be less than 'stride' or 'dilation', but got {output_padding}.")
        return extra

    def _operands(
        self, input: TensorBase, weight: TensorBase, bias: TensorBase | None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
        ndim = len(self.stride) + 2
        x, w = checks.rank("input", unwrap(input), ndim), checks.rank("weight", unwrap(weight), ndim)
        b = unwrap_optional(bias)
        checks.same_dtype("input", x, "weight", w)
        checks.same_dtype("input", x, "bias", b)
        return (x.movedim(-1, 1), w.movedim(-1, 1), b) if self.data_format == "NHWC" else (x, w, b)

    def _spread(self, x: torch.Tensor, w: torch.Tensor, b: torch.Tensor | None, sizes: Sequence[int]) -> Tensor:
        """The transpose at `sizes`. torch trims both ends nearly alike, so uneven padding needs a crop as well."""
        if min(sizes) < 1:
            raise ValueError(f"'padding' must leave some of the result, but its size would be {tuple(sizes)}.")
        pads = self.pads_for(sizes, w.shape[2:])
        padding, extra, crop = [], [], [slice(None), slice(None)]
        for axis, span in enumerate(_window.spans(w.shape[2:], self.dilation)):
            step, size, before = self.stride[axis], sizes[axis], pads[axis][0]
            after = (x.shape[2 + axis] - 1) * step + span - before - size
            trim = min(before, after + max(step, self.dilation[axis]) - 1)
            padding.append(trim)
            extra.append(max(trim - after, 0))
            crop.append(slice(before - trim, before - trim + size))
        w = w.contiguous() if w.is_cpu else w  # one of torch's backward kernels refuses other layouts
        y = on_any_device(torch.convolution, x, w, b, self.stride, padding, self.dilation, True, extra, self.groups)
        return wrap(_window.restore_channels(y[tuple(crop)], self.data_format))


def batch_optional(convolve: Callable[..., Tensor], input: TensorBase, weight: TensorBase, *rest: Any) -> Tensor:
    """Call `convolve`, on an `input` that may lack its batch axis."""
    x = unwrap(input)
    if x.ndim == unwrap(weight).ndim - 1:
        return wrap(convolve(wrap(x[None]), weight, *rest)._t[0])
    return convolve(input, weight, *rest)


@op
def conv1d(
    input: TensorBase,
    weight: TensorBase,
    bias: TensorBase | None = None,
    stride: Ints = 1,
    pad_mode: str = "valid",
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide `weight`, of shape (out, in / groups, length), over a batch of sequences."""
    padding, steps = checks.spatial("padding", padding, 1, at_least=0), checks.integers("stride", stride)
    stride = steps[1:] if len(steps) == 2 and steps[0] == 1 else steps  # as for an image of one row
    return Convolution.checked(1, stride, pad_mode, padding, dilation, groups)(input, weight, bias)


@op
def conv2d(
    input: TensorBase,
    weight: TensorBase,
    bias: TensorBase | None = None,
    stride: Ints = 1,
    pad_mode: str = "valid",
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide `weight`, of shape (out, in / groups, height, width), over a batch of images."""
    return Convolution.checked(2, stride, pad_mode, padding, dilation, groups)(input, weight, bias)


@op
def conv3d(
    input: TensorBase,
    weight: TensorBase,
    bias: TensorBase | None = None,
    stride: Ints = 1,
    pad_mode: str = "valid",
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide `weight`, of shape (out, in / groups, depth, height, width), over a batch of volumes."""
    return Convolution.checked(3, stride, pad_mode, padding, dilation, groups)(input, weight, bias)


@op
def conv_transpose2d(
    input: TensorBase,
    weight: TensorBase,
    bias: TensorBase | None = None,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    groups: int = 1,
    dilation: Ints = 1,
) -> Tensor:
    """The transpose of `conv2d`. `weight` has shape (in, out / groups, height, width)."""
    settings = Convolution.checked(2, stride, "pad", padding, dilation, groups)
    return batch_optional(settings.transposed, input, weight, bias, settings.check_output_padding(output_padding))


@op
def conv3d_transpose(
    inputs: TensorBase,
    weight: TensorBase,
    pad_mode: str = "valid",
    padding: Ints = 0,
    stride: Ints = 1,
    dilation: Ints = 1,
    group: int = 1,
    output_padding: Ints = 0,
) -> Tensor:
    """The transpose of `conv3d`. `weight` has shape (in, out / group, depth, height, width)."""
    settings = Convolution.checked(3, stride, pad_mode, padding, dilation, group)
    return settings.transposed(inputs, weight, None, settings.check_output_padding(output_padding))


@op
def conv_tbc(input: TensorBase, weight: TensorBase, bias: TensorBase, pad: int = 0) -> Tensor:
    """`conv1d` on an input of shape (time, batch, in), with a `weight` of shape (length, in, out)."""
    x, w = checks.rank("input", unwrap(input), 3), checks.rank("weight", unwrap(weight), 3)
    y = Convolution.checked(1, 1, "pad", pad, 1, 1)(wrap(x.permute(1, 2, 0)), wrap(w.permute(2, 1, 0)), bias)
    return wrap(y._t.permute(2, 0, 1))
