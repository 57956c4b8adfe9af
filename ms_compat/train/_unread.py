"""The Parameters of a large checkpoint, which stay in its file until they are used.

`load_param_into_net` copies them straight from there, so a network and its checkpoint are never both in memory.
"""

from __future__ import annotations

import copy
import math
import os
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import torch

from ms_compat._core import dtypes
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.formats.stored import Stored

MIN_BYTES = 64 << 20 if os.name == "posix" else math.inf
"""Of a file that is kept open. On Windows an open file could be neither deleted nor saved over."""


class Source:
    """A checkpoint, open until no Parameter needs it. It outlives the deletion of its file, and a save over that."""

    def __init__(self, path: os.PathLike[str]) -> None:
        self.file: BinaryIO = open(path, "rb")  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        self._version = self._size_and_time()

    def parameter(self, name: str, stored: Stored) -> Parameter:
        if self._version[0] < MIN_BYTES:
            return Parameter._around(self.read(stored), name)
        parameter = Parameter(0.0, name)
        del parameter._p
        vars(parameter)["_origin"] = self, stored
        parameter.__class__ = Unread
        return parameter

    def read(self, stored: Stored) -> Tensor:
        try:
            return Tensor.from_numpy(stored.array())
        finally:
            if self._size_and_time() != self._version:
                raise ValueError(f"{self.file.name} was changed in place before all its values were read")

    def _size_and_time(self) -> tuple[int, int]:
        status = os.fstat(self.file.fileno())
        return status.st_size, status.st_mtime_ns


class Unread(Parameter):
    """It becomes a plain Parameter once anything asks for its values."""

    __slots__ = ()

    _origin: tuple[Source, Stored]

    shape = property(lambda self: self._origin[1].shape)
    dtype = property(lambda self: dtypes.from_numpy_dtype(self._origin[1].dtype))
    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: math.prod(self.shape))

    @property
    def _p(self) -> torch.Tensor:  # type: ignore[override]
        return self._settled()._p

    def _settled(self) -> Parameter:
        attributes = vars(self)
        if origin := attributes.get("_origin"):  # or another thread has just been here
            # A new thread is outside any transform or trace of the caller's, to which the tensor must not belong.
            with ThreadPoolExecutor(1) as thread:
                read = thread.submit(lambda: Parameter._around(Source.read(*origin), self.name))
            attributes.setdefault("_p", read.result()._p)
            self.__class__ = Parameter  # type: ignore[assignment]
            attributes.pop("_origin", None)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._settled().__reduce__()

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        return copy.deepcopy(self._settled(), memo)


def values_of(parameter: Parameter) -> torch.Tensor:
    """An `Unread` one does not keep them."""
    origin = vars(parameter).get("_origin")
    return Source.read(*origin)._t if origin else parameter._t
