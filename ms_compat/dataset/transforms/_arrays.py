"""Transforms of any column of numbers or strings."""

from __future__ import annotations

import enum
import operator
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api
from ms_compat.dataset._random import Rows
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._base import TensorOperation

Scalar: TypeAlias = str | bytes | bool | int | float


def _is_text(dtype: np.dtype) -> bool:
    return dtype.kind in "SU"


def _scalar(name: str, value: Scalar) -> np.ndarray:
    return np.array(checks.instance(name, value, str, bytes, bool, int, float))


def _like(name: str, value: np.ndarray, x: np.ndarray) -> np.ndarray:
    """`value` in the type of `x`. A string keeps its own length."""
    if (_is_text(value.dtype) or _is_text(x.dtype)) and value.dtype.kind != x.dtype.kind:
        raise RuntimeError(f"'{name}' is {value.item()!r}, which does not fit an input of type {x.dtype}.")
    return value if _is_text(x.dtype) else value.astype(x.dtype)


class TypeCast(TensorOperation):
    """Converts to a MindSpore or NumPy type."""

    @api
    def __init__(self, data_type: Any) -> None:
        self._dtype = _checks.array_type("data_type", data_type)
        self.data_type = "string" if self._dtype.kind == "U" else self._dtype.name

    def _execute(self, x: np.ndarray) -> np.ndarray:
        if _is_text(x.dtype) != _is_text(self._dtype):
            raise RuntimeError(f"an input of type {x.dtype} cannot become {self.data_type}.")
        return x.astype(self._dtype)

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray | None:
        if batch.dtype.kind == "f" and self._dtype.kind in "iu":
            # What a float becomes in a type that cannot hold it depends on its place in a vector register.
            limits = np.iinfo(self._dtype)
            if not (batch.size and limits.min <= float(batch.min()) <= float(batch.max()) <= limits.max):
                return None
        return self._execute(batch)


class OneHot(TensorOperation):
    """Turns labels into rows of the labels' type, or of float64 if they are smoothed. Axes of length 1 are dropped."""

    implementation = None

    @api
    def __init__(self, num_classes: int, smoothing_rate: float = 0.0) -> None:
        self.num_classes = _checks.whole("num_classes", num_classes)
        self.smoothing_rate = _checks.probability("smoothing_rate", smoothing_rate)

    def _execute(self, labels: np.ndarray) -> np.ndarray:
        labels = labels.squeeze()
        if labels.dtype.kind not in "iu" or labels.ndim > 1:
            raise RuntimeError(f"the input must be an integer or a row of them, but got {labels.dtype}{labels.shape}.")
        return self._encoded(labels)

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray | None:
        shape = batch[0, ...].squeeze().shape
        return self._encoded(batch.reshape(len(batch), *shape)) if batch.dtype.kind in "iu" and len(shape) < 2 else None

    def _encoded(self, labels: np.ndarray) -> np.ndarray:
        if (wrong := (labels < 0) | (labels >= self.num_classes)).any():
            raise RuntimeError(f"each label must be in [0, {self.num_classes}), but got {labels[wrong][0]}.")
        hot = labels[..., None] == np.arange(self.num_classes)
        return self._smoothed(hot) if self.smoothing_rate else hot.astype(labels.dtype)

    def _smoothed(self, hot: np.ndarray) -> np.ndarray:
        return (1.0 - self.smoothing_rate) * hot + self.smoothing_rate / self.num_classes


class Fill(TensorOperation):
    """Replaces each element with `fill_value`."""

    @api
    def __init__(self, fill_value: Scalar) -> None:
        self.fill_value = _scalar("fill_value", fill_value)

    def _execute(self, x: np.ndarray) -> np.ndarray:
        return np.full(x.shape, _like("fill_value", self.fill_value, x))


class Relational(enum.IntEnum):
    """The comparisons of `Mask`."""

    EQ = 0
    NE = 1
    GT = 2
    GE = 3
    LT = 4
    LE = 5


class Mask(TensorOperation):
    """Compares each element with `constant`, which is first converted to the input's type."""

    @api
    def __init__(self, operator: Relational, constant: Scalar, dtype: dtypes.Type = dtypes.bool_) -> None:
        self.operator = checks.instance("operator", operator, Relational)
        self.constant = _scalar("constant", constant)
        self.dtype = _checks.array_type("dtype", checks.instance("dtype", dtype, dtypes.Type))

    def _execute(self, x: np.ndarray) -> np.ndarray:
        if _is_text(self.dtype):
            raise RuntimeError("'dtype' must be Bool or a number type, but got String.")
        compare = getattr(operator, self.operator.name.lower())
        return compare(x, _like("constant", self.constant, x)).astype(self.dtype)


