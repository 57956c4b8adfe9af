"""Transforms that choose among augmentations."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import generator
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._compose import Columns, CompoundOperation, Step
from ms_compat.dataset.vision import _geometry, _tones
from ms_compat.dataset.vision._base import Fill, ImageTensorOperation, between, chance, extent, fill_color
from ms_compat.dataset.vision._enums import AutoAugmentPolicy, Inter
from ms_compat.dataset.vision._policies import sub_policies

_BLENDS = {
    "Brightness": _tones.brightness,
    "Color": _tones.saturation,
    "Contrast": _tones.contrast,
    "Sharpness": _tones.sharpness,
}
_PLAIN = {"Identity": _tones.rgb, "AutoContrast": _tones.auto_contrast, "Equalize": _tones.equalize}
_MOVES = ("Rotate", "ShearX", "ShearY", "TranslateX", "TranslateY")
# MindSpore draws AutoContrast twice as often as any other.
_CHOICES = (*_BLENDS, *_PLAIN, *_MOVES, "Posterize", "Solarize", "AutoContrast")


class _Augmenter(ImageTensorOperation):
    """Applies operations by name, each at a level below `num_magnitude_bins`."""

    num_magnitude_bins: int
    # What the highest level means.
    _shear, _degrees, _blend, _dropped_bits = 0.3, 30, 0.9, 4
    _first_threshold, _negative_share = 255, 1 / 3

    def __init__(self, interpolation: Inter, fill_value: Fill) -> None:
        self.interpolation = checks.instance("interpolation", interpolation, Inter)
        self.fill_value = fill_color(fill_value)

    def _reach(self, side: int) -> float:
        """The longest translation along a side, in pixels."""
        return 150 / 331 * side

    def _apply(self, image: np.ndarray, name: str, level: int) -> np.ndarray:
        def part(whole: float) -> float:
            """The level's share of `whole`. It is rounded as MindSpore's is, which decides some pixels."""
            return float(np.float32(whole) / np.float32(self.num_magnitude_bins - 1) * np.float32(level))

        sign = -1 if chance(self._negative_share) else 1
        if name in _PLAIN:
            return _PLAIN[name](image)
        if name in _BLENDS:
            return _BLENDS[name](image, 1 + sign * part(self._blend))
        height, width = extent(image)
        shift, shear = [0, 0], [0.0, 0.0]
        match name:
            case "Invert":
                return _tones.invert(image)
            case "Posterize":
                return _tones.posterize(image, 8 - math.floor(part(self._dropped_bits) + 0.5))
            case "Solarize":
                threshold = self._first_threshold - part(self._first_threshold)
                return _tones.solarize(image, threshold, threshold)
            case "Rotate":
                red, green, blue = self.fill_value
                fill = red, blue, green  # MindSpore's order, here only
                return _geometry.rotate(image, sign * part(self._degrees), self.interpolation, False, None, fill)
            case "ShearX" | "ShearY":
                shear[name == "ShearY"] = math.degrees(sign * part(self._shear))
            case "TranslateX":
                shift[0] = sign * int(part(self._reach(width)))
            case "TranslateY":
                shift[1] = sign * int(part(self._reach(height)))
        return _geometry.affine(image, 0, shift, 1, shear, self.interpolation, self.fill_value)


class AutoAugment(_Augmenter):
    """Applies a random sub-policy of a learned `policy` to an RGB image."""

    num_magnitude_bins = 10
    _first_threshold, _negative_share = 256, 1 / 2

    @api
    def __init__(
        self,
        policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET,
        interpolation: Inter = Inter.NEAREST,
        fill_value: Fill = 0,
    ) -> None:
        self.policy = checks.instance("policy", policy, AutoAugmentPolicy)
        super().__init__(interpolation, fill_value)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        image, choices = _tones.rgb(image), sub_policies(self.policy)
        for name, prob, level in choices[between(0, len(choices) - 1)]:
            if chance(prob):
                image = self._apply(image, name, level)
        return image


class RandAugment(_Augmenter):
    """Applies `num_ops` random operations to an RGB image, all with one `magnitude`."""

    @api
    def __init__(
        self,
        num_ops: int = 2,
        magnitude: int = 9,
        num_magnitude_bins: int = 31,
        interpolation: Inter = Inter.NEAREST,
        fill_value: Fill = 0,
    ) -> None:
        self.num_ops = _checks.whole("num_ops", num_ops, 0, _checks.FLOAT_MAX)
        self.num_magnitude_bins = _checks.whole("num_magnitude_bins", num_magnitude_bins, 2, _checks.FLOAT_MAX)
        self.magnitude = _checks.whole("magnitude", magnitude, 0, num_magnitude_bins - 1)
        super().__init__(interpolation, fill_value)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        image = _tones.rgb(image)
        for _ in range(self.num_ops):
            image = self._apply(image, _CHOICES[between(0, len(_CHOICES) - 1)], self.magnitude)
        return image


class TrivialAugmentWide(_Augmenter):
    """Applies one random operation to an RGB image, with a random magnitude from a wide range."""

    _shear, _degrees, _blend, _dropped_bits = 0.99, 135, 0.99, 6

    @api
    def __init__(
        self, num_magnitude_bins: int = 31, interpolation: Inter = Inter.NEAREST, fill_value: Fill = 0
    ) -> None:
        self.num_magnitude_bins = _checks.whole("num_magnitude_bins", num_magnitude_bins, 2, _checks.FLOAT_MAX)
        super().__init__(interpolation, fill_value)

    def _reach(self, side: int) -> float:
        return 32

    def _execute(self, image: np.ndarray) -> np.ndarray:
        level = between(0, self.num_magnitude_bins) % self.num_magnitude_bins  # 0 counts twice, as in MindSpore
        return self._apply(_tones.rgb(image), _CHOICES[between(0, len(_CHOICES) - 1)], level)


class UniformAugment(CompoundOperation):
    """Picks `num_ops` of `transforms`, and applies each half of the time. On arrays they keep their order."""

    @api
    def __init__(self, transforms: list[Step], num_ops: int = 2) -> None:
        super().__init__(list(checks.instance("transforms", transforms, list, tuple)))
        self.num_ops = _checks.whole("num_ops", num_ops, 1, len(transforms))

    def _through_arrays(self, *columns: Any) -> Any:
        return self._run_on_arrays([self.transforms[index] for index in sorted(self._picked())], columns)

    def _chosen(self) -> list[Step]:
        return [self.transforms[index] for index in self._picked()]

    def _picked(self) -> list[int]:
        return [index for index in generator().permutation(len(self.transforms))[: self.num_ops] if chance(0.5)]


class RandomSelectSubpolicy(CompoundOperation):
    """Picks one list of (transform, probability) from `policy`, and applies each transform with its probability."""

    @api
    def __init__(self, policy: list[list[tuple[Step, float]]]) -> None:
        for sub_policy in _checks.filled("policy", policy):
            for pair in _checks.filled("policy[i]", sub_policy):
                if not isinstance(pair, tuple) or len(pair) != 2:
                    raise ValueError(f"'policy' must hold tuples of a transform and a probability, but got {pair!r}.")
                _checks.step("policy[i][j][0]", pair[0])
                _checks.probability("policy[i][j][1]", pair[1])
        self.policy = policy
        self.transforms = [step for sub_policy in policy for step, _ in sub_policy]

    def _keeps_images(self, columns: Columns) -> bool:
        return False

    def _chosen(self) -> Iterator[Step]:
        return (step for step, prob in self.policy[between(0, len(self.policy) - 1)] if chance(prob))
