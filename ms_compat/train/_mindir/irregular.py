"""The operators whose form in a file is not that of their class in `ops`."""

from __future__ import annotations

from typing import Any

from ms_compat import mint, ops
from ms_compat._core import checks
from ms_compat._core.dtypes import Type
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Table, primitive
from ms_compat.mint.nn import functional as F
from ms_compat.ops.primitive import Primitive
from ms_compat.train._mindir.settings import from_number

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


def _max_pool(x: Tensor, *settings: Any) -> tuple[Tensor, Tensor]:
    """The settings are the kernel, the strides, the pads and the dilation, `ceil_mode`, and the type of the indices."""
    kernel, strides, pads, dilation = (None if n is None else checks.integers("window", n)[-2:] for n in settings[:4])
    values, indices = F.max_pool2d(x, kernel or (), strides, pads or 0, dilation or 1, settings[4], True)
    return values, indices.astype(from_number("MaxPool", "argmax_type", settings[5]))


def _trace(input: Tensor, offset: int, axis1: int, axis2: int, dtype: Type | None) -> Tensor:
    return mint.sum(ops.diagonal(input, offset, axis1, axis2), -1, dtype=dtype)


_TABLE: Table = {
    "ClampMin": lambda input, min: mint.clamp(input, min),
    "EqualExt": lambda input, other: Tensor([mint.equal(input, other)]),
    "MaxPoolWithIndices": _max_pool,
    "MaxPoolWithMask": lambda *inputs: (_max_pool(*inputs)[0], None),  # the mask is for Ascend's gradient
    "TraceV2": _trace,
}

CLASSES: dict[str, type[Primitive]] = {name: primitive(name, row) for name, row in _TABLE.items()}
"""What only MindSpore's compiler calls, or calls for another result than Python gets."""
