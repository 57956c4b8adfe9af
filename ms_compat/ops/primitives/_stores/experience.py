"""Replay buffers that sample by priority, or that keep an even sample of all that they were given."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import checks, device, dtypes, rng
from ms_compat._core.base import unwrap_exact, wrap_all
from ms_compat._core.errors import api, op
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._stores import _handles

Shapes = Sequence[Sequence[int]]
Types = Sequence[dtypes.Type]

_HOST = torch.device("cpu")
_LEAST_PRIORITY = 1e-7


class _Buffer:
    """A tensor for each field, on the device. Rows are chosen on the host."""

    def __init__(self, capacity: int, shapes: Shapes, types: Types, seeds: tuple[int, int]) -> None:
        self.capacity, self.pushes, self._layout = capacity, 0, (shapes, types)
        self._stream = rng.fixed(*seeds) if any(seeds) else None
        self._fields = [
            torch.empty((capacity, *shape), dtype=dtypes.torch_dtype(dtype), device=device.current())
            for shape, dtype in zip(shapes, types, strict=True)
        ]

    def push(self, transition: Sequence[Tensor]) -> None:
        values = _handles.fields("transition", transition, *self._layout)
        if (row := self._place()) < self.capacity:
            for field, value in zip(self._fields, values, strict=True):
                field[row] = value
        self.pushes += 1

    def _place(self) -> int:
        raise NotImplementedError

    def _held(self) -> int:
        if not self.pushes:
            raise ValueError("the buffer is empty.")
        return min(self.pushes, self.capacity)

    def _uniform(self, count: int) -> torch.Tensor:
        return torch.rand(count, dtype=torch.float64, generator=rng.stream(self._stream, _HOST))

    def _rows(self, rows: torch.Tensor) -> list[torch.Tensor]:
        return [field[rows] for field in self._fields]


class _Reservoir(_Buffer):
    def _place(self) -> int:
        return self.pushes if self.pushes < self.capacity else int(self._uniform(1) * (self.pushes + 1))

    def sample(self, count: int) -> list[torch.Tensor]:
        return self._rows((self._uniform(count) * self._held()).long())


class _Prioritized(_Buffer):
    """A new transition takes the place of the oldest, with the highest priority that there has been."""

    def __init__(self, capacity: int, shapes: Shapes, types: Types, seeds: tuple[int, int], alpha: float) -> None:
        super().__init__(capacity, shapes, types, seeds)
        self._alpha, self._highest, self._odds = alpha, 1.0, torch.zeros(capacity, dtype=torch.float64)

    def _place(self) -> int:
        self._odds[row := self.pushes % self.capacity] = self._highest**self._alpha
        return row

    def update(self, rows: torch.Tensor, priorities: torch.Tensor) -> None:
        if not 0 <= rows.min() <= rows.max() < self._held():
            raise ValueError(f"'indices' must be in [0, {self._held()}), but got {rows.min()} to {rows.max()}.")
        odds = priorities**self._alpha
        self._odds[rows] = torch.where(odds > 0, odds, _LEAST_PRIORITY)
        self._highest = max(self._highest, float(priorities.max()))

    def sample(self, count: int, beta: float) -> list[torch.Tensor]:
        """One draw from each of `count` equal parts of the total."""
        odds, where = self._odds[: self._held()], self._fields[0].device
        totals = odds.cumsum(0)
        rows = torch.searchsorted(totals, (torch.arange(count) + self._uniform(count)) / count * totals[-1])
        return [rows.to(where), ((odds.min() / odds[rows]) ** beta).float().to(where), *self._rows(rows)]


class ReservoirReplayBufferCreate(Primitive):
    """Opens a buffer in which each transition so far is as likely to be, and gives its handle."""

    @api
    def __init__(self, capacity: int, shapes: Shapes, dtypes: Types, seed0: int, seed1: int) -> None:
        super().__init__()
        self.capacity = checks.integer("capacity", capacity, at_least=1)
        self.shapes = checks.instance("shapes", shapes, tuple, list)
        self.dtypes = checks.instance("dtypes", dtypes, tuple, list)
        self.seed0, self.seed1 = checks.integer("seed0", seed0, at_least=0), checks.integer("seed1", seed1, at_least=0)

    def _buffer(self) -> _Buffer:
        return _Reservoir(self.capacity, self.shapes, self.dtypes, (self.seed0, self.seed1))

    @op
    def __call__(self) -> Tensor:
        return Tensor([_handles.opened(self._buffer())])


class PriorityReplayBufferCreate(ReservoirReplayBufferCreate):
    """Opens a buffer that is sampled in proportion to each priority to the power `alpha`, and gives its handle."""

    @api
    def __init__(self, capacity: int, alpha: float, shapes: Shapes, dtypes: Types, seed0: int, seed1: int) -> None:
        super().__init__(capacity, shapes, dtypes, seed0, seed1)
        self.alpha = checks.real("alpha", alpha, 0, 1)

    def _buffer(self) -> _Buffer:
        return _Prioritized(self.capacity, self.shapes, self.dtypes, (self.seed0, self.seed1), self.alpha)


class _OnBuffer(Primitive):
    @api
    def __init__(self, handle: int) -> None:
        super().__init__()
        self.handle = checks.integer("handle", handle, at_least=0)


class ReservoirReplayBufferPush(_OnBuffer):
    """Offers a transition, which is a tensor for each field."""

    @op
    def __call__(self, transition: Sequence[Tensor]) -> Tensor:
        _handles.found(self.handle, _Buffer).push(transition)
        return Tensor([self.handle])


class PriorityReplayBufferPush(ReservoirReplayBufferPush):
    """Adds a transition, which is a tensor for each field."""


class _Sampling(_OnBuffer):
    """`shapes` and `dtypes` repeat those of the buffer, for MindSpore's compiler."""

    @api
    def __init__(self, handle: int, batch_size: int, shapes: Shapes, dtypes: Types) -> None:
        super().__init__(handle)
        self.batch_size, self.shapes, self.dtypes = checks.integer("batch_size", batch_size, at_least=1), shapes, dtypes


class ReservoirReplayBufferSample(_Sampling):
    """Each field of a random batch of transitions."""

    @op
    def __call__(self) -> tuple[Tensor, ...]:
        return wrap_all(_handles.found(self.handle, _Reservoir).sample(self.batch_size))


class PriorityReplayBufferSample(_Sampling):
    """The indices of a batch, its weights of importance to the power `beta`, and then each field."""

    @op
    def __call__(self, beta: float | Tensor) -> tuple[Tensor, ...]:
        return wrap_all(_handles.found(self.handle, _Prioritized).sample(self.batch_size, float(beta)))


class PriorityReplayBufferUpdate(_OnBuffer):
    """Sets the priorities at the indices that sampling gave."""

    @op
    def __call__(self, indices: Tensor, priorities: Tensor) -> Tensor:
        rows, values = checks.indices("indices", unwrap_exact(indices)), unwrap_exact(priorities).detach()
        _handles.found(self.handle, _Prioritized).update(rows.cpu().flatten(), values.cpu().double().flatten())
        return Tensor([self.handle])


class ReservoirReplayBufferDestroy(_OnBuffer):
    """Frees the buffer."""

    @api
    def __call__(self) -> Tensor:
        _handles.close(self.handle, _Buffer)
        return Tensor([self.handle])


class PriorityReplayBufferDestroy(ReservoirReplayBufferDestroy):
    """Frees the buffer."""
