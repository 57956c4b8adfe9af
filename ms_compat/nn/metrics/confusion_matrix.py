"""Confusion matrices, and the rates that follow from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Mean, Metric, arrays, gathered, mismatch, rearrange_inputs

__all__ = ["ConfusionMatrix", "ConfusionMatrixMetric"]

_NORMALIZED_AXES = {"target": 1, "prediction": 0, "all": None}


class ConfusionMatrix(Metric):
    """How often each true class, by row, got each prediction, by column."""

    @api
    def __init__(self, num_classes: int, normalize: str = "no_norm", threshold: float = 0.5) -> None:
        self.num_classes = checks.integer("num_classes", num_classes)
        self.normalize = checks.one_of("normalize", normalize, ["no_norm", *_NORMALIZED_AXES])
        self.threshold = checks.instance("threshold", threshold, float)
        self.clear()

    def clear(self) -> None:
        self.__counts: Any = 0

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        found = y_pred.argmax(1) if y_pred.ndim == y.ndim + 1 else y_pred
        if found.shape != y.shape:
            raise mismatch(self, y_pred, y)
        found = found >= self.threshold if found.dtype.kind == "f" else found
        shape = self.num_classes, self.num_classes
        cells = np.ravel_multi_index((y.astype(int).ravel(), found.astype(int).ravel()), shape)
        self.__counts += np.bincount(cells, minlength=self.num_classes**2).reshape(shape)

    def eval(self) -> np.ndarray:
        counts = gathered(self, self.__counts).astype(np.float64)
        if self.normalize == "no_norm":
            return counts
        return counts / counts.sum(_NORMALIZED_AXES[self.normalize], keepdims=True).clip(1)


def _share(part: np.ndarray, rest: np.ndarray) -> np.ndarray:
    return part / (part + rest)


_RATES: dict[str, Callable[..., np.ndarray]] = {
    "tpr sensitivity recall hit_rate true_positive_rate": lambda tp, fp, tn, fn: _share(tp, fn),
    "tnr specificity selectivity true_negative_rate": lambda tp, fp, tn, fn: _share(tn, fp),
    "ppv precision positive_predictive_value": lambda tp, fp, tn, fn: _share(tp, fp),
    "npv negative_predictive_value": lambda tp, fp, tn, fn: _share(tn, fn),
    "fnr miss_rate false_negative_rate": lambda tp, fp, tn, fn: _share(fn, tp),
    "fpr fall_out false_positive_rate": lambda tp, fp, tn, fn: _share(fp, tn),
    "fdr false_discovery_rate": lambda tp, fp, tn, fn: _share(fp, tp),
    "for false_omission_rate": lambda tp, fp, tn, fn: _share(fn, tn),
    "pt prevalence_threshold": lambda tp, fp, tn, fn: _share(np.sqrt(_share(fp, tn)), np.sqrt(_share(tp, fn))),
    "ts threat_score critical_success_index csi": lambda tp, fp, tn, fn: _share(tp, fn + fp),
    "acc accuracy": lambda tp, fp, tn, fn: _share(tp + tn, fp + fn),
    "ba balanced_accuracy": lambda tp, fp, tn, fn: (_share(tp, fn) + _share(tn, fp)) / 2,
    "f1 f1_score": lambda tp, fp, tn, fn: _share(2 * tp, fn + fp),
    "mcc matthews_correlation_coefficient": lambda tp, fp, tn, fn: (
        (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    ),
    "fm fowlkes_mallows_index": lambda tp, fp, tn, fn: np.sqrt(_share(tp, fp) * _share(tp, fn)),
    "bm informedness bookmaker_informedness": lambda tp, fp, tn, fn: _share(tp, fn) + _share(tn, fp) - 1,
    "mk markedness deltap": lambda tp, fp, tn, fn: _share(tp, fp) + _share(tn, fn) - 1,
}


class ConfusionMatrixMetric(Mean):
    """A rate of binary masks whose axes are samples, classes and any others.

    With `calculation_method` it is the mean of each sample's rate, and otherwise the rate of the counts. As in
    MindSpore, the first class is left out when `skip_channel` is False.
    """

    @api
    def __init__(
        self,
        skip_channel: bool = True,
        metric_name: str = "sensitivity",
        calculation_method: bool = False,
        decrease: str = "mean",
    ) -> None:
        super().__init__()
        self.skip_channel = checks.flag("skip_channel", skip_channel)
        self.calculation_method = checks.flag("calculation_method", calculation_method)
        self.metric_name = checks.instance("metric_name", metric_name, str)
        self.decrease = checks.one_of("decrease", decrease, ("mean", "sum"))
        rates = {name: rate for names, rate in _RATES.items() for name in names.split()}
        self.__rate = np.errstate(all="ignore")(
            rates[checks.one_of("metric_name", metric_name.lower().replace(" ", "_"), list(rates))]
        )

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        if y_pred.shape != y.shape or y.ndim < 2:
            raise mismatch(self, y_pred, y)
        if not np.isin(y, (0, 1)).all():
            raise ValueError("For 'ConfusionMatrixMetric', the labels must be 0 or 1.")
        first = int(not self.skip_channel and y.shape[1] > 1)
        wanted, found = (x.reshape(*x.shape[:2], -1)[:, first:] for x in (y == 1, y_pred))
        right = found == wanted
        counts = np.stack([right & wanted, ~right & ~wanted, right & ~wanted, ~right & wanted]).sum(-1, dtype=float)
        if not self.calculation_method:
            self._add_to_mean(counts.sum((1, 2)), 1)
            return
        rates = np.ma.masked_invalid(self.__rate(*counts))
        if self.decrease == "mean":
            self._add_to_mean(rates.mean(1).filled(0).sum(), int(rates.mean(1).count()))
        else:
            self._add_to_mean(rates.filled(0).sum() * rates.count(), int(rates.count()))

    def eval(self) -> Any:
        mean = super().eval()
        return float(mean) if self.calculation_method else self.__rate(*mean[:, None])
