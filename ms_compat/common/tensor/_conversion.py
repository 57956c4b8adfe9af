"""Tensor methods that convert to another type, to NumPy or to Python."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ms_compat._core import arrays, changes, checks, declare, dtypes, late, placement
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, summarize
from ms_compat._core.old_calls import renamed
from ms_compat._ops import _short_paths, python_values
from ms_compat._ops._short_paths import tried_first
from ms_compat._ops.indexing import indexing
from ms_compat._ops.shape import shaping

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class ConversionMethods(TensorBase):
    __slots__ = ()

    def asnumpy(self) -> np.ndarray:
        """The values, off the tape. On the CPU the array shares memory with the tensor."""
        return arrays.to_numpy(self._t)

    @declare.no_effect("force", "It always converts")
    def numpy(self, *, force: bool = False) -> np.ndarray:
        """`asnumpy`, which needs no forcing."""
        return self.asnumpy()

    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> np.ndarray:
        array = self.asnumpy()
        return array.astype(array.dtype if dtype is None else dtype, copy=builtins.bool(copy))

    def tolist(self) -> Any:
        return late.fetch(self._t).tolist()

    @api
    def item(self, index: builtins.int | tuple[builtins.int, ...] | None = None) -> Any:
        """The only element, or the one at `index`. A single int counts through the flattened tensor."""
        element = self
        if index is not None:
            element = indexing.getitem(self if isinstance(index, tuple) else shaping.ravel(self), index)
        if changes.item_returns_number:
            return element._number("give an item")
        return wrap(element._t.reshape(())) if element._t.numel() == 1 else element._number("give an item")

    def __bool__(self) -> builtins.bool:
        return bool(self._number("be true or false"))

    def __int__(self) -> builtins.int:
        return int(self._number("become an int"))

    def __float__(self) -> builtins.float:
        return float(self._number("become a float"))

    def __complex__(self) -> complex:
        return complex(self._number("become a complex number"))

    def __index__(self) -> builtins.int:
        if dtypes.is_inexact(self._t.dtype):
            raise ValueError(f"Only an integer Tensor can be an index, but got {summarize(self)}.")
        return int(self._number("be an index"))

    def _number(self, purpose: str) -> Any:
        if self._t.numel() != 1:
            raise ValueError(f"Only a Tensor of one element can {purpose}, but got {summarize(self)}.")
        return late.fetch(self._t).item()

    @api
    def astype(self, dtype: Any, copy: builtins.bool = True) -> Tensor:
        """Cast to a MindSpore, NumPy or Python type, or to one given by name."""
        if not isinstance(checks.instance("dtype", dtype, Type, builtins.type, np.dtype, str), Type):
            dtype = dtypes.from_numpy_dtype(dtype.lower().removesuffix("_") if isinstance(dtype, str) else dtype)
        if not copy and dtypes.torch_dtype(dtype) is self._t.dtype:
            return self  # type: ignore[return-value]
        return shaping.cast(self, dtype)

    @tried_first(_short_paths.to)
    @renamed(other="dtype")
    @api
    @declare.no_effect("non_blocking", "The result is the same either way")
    def to(self, *args: Any, **kwargs: Any) -> Tensor:
        """Cast to a `dtype`, or to the type and the device of another tensor. A `device` may come first."""
        if args and isinstance(args[0], str | torch.device):
            target, args = args[0], args[1:]
        else:
            target = kwargs.pop("device", None)
        result, like = self._to(*args, **kwargs), args[0] if args else kwargs.get("dtype")
        if target is None and not isinstance(like, TensorBase):
            return result
        place = placement.of(like) if target is None else placement.named(target)
        return result if place == result._t.device else wrap(result._t.to(place))

    def _to(
        self, dtype: Type | TensorBase | None = None, non_blocking: builtins.bool = False, copy: builtins.bool = False
    ) -> Tensor:
        like = self if dtype is None else dtype
        result = shaping.cast(self, shaping.dtype(like) if isinstance(like, TensorBase) else like)
        return wrap(result._t.clone()) if copy else result

    def type(self, dtype: Any = None) -> Any:
        """The name of this tensor's type, or with an argument, `astype`."""
        return str(shaping.dtype(self)) if dtype is None else self.astype(dtype)

    def type_as(self, other: TensorBase) -> Tensor:
        return shaping.cast(self, shaping.dtype(other))

    is_complex = python_values.is_complex
    is_floating_point = python_values.is_floating_point

    def is_signed(self) -> builtins.bool:
        return self._t.is_signed()

    def byte(self) -> Tensor:
        return shaping.cast(self, dtypes.uint8)

    def short(self) -> Tensor:
        return shaping.cast(self, dtypes.int16)

    def bool(self) -> Tensor:
        return shaping.cast(self, dtypes.bool_)

    def int(self) -> Tensor:
        return shaping.cast(self, dtypes.int32)

    def long(self) -> Tensor:
        return shaping.cast(self, dtypes.int64)

    def half(self) -> Tensor:
        return shaping.cast(self, dtypes.float16)

    def bfloat16(self) -> Tensor:
        return shaping.cast(self, dtypes.bfloat16)

    def float(self) -> Tensor:
        return shaping.cast(self, dtypes.float32)

    def double(self) -> Tensor:
        return shaping.cast(self, dtypes.float64)