class PadEnd(TensorOperation):
    """Pads or cuts the end of each axis to `pad_shape`, where None keeps the axis."""

    @api
    def __init__(self, pad_shape: list[int | None], pad_value: Scalar | None = None) -> None:
        checks.instance("pad_shape", pad_shape, list)
        self.pad_shape = [None if length is None else _checks.whole("pad_shape", length) for length in pad_shape]
        self.pad_value = None if pad_value is None else _scalar("pad_value", pad_value)

    def _execute(self, x: np.ndarray) -> np.ndarray:
        if x.ndim == 0:
            return x
        if x.ndim != len(self.pad_shape):
            raise RuntimeError(f"'pad_shape' is {self.pad_shape}, which does not fit an input of shape {x.shape}.")
        value = np.zeros((), x.dtype) if self.pad_value is None else _like("pad_value", self.pad_value, x)
        shape = [wanted or length for wanted, length in zip(self.pad_shape, x.shape, strict=True)]
        kept = tuple(map(slice, map(min, shape, x.shape)))
        padded = np.full(shape, value, np.promote_types(x.dtype, value.dtype))
        padded[kept] = x[kept]
        return padded


class Concatenate(TensorOperation):
    """Joins 1-D columns into one, between `prepend` and `append`."""

    _columns = None

    @api
    def __init__(self, axis: int = 0, prepend: np.ndarray | None = None, append: np.ndarray | None = None) -> None:
        self.axis = checks.one_of("axis", checks.integer("axis", axis), (0, -1))
        for name, end in (("prepend", prepend), ("append", append)):
            if end is not None and checks.instance(name, end, np.ndarray).ndim != 1:
                raise ValueError(f"'{name}' must have one axis, but got shape {end.shape}.")
        self.prepend, self.append = prepend, append

    def _execute(self, *columns: np.ndarray) -> np.ndarray:
        parts = [part for part in (self.prepend, *columns, self.append) if part is not None]
        types = {part.dtype.kind if _is_text(part.dtype) else part.dtype.name for part in parts}
        if len(types) > 1 or any(part.ndim != 1 for part in parts):
            found = ", ".join(f"{part.dtype}{part.shape}" for part in parts)
            raise RuntimeError(f"the inputs, 'prepend' and 'append' must be 1-D and of one type, but got {found}.")
        return np.concatenate(parts)


class Duplicate(TensorOperation):
    """Gives its column twice."""

    def _execute(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return x, x


class Unique(TensorOperation):
    """The distinct values of a batch in order of appearance, each element's index among them, and their counts."""

    def _execute(self, x: np.ndarray) -> tuple[np.ndarray, ...]:
        if _is_text(x.dtype) or x.ndim < 2:
            raise RuntimeError(f"the input must be a batch of rows of numbers, but got {x.dtype}{x.shape}.")
        values, first, index, counts = np.unique(x.ravel(), return_index=True, return_inverse=True, return_counts=True)
        order = first.argsort()
        return values[order], order.argsort()[index].astype(np.int32), counts[order].astype(np.int32)


class Slice(TensorOperation):
    """Selects along each leading axis on its own. An int keeps its axis, and None, True and `...` take all of one."""

    @api
    def __init__(self, *slices: int | list[int] | slice | EllipsisType | None) -> None:
        self.slices = [self._selection(item) for item in slices]

    @staticmethod
    def _selection(item: Any) -> slice | list[int]:
        if item is None or item is ... or item is True:
            return slice(None)
        if isinstance(checks.instance("slices", item, int, list, slice, bool), slice):
            return item
        return [] if item is False else list(checks.integers("slices", item))

    def _execute(self, x: np.ndarray) -> np.ndarray:
        if len(self.slices) > x.ndim or [] in self.slices:
            raise RuntimeError(f"'slices' is {self.slices}, which does not fit an input of shape {x.shape}.")
        try:
            for axis, selection in enumerate(self.slices):
                x = x[(*[slice(None)] * axis, selection)]
        except (IndexError, ValueError) as error:
            raise RuntimeError(f"'slices' is {self.slices}, but {error}.") from None
        return x
