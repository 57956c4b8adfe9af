"""The operators whose form in a file is not that of their class in `ops`."""

from __future__ import annotations

from typing import Any

from ms_compat import mint
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

RENAMED = {
    "Gelu": "GeLU",
    "FastGelu": "FastGeLU",
    "GatherV2": "Gather",
    "Pack": "Stack",
    "Unpack": "Unstack",
    "DynamicShape": "TensorShape",
    "SelectExt": "SelectExtView",
    "TransposeExt": "TransposeExtView",
    "UnstackExt": "UnstackExtView",
    "stop_gradient": "StopGradient",
}
"""Names that only older releases write."""

SETTINGS = {
    "AdaptiveMaxPool2D": ["output_size"],
    "ResizeNearestNeighborV2": ["align_corners", "half_pixel_centers"],
    "UpsampleNearest3D": [],
    "UpsampleTrilinear3D": ["align_corners"],
}
"""The settings that follow the operands, where the constructor also takes those of an older release."""


class ClampMin(Primitive):
    def __call__(self, input: Tensor, min: Any) -> Tensor:
        return mint.clamp(input, min)


class EqualExt(Primitive):
    def __call__(self, input: Tensor, other: Tensor) -> Tensor:
        return Tensor([mint.equal(input, other)])


CLASSES: dict[str, type[Primitive]] = {kind.__name__: kind for kind in (ClampMin, EqualExt)}
