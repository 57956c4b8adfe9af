"""Second forms of operators, which MindSpore keeps in the modules of `ops.operations` and out of its manual."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.checks import Axes, Shape
from ms_compat._core.dtypes import Type, float16, float32, float64
from ms_compat._core.errors import api, op
from ms_compat._ops._integers import on_any_device
from ms_compat._ops.creation import ranges
from ms_compat._ops.linalg import decomposition, diagonals
from ms_compat._ops.nn import activation
from ms_compat._ops.optim import norm_clipping
from ms_compat._ops.random import distributions
from ms_compat._ops.vision import regions, resizing
from ms_compat.autodiff._tape import Recording
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._creation.creation import Range
from ms_compat.ops.primitives._indexing.slicing import StridedSlice
from ms_compat.ops.primitives._random._seeded import Seeded, type_among

__all__ = [
    "AdjustContrastv2",
    "ClipByNorm",
    "ConcatOffsetV1",
    "ConvertToDynamic",
    "CropAndResizeGradBoxes",
    "CropAndResizeGradImage",
    "Diagonal",
    "DynamicBroadcastTo",
    "RangeV2",
    "ResizeV2",
    "SelfAdjointEig",
    "SequenceMask",
    "SiLU",
    "SparseSoftmaxCrossEntropyWithLogitsV2",
    "StridedSliceV2",
    "TensorCopySlices",
    "TridiagonalSolve",
    "Uniform",
]


class RangeV2(Range):
    """`Range`, in the type of its operands."""

    def __call__(self, start: Any, limit: Any, delta: Any) -> Tensor:
        return super().__call__(start, limit, delta).astype(checks.instance("start", start, Tensor).dtype)


class StridedSliceV2(StridedSlice):
    """The same as `StridedSlice`."""


class SiLU(Primitive):
    """Primitive form of `ops.silu`."""

    __call__ = staticmethod(activation.silu)


class SequenceMask(Primitive):
    """Primitive form of `ops.sequence_mask`."""

    __call__ = staticmethod(ranges.sequence_mask)


class Diagonal(Primitive):
    """Primitive form of `ops.diagonal`."""

    @api
    def __init__(self, offset: int = 0, dim1: int = 0, dim2: int = 1) -> None:
        super().__init__()
        self.offset = checks.integer("offset", offset)
        self.dim1, self.dim2 = checks.integer("dim1", dim1), checks.integer("dim2", dim2)

    def __call__(self, x: Tensor) -> Tensor:
        return diagonals.diagonal(x, self.offset, self.dim1, self.dim2)


class ClipByNorm(Primitive):
    """Primitive form of `nn.ClipByNorm`."""

    def __init__(self, axis: Axes = None) -> None:
        super().__init__()
        self.axis = axis

    def __call__(self, x: Tensor, clip_norm: Tensor) -> Tensor:
        return norm_clipping.clip_by_norm_along(x, clip_norm, self.axis)


class DynamicBroadcastTo(Primitive):
    """`BroadcastTo`, with the shape as an operand."""

    @op
    def __call__(self, x: Tensor, shape: Shape) -> Tensor:
        return wrap(unwrap(x).expand(checks.integers("shape", shape)).clone())


class ConvertToDynamic(Primitive):
    """Hides a shape from MindSpore's compiler, and changes no value."""

    @api
    def __init__(self, is_dynamic_rank: bool = False) -> None:
        super().__init__()
        self.is_dynamic_rank = checks.flag("is_dynamic_rank", is_dynamic_rank)

    @op
    def __call__(self, input: Tensor) -> Tensor:
        return wrap(unwrap(input).clone())


class TensorCopySlices(Primitive):
    """A copy of `x` with `value` in a slice."""

    @op
    def __call__(self, x: Tensor, value: Tensor, begin: Shape, end: Shape, strides: Shape) -> Tensor:
        bounds = checks.integers("begin", begin), checks.integers("end", end), checks.integers("strides", strides, 1)
        y, index = unwrap(x).clone(), tuple(slice(*parts) for parts in zip(*bounds, strict=True))
        y[index] = unwrap(value).reshape(y[index].shape)
        return wrap(y)


class ConcatOffsetV1(Primitive):
    """Where tensors of the shapes `x` start, once they are joined along `axis`."""

    @op
    def __call__(self, axis: Tensor, x: Sequence[Tensor]) -> tuple[Tensor, ...]:
        shapes = torch.stack([unwrap(shape) for shape in x])
        is_joined = torch.arange(shapes.shape[1], device=shapes.device) == checks.axis("axis", axis, shapes.shape[1])
        return wrap_all(((shapes.cumsum(0, dtype=shapes.dtype) - shapes) * is_joined).unbind())


class SelfAdjointEig(Primitive):
    """The ascending eigenvalues of each Hermitian matrix, and its eigenvectors, which are zeros unless `compute_v`."""

    @api
    def __init__(self, compute_v: bool = True) -> None:
        super().__init__()
        self.compute_v = checks.flag("compute_v", compute_v)

    def __call__(self, x: Tensor) -> Any:
        found = decomposition.eigh(x, vectors=self.compute_v)
        return found if self.compute_v else (found, wrap(torch.zeros_like(unwrap(x))))


