"""How much each part of an image matters to a network."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.metrics.metric import Metric, arrays, counted, gathered, rearrange_inputs

__all__ = ["OcclusionSensitivity"]


class OcclusionSensitivity(Metric):
    """For each place in one image: how far the label's score falls when the elements within `margin` are `pad_val`.

    `update` takes the network, the image and the label. `b_box` gives the first and last place along each axis.
    """

    @api
    def __init__(
        self, pad_val: float = 0.0, margin: int = 2, n_batch: int = 128, b_box: list[int] | None = None
    ) -> None:
        self.pad_val = checks.instance("pad_val", pad_val, float)
        self.margin = checks.integer("margin", margin)
        self.n_batch = checks.integer("n_batch", n_batch, at_least=1)
        self.b_box = checks.instance("b_box", b_box, list, type(None))
        self.clear()

    def clear(self) -> None:
        self.__falls: np.ndarray | None = None

    @rearrange_inputs
    def update(self, *inputs: Any) -> None:
        model = checks.instance("model", counted(self, inputs, 3)[0], Cell)
        image, label = arrays(self, inputs[1:])
        if len(image) != 1 or label.size != 1:
            raise RuntimeError(
                f"For 'OcclusionSensitivity', give one image and label, not {image.shape} and {label.shape}."
            )

        def scores(images: np.ndarray) -> np.ndarray:
            return model(Tensor(images)).asnumpy()[:, label.item()]

        first, lengths = self.__region(np.array(image.shape[1:]))
        places = first + np.array(list(np.ndindex(*lengths)))
        batches = np.split(places, range(self.n_batch, len(places), self.n_batch))
        occluded = [scores(np.stack([self.__occlude(image[0], place) for place in batch])) for batch in batches]
        self.__falls = (scores(image) - np.concatenate(occluded)).reshape(lengths).squeeze()

    def eval(self) -> np.ndarray:
        return gathered(self, self.__falls)

    def __region(self, shape: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first place and the lengths. A negative bound stands for the edge."""
        first, last = np.reshape(self.b_box or [-1, -1] * len(shape), (len(shape), 2)).T
        first, last = first.clip(0), np.where(last < 0, shape - 1, last)
        if (last >= shape).any() or (first > last).any():
            raise ValueError(f"For 'OcclusionSensitivity', 'b_box' {self.b_box} does not fit in the shape {shape}.")
        return first, last - first + 1

    def __occlude(self, image: np.ndarray, place: np.ndarray) -> np.ndarray:
        occluded = image.copy()
        occluded[tuple(slice(max(index - self.margin, 0), index + self.margin) for index in place)] = self.pad_val
        return occluded
