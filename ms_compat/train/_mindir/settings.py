"""A file keeps an operator's settings as its kernel wants them. A constructor takes them as a user writes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ms_compat._core import dtypes

T = TypeVar("T")

_TYPES = {
    30: dtypes.bool_, 32: dtypes.int8, 33: dtypes.int16, 34: dtypes.int32, 35: dtypes.int64, 37: dtypes.uint8,
    38: dtypes.uint16, 39: dtypes.uint32, 40: dtypes.uint64, 42: dtypes.float16, 43: dtypes.float32, 44: dtypes.float64,
    45: dtypes.bfloat16, 48: dtypes.complex64, 49: dtypes.complex128, 51: dtypes.complex64, 52: dtypes.complex128,
}  # fmt: skip
"""Later releases have put other types before the complex ones."""

_PAD_MODES = dict(enumerate(["pad", "same", "valid", "full"]))
_CHOICES: dict[str, dict[int, Any]] = {
    **dict.fromkeys(["argmax_type", "dst_type", "dtype", "output_dtype", "output_type", "ScalarCast.input_y"], _TYPES),
    "approximate": dict(enumerate(["none", "tanh"])),
    "coordinate_transformation_mode": dict(enumerate(["asymmetric", "align_corners", "half_pixel"])),
    "data_format": {0: "NCHW", 1: "NHWC", 14: "NCDHW", 17: "NDHWC"},
    "indexing": dict(enumerate(["ij", "xy"])),
    "interpolation_mode": dict(enumerate(["bilinear", "nearest", "bicubic"])),
    "norm": dict(enumerate(["backward", "forward", "ortho"])),
    "pad_mode": _PAD_MODES,
    "padding_mode": dict(enumerate(["zeros", "border", "reflection"])),
    "reduce": dict(enumerate(["none", "add", "multiply", "update"])),
    "reduction": dict(enumerate(["sum", "mean", "none"])),
    "rounding_mode": {1: "trunc", 2: "floor"},
    "MaxPoolWithArgmaxV2.argmax_type": {3: dtypes.int32, 4: dtypes.int64},
    "TensorScatterElements.reduction": dict(enumerate(["none", "add"])),
    "LinalgQr.mode": dict(enumerate(["reduced", "complete", "r"])),
    **{f"{name}.padding": _PAD_MODES for name in ("Conv1DPadding", "Conv2DPadding", "Conv3DPadding", "ConvolutionStr")},
}
"""What the numbers stand for, by the argument's name."""

_STORED_AS = {
    "data_format": ["format", "data_format"],
    "dilation": ["dilation", "dilations"],
    "group": ["group", "groups"],
    "kernel_size": ["kernel_size", "ksize"],
    "pad_mode": ["pad_mode", "padding"],
    "stride": ["stride", "strides"],
    "Roll.dims": ["dims", "axis"],
    "Roll.shifts": ["shifts", "shift"],
    "UniqueConsecutive.dim": ["dim", "axis"],
    "UniqueConsecutive.return_inverse": ["return_inverse", "return_idx"],
}
"""The attributes that may hold an argument, the best first."""

_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "argmax_type": lambda kind: {"int32": dtypes.int32, "int64": dtypes.int64}.get(kind, kind),
    "ceil_mode": bool,
    "pad_mode": lambda mode: mode.lower().replace("calculated", "pad"),
    "NuclearNorm.dim": lambda axes: None if axes == [1000] else axes,
    "Renorm.p": int,
    "UniqueConsecutive.dim": lambda axis: None if axis == 1000 else axis,
}
_WINDOWS = "kernel_size", "ksize", "stride", "strides", "dilation", "output_padding", "pads"


def _entry(table: dict[str, T], operator: str, argument: str) -> T | None:
    """Where one operator differs from the rest, its entry is under "operator.argument"."""
    return table.get(f"{operator}.{argument}") or table.get(argument)


def is_choice(operator: str, argument: str) -> bool:
    return _entry(_CHOICES, operator, argument) is not None


def from_number(operator: str, argument: str, value: Any) -> Any:
    """The choice that `value` stands for, if the argument is one."""
    choices = _entry(_CHOICES, operator, argument)
    if choices is None or type(value) is not int:
        return value
    if value not in choices:
        raise ValueError(f"{argument!r} is the unknown choice {value}.")
    return choices[value]


def to_number(argument: str, choice: Any) -> int:
    return next(number for number, known in _CHOICES[argument].items() if known == choice)


def from_attributes(operator: str, arguments: Sequence[str], attributes: dict[str, Any]) -> dict[str, Any]:
    """The constructor's `arguments`. The other attributes are derived from those, or are hints for the compiler."""
    if operator == "Im2Col" and attributes.get("padding_mode", "CALCULATED") != "CALCULATED":
        raise ValueError(f"'padding_mode' is {attributes['padding_mode']!r}.")
    given = {}
    for argument in arguments:
        if key := next(
            (key for key in _entry(_STORED_AS, operator, argument) or [argument] if key in attributes), None
        ):
            convert = _entry(_CONVERSIONS, operator, argument) or (lambda value: value)
            given[argument] = convert(from_number(operator, argument, attributes[key]))
    if given.get("pad_mode") in ("same", "valid"):  # the compiler has noted the amounts for one size of input
        unused = "pad", "pad_list", *["ceil_mode"] * (not given.get("ceil_mode"))
        given = {argument: value for argument, value in given.items() if argument not in unused}
    if "Pool" in operator or "Conv" in operator:
        is_transposed = operator in ("Conv2DTranspose", "Conv2DBackpropInput")
        channels_last = operator == "MaxPoolWithArgmax" or (is_transposed and given.get("data_format") == "NHWC")
        for argument in given.keys() & _WINDOWS:
            given[argument] = _spatial(given[argument], 3 if "3D" in operator else 2, channels_last)
    return given


def _spatial(lengths: Any, rank: int, channels_last: bool) -> Any:
    """A window may have entries for the batch and the channels."""
    if not isinstance(lengths, tuple | list):
        return lengths
    if len(lengths) != rank + 2:
        return tuple(lengths)
    return tuple(lengths[1:-1] if channels_last else lengths[2:])
