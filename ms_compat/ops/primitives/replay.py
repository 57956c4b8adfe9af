"""Primitives for a replay buffer.

The buffer is a ring: a tensor for each field of an experience, the `count` of experiences, and the `head`, which is
the row of the oldest.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import aliasing, checks, declare, rng
from ms_compat._core.base import ParameterBase, unwrap_exact, wrap, wrap_all
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, op
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["BufferAppend", "BufferGetItem", "BufferSample"]


class _Buffer(Primitive):
    @api
    def __init__(self, capacity: int, buffer_shape: Sequence[Sequence[int]], buffer_dtype: Sequence[Type]) -> None:
        super().__init__()
        self.capacity = checks.integer("capacity", capacity, at_least=1)
        self.buffer_shape = checks.instance("buffer_shape", buffer_shape, tuple, list)
        self.buffer_dtype = checks.instance("buffer_dtype", buffer_dtype, tuple, list)

    def _fields(self, data: Sequence[Tensor]) -> list[torch.Tensor]:
        shapes = [(self.capacity, *shape) for shape in self.buffer_shape]
        return [checks.shape_is("data[i]", unwrap_exact(x), shape) for x, shape in zip(data, shapes, strict=True)]


class BufferAppend(_Buffer):
    """Add one experience or a batch of them, over the oldest if the buffer is full. It returns the new count."""

    @op
    def __call__(self, data: Sequence[Tensor], exp: Sequence[Tensor], count: Tensor, head: Tensor) -> Tensor:
        fields, held, oldest = self._fields(data), unwrap_exact(count), unwrap_exact(head)
        batches = [unwrap_exact(x) for x in exp]
        if batches[0].ndim < fields[0].ndim:
            batches = [batch[None] for batch in batches]
        added = len(batches[0])
        if added > self.capacity:
            raise ValueError(f"'exp' must hold at most {self.capacity} experiences, but got {added}.")
        for field, batch in zip(fields, batches, strict=True):
            checks.same_dtype("data[i]", field, "exp[i]", checks.shape_is("exp[i]", batch, (added, *field.shape[1:])))
        rows = (oldest + held + torch.arange(added, device=held.device)) % self.capacity
        for target, field, batch in zip(data, fields, batches, strict=True):
            if isinstance(target, ParameterBase):
                aliasing.storage(target).index_copy_(0, rows, batch.detach())  # without a copy of the whole buffer
            else:
                aliasing.assign(target, field.index_copy(0, rows, batch))
        now_held = (held + added).clamp(max=self.capacity)
        aliasing.assign(head, (oldest + held + added - now_held) % self.capacity)
        aliasing.assign(count, now_held)
        return wrap(now_held)


class BufferGetItem(_Buffer):
    """The experience at `index`, counted from the oldest, or if negative from the newest."""

    @op
    def __call__(self, data: Sequence[Tensor], count: Tensor, head: Tensor, index: int | Tensor) -> tuple[Tensor, ...]:
        held, position = checks.integer("count", count), checks.integer("index", index)
        if not -held <= position < held:
            raise ValueError(f"'index' must be in [{-held}, {held}), but got {position}.")
        row = (checks.integer("head", head) + position % held) % self.capacity
        return wrap_all(field[row].clone() for field in self._fields(data))


@declare.no_effect("head", "Rows are drawn from all that the buffer holds")
class BufferSample(_Buffer):
    """A random batch of experiences, all different if `unique`."""

    @api
    def __init__(
        self,
        capacity: int,
        batch_size: int,
        buffer_shape: Sequence[Sequence[int]],
        buffer_dtype: Sequence[Type],
        seed: int = 0,
        unique: bool = False,
    ) -> None:
        super().__init__(capacity, buffer_shape, buffer_dtype)
        self.batch_size = int(checks.real("batch_size", checks.integer("batch_size", batch_size), 1, capacity))
        self.seed = checks.integer("seed", seed)
        self.unique = checks.flag("unique", unique)
        self._stream = rng.fixed(seed) if seed else None

    @op
    def __call__(self, data: Sequence[Tensor], count: Tensor, head: Tensor) -> tuple[Tensor, ...]:
        fields, held = self._fields(data), checks.integer("count", count, at_least=self.batch_size)
        where = fields[0].device
        generator = rng.stream(self._stream, where)
        if self.unique:
            rows = torch.randperm(held, generator=generator, device=where)[: self.batch_size]
        else:
            rows = torch.randint(held, (self.batch_size,), generator=generator, device=where)
        return wrap_all(field[rows] for field in fields)
