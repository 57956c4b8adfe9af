"""A plain torch Module around a Cell."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ms_compat.nn.cell import Cell


class _Adapter(torch.nn.Module):
    def __init__(self, cell: Cell) -> None:
        super().__init__()
        self.cell = cell
        self.training = bool(cell.training)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.cell(*args, **kwargs)

    def train(self, mode: bool = True) -> _Adapter:
        self.training = mode
        self.cell.set_train(mode)
        return self

    def apply(self, fn: Callable[[torch.nn.Module], None]) -> _Adapter:
        Cell.apply(self.cell, fn)
        fn(self)
        return self


def as_module(cell: Cell) -> torch.nn.Module:
    """A plain Module around `cell`, for a Cell whose own `train`, `apply` or `forward` means something else."""
    return _Adapter(cell)
