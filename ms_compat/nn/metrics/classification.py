"""Metrics of predicted classes. The classes are along axis 1, and labels may be one-hot."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Mean, Metric, arrays, gathered, mismatch, rearrange_inputs

__all__ = [
    "F1",
    "Accuracy",
    "Fbeta",
    "Precision",
    "Recall",
    "Top1CategoricalAccuracy",
    "Top5CategoricalAccuracy",
    "TopKCategoricalAccuracy",
]

_TINY = sys.float_info.min


def _class_numbers(y_pred: np.ndarray, y: np.ndarray) -> np.ndarray:
    one_hot = y.ndim == y_pred.ndim > 1 and np.isin(y, (0, 1)).all() and (y.sum(1) == 1).all()
    return y.argmax(1) if one_hot else y


class _OfClasses(Metric):
    @api
    def __init__(self, eval_type: str = "classification") -> None:
        if eval_type not in ("classification", "multilabel"):
            raise TypeError(f"'eval_type' must be 'classification' or 'multilabel', but got {eval_type!r}.")
        self._is_multilabel = eval_type == "multilabel"
        self.clear()

    def clear(self) -> None:
        self._class_num = 0

    def _read_classes(self, inputs: tuple[Any, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The predicted and the true class of each sample, or with many labels, a row of flags for each."""
        y_pred, y = arrays(self, inputs)
        y = y if self._is_multilabel else _class_numbers(y_pred, y)
        if y_pred.ndim < 2 or y.shape != (y_pred.shape if self._is_multilabel else y_pred.shape[:1] + y_pred.shape[2:]):
            raise mismatch(self, y_pred, y)
        self._class_num = checks.one_of("the number of classes", y_pred.shape[1], [self._class_num or y_pred.shape[1]])
        if not self._is_multilabel:
            return y_pred.argmax(1).ravel(), y.ravel()
        if not np.isin([y_pred, y], (0, 1)).all():
            raise ValueError(f"For {type(self).__name__!r}, multilabel inputs must be 0 or 1.")
        return np.moveaxis(y_pred, 1, -1).reshape(-1, self._class_num), np.moveaxis(y, 1, -1).reshape(
            -1, self._class_num
        )


class Accuracy(_OfClasses, Mean):
    """The share of samples whose class, or whose every label, is right."""

    def clear(self) -> None:
        _OfClasses.clear(self)
        Mean.clear(self)

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        right = np.equal(*self._read_classes(inputs))
        self._add_to_mean((right.all(1) if self._is_multilabel else right).sum(), len(right))


class _OfCounts(_OfClasses):
    """Counts the hits, the predictions and the labels of each class, or with many labels, of each sample."""

    def clear(self) -> None:
        super().clear()
        self.__counts: list[np.ndarray] = []

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        found, wanted = self._read_classes(inputs)
        if self._is_multilabel:
            self.__counts.append(np.stack([found * wanted, found, wanted]).sum(2))
            return
        if wanted.max() >= self._class_num:
            raise ValueError(f"For {type(self).__name__!r}, a label is {wanted.max()}, with {self._class_num} classes.")
        counts = [np.bincount(x, minlength=self._class_num) for x in (wanted[found == wanted], found, wanted)]
        self.__counts = [sum(self.__counts, np.stack(counts))]

    def _score_of_counts(self, hits: np.ndarray, predictions: np.ndarray, labels: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @api
    def eval(self, average: bool = False) -> Any:
        """A score for each class or sample, or their mean."""
        scores = self._score_of_counts(*np.concatenate(gathered(self, self.__counts), 1).astype(np.float64))
        return scores.mean() if checks.flag("average", average) else scores


class Precision(_OfCounts):
    """The share of predictions that are right."""

    def _score_of_counts(self, hits: np.ndarray, predictions: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return hits / (predictions + _TINY)


class Recall(_OfCounts):
    """The share of labels that are found."""

    def _score_of_counts(self, hits: np.ndarray, predictions: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return hits / (labels + _TINY)


class Fbeta(_OfCounts):
    """The harmonic mean of precision and recall, where recall counts `beta` times as much."""

    @api
    def __init__(self, beta: float) -> None:
        super().__init__()
        self.beta = checks.real("beta", beta, 0, ends="()")

    def _score_of_counts(self, hits: np.ndarray, predictions: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return (1 + self.beta**2) * hits / (self.beta**2 * labels + predictions + _TINY)


class F1(Fbeta):
    def __init__(self) -> None:
        super().__init__(1.0)


class TopKCategoricalAccuracy(Mean):
    """The share of samples whose class has one of the `k` highest scores."""

    @api
    def __init__(self, k: int) -> None:
        super().__init__()
        self.k = checks.integer("k", k, at_least=1)

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        labels = _class_numbers(y_pred, y).reshape(-1, 1)
        if y_pred.ndim != 2 or len(labels) != len(y_pred):
            raise mismatch(self, y_pred, y)
        self._add_to_mean((np.argsort(-y_pred)[:, : self.k] == labels).sum(), len(labels))


class Top1CategoricalAccuracy(TopKCategoricalAccuracy):
    def __init__(self) -> None:
        super().__init__(1)


class Top5CategoricalAccuracy(TopKCategoricalAccuracy):
    def __init__(self) -> None:
        super().__init__(5)
