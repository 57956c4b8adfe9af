"""The Tensor for scores of attention that `_ops/_scores.py` has put off."""

from __future__ import annotations

from typing import Any

from ms_compat._ops import _scores
from ms_compat.common.tensor._tensor import Tensor, Undrawn


class Pending(Undrawn):
    """Scaling and masking put it off further. It becomes a plain Tensor when its values are first read."""

    __slots__ = ()

    def __mul__(self, other: Any) -> Tensor:
        result = _scores.scaled(self, other)
        return Tensor.__mul__(self, other) if result is None else result

    def __truediv__(self, other: Any) -> Tensor:
        result = _scores.scaled(self, other, divides=True)
        return Tensor.__truediv__(self, other) if result is None else result

    def __add__(self, other: Any) -> Tensor:
        result = _scores.masked(self, other)
        return Tensor.__add__(self, other) if result is None else result

    # These need the old values too, which would otherwise be computed a second time.

    def __imul__(self, other: Any) -> Tensor:
        return self._computed().__imul__(other)

    def __itruediv__(self, other: Any) -> Tensor:
        return self._computed().__itruediv__(other)

    def __iadd__(self, other: Any) -> Tensor:
        return self._computed().__iadd__(other)

    def _computed(self) -> Tensor:
        self._t  # noqa: B018
        return self


_scores.Scores.tensor_class = Pending
