"""Metrics of text."""

from __future__ import annotations

import collections
import functools
import math
import operator
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Mean, Metric, arrays, counted, gathered, mismatch, rearrange_inputs

__all__ = ["BleuScore", "Perplexity"]


@declare.departure("With more than two axes, it takes the classes along the last")
class Perplexity(Mean):
    """The exponential of the mean cross entropy, from rows of probabilities."""

    @api
    def __init__(self, ignore_label: int | None = None) -> None:
        super().__init__()
        self.ignore_label = checks.instance("ignore_label", ignore_label, int, type(None))

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        rows, labels = y_pred.reshape(-1, y_pred.shape[-1]), y.ravel().astype(int)
        if len(rows) != len(labels):
            raise mismatch(self, y_pred, y, RuntimeError)
        (kept,) = np.nonzero(labels != self.ignore_label)
        self._add_to_mean(-float(np.log(rows[kept, labels[kept]].astype(np.float64).clip(1e-10)).sum()), len(kept))

    def eval(self) -> float:
        return math.exp(super().eval())


class BleuScore(Metric):
    """Corpus BLEU of candidate sentences, each with a list of references."""

    @api
    def __init__(self, n_gram: int = 4, smooth: bool = False) -> None:
        self.n_gram = checks.one_of("n_gram", checks.integer("n_gram", n_gram), (1, 2, 3, 4))
        self.smooth = checks.flag("smooth", smooth)
        self.clear()

    def clear(self) -> None:
        self.__matched, self.__proposed = np.zeros((2, self.n_gram))
        self.__sentences = self.__reference_words = 0

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        for candidate, references in zip(*counted(self, inputs, 2), strict=True):
            self.__sentences += 1
            self.__reference_words += min(map(len, references), key=lambda length: abs(length - len(candidate)))
            for order in range(self.n_gram):
                proposed = _grams(candidate, order + 1)
                allowed = functools.reduce(operator.or_, (_grams(words, order + 1) for words in references))
                self.__matched[order] += (proposed & allowed).total()
                self.__proposed[order] += proposed.total()

    def eval(self) -> Any:
        gathered(self, self.__sentences)
        if not self.__matched.all():
            return np.array(0.0)
        precisions = (self.__matched + self.smooth) / (self.__proposed + self.smooth)
        return np.exp(min(1 - self.__reference_words / self.__proposed[0], 0) + np.log(precisions).mean())


def _grams(words: Sequence[Hashable], length: int) -> collections.Counter[tuple[Hashable, ...]]:
    return collections.Counter(tuple(words[start : start + length]) for start in range(len(words) - length + 1))
