"""The operators whose form in a file is not that of their class in `ops`."""

from __future__ import annotations

from ms_compat import mint, ops
from ms_compat._core import checks
from ms_compat._core.base import wrap
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, int64
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Table, primitive
from ms_compat.mint.nn import functional as F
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


def _max_pool(
    x: Tensor,
    kernel_size: Ints,
    strides: Ints | None,
    pads: Ints,
    dilation: Ints,
    ceil_mode: bool,
    argmax_type: Type,
) -> tuple[Tensor, Tensor]:
    windows = (
        None if lengths is None else checks.integers("window", lengths)[-2:]
        for lengths in (kernel_size, strides, pads, dilation)
    )
    values, indices = F.max_pool2d(x, *windows, ceil_mode, True)
    return values, indices.astype(argmax_type)


def _copy_slices(x: Tensor, value: Tensor, begin: Ints, end: Ints, strides: Ints) -> Tensor:
    """`x` with `value` in the place of a slice."""
    bounds = (checks.integers("bounds", listed) for listed in (begin, end, strides))
    index, copy = tuple(map(slice, *bounds)), x._t.clone()
    copy[index] = value._t.reshape(copy[index].shape)
    return wrap(copy)


def _trace(input: Tensor, offset: int, axis1: int, axis2: int, dtype: Type | None) -> Tensor:
    return mint.sum(ops.diagonal(input, offset, axis1, axis2), -1, dtype=dtype)


_TABLE: Table = {
    "ClampMin": lambda input, min: mint.clamp(input, min),
    "DynamicBroadcastTo": lambda x, shape: mint.broadcast_to(x, checks.integers("shape", shape)),
    "EqualExt": lambda input, other: Tensor([mint.equal(input, other)]),
    "MaxPoolWithIndices": _max_pool,
    "MaxPoolWithMask": lambda *inputs: (_max_pool(*inputs[:6], int64)[0], None),  # the mask is for Ascend's gradient
    "TensorCopySlices": _copy_slices,
    "TraceV2": _trace,
}

CLASSES: dict[str, type[Primitive]] = {name: primitive(name, row) for name, row in _TABLE.items()}
"""What only MindSpore's compiler calls, or calls for another result than Python gets."""
