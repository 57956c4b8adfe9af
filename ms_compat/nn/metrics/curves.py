"""The ROC curve, and the area under a curve."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Metric, arrays, gathered, mismatch, rearrange_inputs

__all__ = ["ROC", "auc"]


@declare.departure(
    "With several classes, it takes each against the rest. MindSpore is right only when there are as many samples "
    "as classes"
)
class ROC(Metric):
    """The false and true positive rates and the thresholds of the last batch. With classes, a list of each."""

    @api
    def __init__(self, class_num: int | None = None, pos_label: int | None = None) -> None:
        self.class_num = checks.instance("class_num", class_num, int, type(None))
        self.pos_label = checks.instance("pos_label", pos_label, int, type(None))
        self.clear()

    def clear(self) -> None:
        self.__batch: tuple[np.ndarray, np.ndarray] | None = None

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        binary = y_pred.ndim == y.ndim and self.class_num in (None, 1)
        by_class = y_pred.ndim == y.ndim + 1 and self.class_num == y_pred.shape[1] and self.pos_label is None
        if not (binary or by_class) or y_pred.size != y.size * (self.class_num or 1):
            raise mismatch(self, y_pred, y)
        self.__batch = (y_pred.reshape(1, -1) if binary else y_pred.swapaxes(0, 1).reshape(-1, y.size)), y.ravel()

    def eval(self) -> tuple[Any, ...]:
        scores, labels = gathered(self, self.__batch)
        if len(scores) == 1:
            return _curve(scores[0], labels == (1 if self.pos_label is None else self.pos_label))
        return tuple(map(list, zip(*(_curve(row, labels == label) for label, row in enumerate(scores)), strict=True)))


def _curve(scores: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if positive.all() or not positive.any():
        raise ValueError("For 'ROC', the labels must hold both positive and negative samples.")
    levels, places = np.unique(-scores, return_inverse=True)
    false, true = (np.bincount(places[kind] + 1, minlength=len(levels) + 1).cumsum() for kind in (~positive, positive))
    return false / false[-1], true / true[-1], -np.concatenate([levels[:1] - 1, levels])


@api
def auc(x: np.ndarray, y: np.ndarray, reorder: bool = False) -> np.floating:
    """The area under a curve, by trapezoids. Without `reorder`, `x` must rise or fall throughout."""
    x, y = (checks.instance(name, value, np.ndarray) for name, value in (("x", x), ("y", y)))
    if not (x.size == len(x) == y.size == len(y) > 1):
        raise ValueError(f"'x' and 'y' must be vectors of one length, 2 or more, but got {x.shape} and {y.shape}.")
    order = np.lexsort((y.ravel(), x.ravel())) if reorder else slice(None)
    widths, heights = np.diff(x.ravel()[order]), y.ravel()[order]
    if (widths < 0).any() and (widths > 0).any():
        raise ValueError("'x' must rise or fall throughout, unless 'reorder' is True.")
    return (np.abs(widths) * (heights[1:] + heights[:-1]) / 2).sum()
