"""A queue whose elements are each several tensors of one type."""

from __future__ import annotations

import collections
from collections.abc import Sequence

import torch

from ms_compat._core import checks
from ms_compat._core.base import wrap_all
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, op
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._stores import _handles

Shapes = Sequence[Sequence[int]]


class _Queue(collections.deque[list[torch.Tensor]]):
    """Its `maxlen` is the size that was declared."""


class _OfElements(Primitive):
    @api
    def __init__(self, dtype: Type, shapes: Shapes) -> None:
        super().__init__()
        self.dtype, self.shapes = checks.instance("dtype", dtype, Type), checks.instance("shapes", shapes, tuple, list)


class TensorsQueueCreate(_OfElements):
    """Opens a queue for at most `size` elements, or with 0 for any number, and gives its handle."""

    @api
    def __init__(self, dtype: Type, shapes: Shapes, size: int = 0, name: str = "Q") -> None:
        super().__init__(dtype, shapes)
        self.size, self.name = checks.integer("size", size, at_least=0), name

    def __call__(self) -> Tensor:
        return Tensor(_handles.opened(_Queue(maxlen=self.size or None)))


class TensorsQueuePut(_OfElements):
    """Adds an element at the back. MindSpore waits while the queue is full, and this raises."""

    @op
    def __call__(self, handle: Tensor, element: Sequence[Tensor]) -> Tensor:
        if len(queue := _handles.found(handle, _Queue)) == queue.maxlen:
            raise ValueError(f"the queue is full, with {len(queue)} elements.")
        queue.append(_handles.fields("element", element, self.shapes, [self.dtype] * len(self.shapes)))
        return handle


class TensorsQueueGet(_OfElements):
    """The element at the front. MindSpore waits while the queue is empty, and this raises."""

    @api
    def __init__(self, dtype: Type, shapes: Shapes, pop_after_get: bool = False) -> None:
        super().__init__(dtype, shapes)
        self.pop_after_get = checks.flag("pop_after_get", pop_after_get)

    @api
    def __call__(self, handle: Tensor) -> tuple[Tensor, ...]:
        if not (queue := _handles.found(handle, _Queue)):
            raise ValueError("the queue is empty.")
        return wrap_all(queue.popleft() if self.pop_after_get else [t.clone() for t in queue[0]])


class TensorsQueueSize(Primitive):
    """How many elements there are."""

    @api
    def __call__(self, handle: Tensor) -> int:
        return len(_handles.found(handle, _Queue))


class TensorsQueueClear(Primitive):
    """Empties the queue."""

    @api
    def __call__(self, handle: Tensor) -> Tensor:
        _handles.found(handle, _Queue).clear()
        return handle


class TensorsQueueClose(Primitive):
    """Frees the queue."""

    @api
    def __call__(self, handle: Tensor) -> Tensor:
        _handles.close(handle, _Queue)
        return handle
