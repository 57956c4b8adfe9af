"""What all transforms share: how a call reaches the array kernel or the Pillow one."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from PIL import Image
from typing_extensions import Self

from ms_compat._core import checks
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import api, summarize
from ms_compat._core.old_calls import renamed
from ms_compat.dataset._random import Rows

F = TypeVar("F", bound=Callable[..., Any])
BatchKernel: TypeAlias = Callable[[np.ndarray, Rows], np.ndarray | None]


class Implementation(enum.IntEnum):
    """Whether a transform works on arrays or on PIL images. One that can do both has None instead."""

    C = 0
    PY = 1


class TensorOperation:
    """A transform of NumPy arrays, one for each column. A subclass implements `_execute`.

    Beside that it may implement `_execute_batch(batch, rows)`, for one column of numbers whose rows are stacked. That
    gives the very bytes that `_execute` would, draws by `rows.each`, and raises if any row would. Or it gives None
    before it has drawn, and `_execute` gets each row.
    """

    implementation: Implementation | None = Implementation.C

    _columns: ClassVar[int | None] = 1
    """How many columns it takes. None is any number."""
    _faults: ClassVar[tuple[type[Exception], ...]] = (RuntimeError,)
    """What the kernel raises on data that does not suit it. The caller gets MindSpore's RuntimeError."""

    @api
    def __call__(self, *columns: Any) -> Any:
        arrays = [self._array(column) for column in columns]
        try:
            if not arrays or self._columns not in (None, len(arrays)):
                raise RuntimeError(f"the input must be {self._columns or 'some'} column(s), but got {len(arrays)}.")
            result = self._execute(*arrays)
        except self._faults as error:
            raise RuntimeError(f"For '{type(self).__name__}', {error}") from None
        if isinstance(result, tuple):
            return tuple([_detached(array, arrays) for array in result])
        return _detached(result, arrays)

    _execute: Callable[..., Any]

    def _array(self, column: Any) -> np.ndarray:
        return as_array(column)

    @api
    def device(self, device_target: str = "CPU") -> Self:
        """Has no effect: transforms run on the CPU."""
        checks.one_of("device_target", checks.instance("device_target", device_target, str), ("CPU", "Ascend"))
        return self


class PyTensorOperation:
    """A transform that gets its input as it comes, and implements `_execute_py`. Users derive from it too."""

    _has_effects = False
    """Whether it keeps or writes to its input. A pipeline then treats it as a user's function."""
    _remembers = False
    """Whether a result depends on the rows before it. A pipeline then runs it on one row after another."""

    _execute_py: Callable[..., Any]

    @api
    def __call__(self, *columns: Any) -> Any:
        return self._execute_py(*columns)


def batch_kernel(operation: TensorOperation) -> BatchKernel | None:
    """A class that has an `_execute` of its own does not inherit `_execute_batch`."""
    owner = next((kind for kind in type(operation).__mro__ if "_execute" in vars(kind)), TensorOperation)
    kernel = vars(owner).get("_execute_batch")
    return kernel and functools.partial(kernel, operation)


def as_array(column: Any) -> np.ndarray:
    if type(column) is not np.ndarray:
        column = column.asnumpy() if isinstance(column, TensorBase) else np.asarray(column)  # type: ignore[attr-defined]
    if column.dtype.kind == "O":
        raise TypeError(f"the input must hold numbers or strings, but got {summarize(column.tolist())}.")
    return column


def is_pil(img: object) -> bool:
    return isinstance(img, Image.Image)


@renamed(function="func")
def not_random(func: F) -> F:
    """Declare that `func` draws no random numbers."""
    func.random = False  # type: ignore[attr-defined]
    return func


def _detached(result: np.ndarray, inputs: list[np.ndarray]) -> np.ndarray:
    """Kernels may return views. A later step that writes to one would change the rows that the source keeps."""
    result = np.asarray(result)
    for array in inputs:
        if np.may_share_memory(result, array):
            return result.copy()
    return result if result.flags.c_contiguous else result.copy()
