"""Metrics of real values."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Mean, Metric, arrays, gathered, rearrange_inputs

__all__ = ["MAE", "MSE", "CosineSimilarity", "Loss"]


class Loss(Mean):
    """The mean over the batches of each one's mean loss."""

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        (loss,) = arrays(self, inputs, 1)
        if loss.ndim > 1:
            raise ValueError(f"For 'Loss', the loss must be a scalar or a vector, but got shape {loss.shape}.")
        self._add_to_mean(np.float64(loss.mean()), 1)


class MAE(Mean):
    """The mean over the samples of each one's summed absolute error."""

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        self._add_to_mean(np.float64(np.abs(y.reshape(y_pred.shape) - y_pred).sum()), len(y))


class MSE(Mean):
    """The mean over the samples of each one's summed squared error."""

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        self._add_to_mean(np.float64(np.square(y.reshape(y_pred.shape) - y_pred).sum()), len(y))


class CosineSimilarity(Metric):
    """The similarity of each pair of rows in the last batch."""

    @api
    def __init__(self, similarity: str = "cosine", reduction: str = "none", zero_diagonal: bool = True) -> None:
        self.similarity = checks.one_of("similarity", checks.instance("similarity", similarity, str), ("dot", "cosine"))
        self.reduction = checks.one_of(
            "reduction", checks.instance("reduction", reduction, str), ("none", "sum", "mean")
        )
        self.zero_diagonal = checks.flag("zero_diagonal", zero_diagonal)
        self.clear()

    def clear(self) -> None:
        self.__products: np.ndarray | None = None

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        (rows,) = arrays(self, inputs, 1)
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True) if self.similarity == "cosine" else rows
        self.__products = products = rows @ rows.T
        if self.zero_diagonal:
            np.fill_diagonal(products, 0)

    def eval(self) -> np.ndarray:
        products = gathered(self, self.__products)
        return products if self.reduction == "none" else getattr(products, self.reduction)(-1)