@declare.no_effect("partial_pivoting", "It always pivots")
class TridiagonalSolve(Primitive):
    """Solves systems whose `diagonals` are the upper, the main and the lower one. It always pivots."""

    @api
    def __init__(self, partial_pivoting: bool = True) -> None:
        super().__init__()
        self.partial_pivoting = checks.flag("partial_pivoting", partial_pivoting)

    @op
    def __call__(self, diagonals: Tensor, rhs: Tensor) -> Tensor:
        b = unwrap(rhs)
        upper, main, lower = checks.shape_is("diagonals", unwrap(diagonals), (*b.shape[:-2], 3, b.shape[-2])).unbind(-2)
        matrix = upper[..., :-1].diag_embed(1) + main.diag_embed() + lower[..., 1:].diag_embed(-1)
        return wrap(torch.linalg.solve(matrix, b))


class SparseSoftmaxCrossEntropyWithLogitsV2(Primitive):
    """The loss of each row, and its gradient."""

    @op
    def __call__(self, features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        logs = checks.rank("features", unwrap(features), 2).log_softmax(1)
        index = checks.shape_is("labels", checks.indices("labels", unwrap(labels)), logs.shape[:1])[:, None]
        return wrap(-logs.gather(1, index)[:, 0]), wrap(logs.exp() - torch.zeros_like(logs).scatter(1, index, 1))


class AdjustContrastv2(Primitive):
    """Scales each pixel's distance from the mean of its channel. Channels come last."""

    @op
    def __call__(self, images: Tensor, contrast_factor: Tensor) -> Tensor:
        t = checks.floating("images", unwrap(images))
        mean = t.mean((-3, -2), keepdim=True)
        return wrap((t - mean) * unwrap(contrast_factor).to(t.dtype) + mean)


@declare.no_effect("roi scales", "As in MindSpore")
class ResizeV2(Primitive):
    """Resizes NCHW images to `sizes`. As in MindSpore, `roi` and `scales` are not read."""

    @api
    def __init__(self, coordinate_transformation_mode: str = "half_pixel", mode: str = "nearest") -> None:
        super().__init__()
        self.mode = checks.one_of("mode", checks.instance("mode", mode, str).lower(), ["nearest", "linear", "cubic"])
        rules = ["half_pixel"] if self.mode == "nearest" else ["half_pixel", "align_corners"]
        name = "coordinate_transformation_mode"
        self.coordinate_transformation_mode = checks.one_of(name, coordinate_transformation_mode, rules)

    @op
    def __call__(self, x: Tensor, roi: Tensor, scales: Tensor, sizes: Shape) -> Tensor:
        t, shape = checks.rank("x", unwrap(x), 4), checks.integers("sizes", sizes, at_least=1)
        if len(shape) != 4 or shape[:2] != t.shape[:2]:
            raise ValueError(f"'sizes' must be 4 lengths that start with {tuple(t.shape[:2])}, but got {shape}.")
        if self.mode == "nearest":
            return wrap(resizing.nearest(t, shape[2:], False, False))
        mode, corners = f"bi{self.mode}", self.coordinate_transformation_mode == "align_corners"
        return wrap(on_any_device(torch.nn.functional.interpolate, t, shape[2:], None, mode, corners))


class Uniform(Seeded):
    """Uniform in [minval, maxval), with the shape and type of its operand."""

    @api
    def __init__(self, minval: float = 0.0, maxval: float = 1.0, seed: int = 0, offset: int = 0) -> None:
        super().__init__(seed, offset)
        self.minval, self.offset = checks.real("minval", minval), offset
        self.maxval = checks.real("maxval", maxval, minval)

    @op
    def __call__(self, x: Tensor) -> Tensor:
        t = checks.floating("x", unwrap(x))
        draws = unwrap(distributions.rand(tuple(t.shape), dtype=x.dtype, seed=self._stream()))
        return wrap(draws.to(t.device) * (self.maxval - self.minval) + self.minval)


class CropAndResizeGradImage(Primitive):
    """The gradient of `CropAndResize` for its images, in the type `T`."""

    @api
    def __init__(self, T: Type, method: str = "bilinear") -> None:
        super().__init__()
        self.T, self.method = type_among(T, float16, float32, float64), regions.check_crop_method(method)

    @op
    def __call__(self, grads: Tensor, boxes: Tensor, box_index: Tensor, image_size: Shape) -> Tensor:
        images = grads.new_zeros(checks.integers("image_size", image_size, at_least=1))
        return _crop_gradients(grads, images, boxes, box_index, self.method)[0].astype(self.T)


class CropAndResizeGradBoxes(Primitive):
    """The gradient of `CropAndResize` for its boxes."""

    @api
    def __init__(self, method: str = "bilinear") -> None:
        super().__init__()
        self.method = checks.one_of("method", method, ["bilinear"])

    @op
    def __call__(self, grads: Tensor, images: Tensor, boxes: Tensor, box_index: Tensor) -> Tensor:
        return _crop_gradients(grads, images, boxes, box_index, self.method)[1]


def _crop_gradients(grads: Tensor, images: Tensor, boxes: Tensor, index: Tensor, method: str) -> tuple[Tensor, ...]:
    size, inputs = grads.shape[1:3], wrap_all([unwrap(images).float(), unwrap(boxes)])
    recording = Recording(lambda xs: regions.crop_and_resize(xs[0], xs[1], index, size, method), inputs)
    return recording.pull_back([unwrap(grads)])
