"""The sizes of the parts of `Dataset.split`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ms_compat import log
from ms_compat._core import checks

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset


def counts(sizes: list[Any], total: int) -> list[int]:
    """Shares are rounded, and the first part that can takes up the difference."""
    if checks.instance("sizes", sizes, list) and all(isinstance(size, int) and size > 0 for size in sizes):
        if sum(sizes) != total:
            raise RuntimeError(f"The split 'sizes' {sizes} do not add up to the dataset's size, {total}.")
        return sizes
    if not all(isinstance(size, float) and 0 < size <= 1 for size in sizes) or abs(sum(sizes) - 1) >= 1e-5:
        raise ValueError(f"'sizes' must be positive ints, or positive floats that add up to 1, but got {sizes}.")
    found = [round(size * total) for size in sizes]
    spare = total - sum(found)
    if 0 in found or max(found) + spare <= 0:
        raise RuntimeError(f"The split 'sizes' {sizes} leave a part of {total} rows empty.")
    found[next(i for i, count in enumerate(found) if count + spare > 0)] += spare
    return found


def warn_if_shuffled(dataset: Dataset) -> None:
    if dataset.is_shuffled():
        log.warning("The dataset is shuffled before 'split', so its parts may share rows. Give it shuffle=False.")
