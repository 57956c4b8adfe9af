"""Metrics by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.metrics import classification, confusion_matrix, curves, language, regression, segmentation
from ms_compat.nn.metrics.metric import Metric
from ms_compat.nn.metrics.occlusion_sensitivity import OcclusionSensitivity

__all__ = ["get_metric_fn", "get_metrics", "names"]

_METRICS: dict[str, Callable[..., Any]] = {
    "F1": classification.F1,
    "acc": classification.Accuracy,
    "accuracy": classification.Accuracy,
    "auc": curves.auc,
    "bleu_score": language.BleuScore,
    "confusion_matrix": confusion_matrix.ConfusionMatrix,
    "confusion_matrix_metric": confusion_matrix.ConfusionMatrixMetric,
    "cosine_similarity": regression.CosineSimilarity,
    "dice": segmentation.Dice,
    "hausdorff_distance": segmentation.HausdorffDistance,
    "loss": regression.Loss,
    "mae": regression.MAE,
    "mean_surface_distance": segmentation.MeanSurfaceDistance,
    "mse": regression.MSE,
    "occlusion_sensitivity": OcclusionSensitivity,
    "perplexity": language.Perplexity,
    "precision": classification.Precision,
    "recall": classification.Recall,
    "roc": curves.ROC,
    "root_mean_square_distance": segmentation.RootMeanSquareDistance,
    "top_1_accuracy": classification.Top1CategoricalAccuracy,
    "top_5_accuracy": classification.Top5CategoricalAccuracy,
    "topk": classification.TopKCategoricalAccuracy,
}


def names() -> list[str]:
    return sorted(_METRICS)


def get_metric_fn(name: str, *args: Any, **kwargs: Any) -> Any:
    """Make the metric called `name`."""
    if name not in _METRICS:
        raise KeyError(f"For 'get_metric_fn', 'name' must be one of {names()}, but got {name!r}.")
    return _METRICS[name](*args, **kwargs)


@api
def get_metrics(metrics: dict[str, Metric] | set[str] | None) -> dict[str, Metric] | None:
    """A dict of metrics, from one, or from a set of names."""
    if isinstance(metrics, set):
        return {name: get_metric_fn(name) for name in metrics}
    for name, metric in (checks.instance("metrics", metrics, dict, set, type(None)) or {}).items():
        checks.instance(f"metrics[{checks.instance('a key of metrics', name, str)!r}]", metric, Metric)
    return metrics
