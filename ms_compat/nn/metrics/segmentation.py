"""Metrics of masks. The distances are between the edges of one label's regions, in the last batch."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.metrics.metric import Mean, Metric, arrays, counted, gathered, mismatch, rearrange_inputs

__all__ = ["Dice", "HausdorffDistance", "MeanSurfaceDistance", "RootMeanSquareDistance"]


class Dice(Mean):
    """The sum of each batch's Dice coefficient, divided by the number of samples."""

    @api
    def __init__(self, smooth: float = 1e-5) -> None:
        super().__init__()
        self.smooth = checks.real("smooth", checks.instance("smooth", smooth, float), 0, ends="()")

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        y_pred, y = arrays(self, inputs)
        if y_pred.shape != y.shape:
            raise mismatch(self, y_pred, y)
        self._add_to_mean(
            2 * float(np.vdot(y_pred, y)) / float(np.vdot(y_pred, y_pred) + np.vdot(y, y) + self.smooth), len(y)
        )


class _SurfaceDistance(Metric):
    crop = False

    @api
    def __init__(self, symmetric: bool = False, distance_metric: str = "euclidean") -> None:
        self.symmetric = checks.flag("symmetric", symmetric)
        checks.instance("distance_metric", distance_metric, str)
        self.distance_metric = checks.one_of("distance_metric", distance_metric, ("euclidean", "chessboard", "taxicab"))
        self.clear()

    def clear(self) -> None:
        self.__edges: list[np.ndarray] = []

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        from scipy import ndimage

        label = checks.instance("label_idx", counted(self, inputs, 3)[2], int, float)
        y_pred, y = arrays(self, inputs[:2])
        if y_pred.shape != y.shape:
            raise mismatch(self, y_pred, y)
        masks = [x if x.dtype == bool else x == label for x in (y_pred, y)]
        if not np.any(masks):
            raise ValueError(f"For {type(self).__name__!r}, neither input holds the label {label}.")
        if self.crop:
            (box,) = ndimage.find_objects(np.any(masks, 0).astype(int))
            masks = [mask[box].squeeze() for mask in masks]
        self.__edges = [mask & ~ndimage.binary_erosion(mask) for mask in masks]

    def _edge_distances(self) -> list[np.ndarray]:
        """From each predicted edge point to the true edge, and if symmetric, back. With no edge, infinity."""
        from scipy import ndimage

        def between(source: np.ndarray, target: np.ndarray) -> np.ndarray:
            if not (source.any() and target.any()):
                return np.array([np.inf])
            if self.distance_metric == "euclidean":
                return ndimage.distance_transform_edt(~target)[source]
            return ndimage.distance_transform_cdt(~target, self.distance_metric)[source]

        edges = gathered(self, self.__edges)
        return [between(*edges), between(*edges[::-1])] if self.symmetric else [between(*edges)]


class MeanSurfaceDistance(_SurfaceDistance):
    def eval(self) -> np.floating:
        return np.mean([distances.mean() for distances in self._edge_distances()])


class RootMeanSquareDistance(_SurfaceDistance):
    """As in MindSpore, the root is taken only if `symmetric`."""

    def eval(self) -> np.floating:
        mean_square = np.mean([np.square(distances).mean() for distances in self._edge_distances()])
        return np.sqrt(mean_square) if self.symmetric else mean_square


class HausdorffDistance(_SurfaceDistance):
    """The largest distance, or a `percentile` of them."""

    @api
    def __init__(
        self,
        distance_metric: str = "euclidean",
        percentile: float | None = None,
        directed: bool = False,
        crop: bool = True,
    ) -> None:
        super().__init__(not checks.flag("directed", directed), distance_metric)
        self.percentile = None if percentile is None else checks.real("percentile", percentile, 0, 100)
        self.crop = checks.flag("crop", crop)

    def eval(self) -> np.number:
        return max(
            np.percentile(distances, self.percentile)
            if self.percentile and distances.max() < np.inf
            else distances.max()
            for distances in self._edge_distances()
        )
