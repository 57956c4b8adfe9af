"""The rows of a batch as one array for each column, so that a step costs one Python call and not one for each row.

That suits small rows of numbers, all of one shape and type. Large ones are quicker one at a time, in the cache.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from ms_compat.dataset._values import Values

_LARGEST_ROW = 64 << 10


class Unfit(Exception):
    """These rows must be made one at a time."""


def checked(stack: np.ndarray) -> np.ndarray:
    _check(stack[0, ...])
    return np.ascontiguousarray(stack)


def _check(item: np.ndarray) -> None:
    if item.nbytes > _LARGEST_ROW or item.dtype.kind not in "biuf" or not item.dtype.isnative:
        raise Unfit


def join(rows: Iterable[Sequence[Any]]) -> Values:
    """A new array for each column. It stops at the first row that is unfit, so few are ever made in vain."""
    kept: list[list[np.ndarray]] = []
    first = None
    for row in rows:
        kept.append(items := [item if type(item) is np.ndarray else _pixels(item) for item in row])
        forms = [(item.shape, item.dtype, item.flags.c_contiguous) for item in items]
        if first is None:
            first = [(item.shape, item.dtype, True) for item in items]  # a sum's rounding can depend on the layout
            for item in items:
                _check(item)
        if forms != first:
            raise Unfit
    return tuple([np.array(items, items[0].dtype) for items in zip(*kept, strict=True)])


def _pixels(item: Any) -> np.ndarray:
    if not isinstance(item, Image.Image):
        raise Unfit
    return np.asarray(item)


def split(stacks: Values) -> Iterator[Values]:
    """The rows, as views."""
    columns = (stack if stack.ndim > 1 else [stack[i, ...] for i in range(len(stack))] for stack in stacks)
    return zip(*columns, strict=True)
