"""Pieces outside the forward network. A script computes with them as they are, and a global norm must add them up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import torch_internals, tree
from ms_compat._split import _mesh
from ms_compat._split._mesh import Dims
from ms_compat._split._spread import whole


class Piece(torch.Tensor):
    """A plain tensor that was computed from one process's piece of a Parameter or of its gradient."""

    dims: Dims | None = None
    """Those that cut that Parameter. None if it comes from Parameters that are cut differently."""

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None) -> Any:
        with torch_internals.without_torch_function():
            results = function(*args, **kwargs or {})
            if function in torch.overrides.get_default_nowrap_functions():
                return results
            sources = {t.dims for t in tree.leaves((args, kwargs), Piece)}
            given = {id(t) for t in tree.leaves(args, torch.Tensor)}  # a write returns its target
            dims = sources.pop() if len(sources) == 1 else None
            return tree.map_leaves(lambda t: t if id(t) in given else _as_piece(t, dims), results, torch.Tensor)

    def ordinary(self) -> torch.Tensor:
        return self.as_subclass(torch.Tensor)

    def in_every_process(self) -> torch.Tensor:
        """Whether this truth value holds for the other processes' pieces too."""
        failures = (~self).float().as_subclass(torch.Tensor)
        return _mesh.redistribute(failures, (), (), _mesh.spare(())) == 0


def _as_piece(t: torch.Tensor, dims: Dims | None) -> torch.Tensor:
    piece = t.as_subclass(Piece)
    piece.dims = dims
    return piece


def marked(t: torch.Tensor, weight: Any) -> torch.Tensor:
    """`t` is what this process has of `weight`, or of its gradient."""
    layout = getattr(weight, "_layout", None)
    if layout is None or layout.cut.is_whole:
        return whole(t)
    return _as_piece(t, tuple(sorted(dim for dims in layout.stored for dim in dims)))


def total_over_pieces(terms: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    """Each of `terms`, of one shape, added up over the pieces of the Parameter that it was computed from."""
    groups: dict[Dims, list[int]] = {}
    for position, term in enumerate(terms):
        if isinstance(term, Piece):
            if term.dims is None:
                raise RuntimeError(
                    "A norm over all processes needs each Parameter's gradient by itself, and no mixture."
                )
            groups.setdefault(term.dims, []).append(position)
    totals = list(terms)
    for dims, positions in groups.items():
        stacked = torch.stack([terms[position] for position in positions]).as_subclass(torch.Tensor)
        axes = _mesh.uncut(stacked.ndim)
        for position, total in zip(positions, _mesh.redistribute(stacked, axes, axes, dims), strict=True):
            totals[position] = total
    return totals
