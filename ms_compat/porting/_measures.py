"""How far two training runs are apart, in measures that tell rounding from a fault."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Iterable, Mapping

import numpy as np

_SIGMAS = 6.5
"""Chance passes this once in ten billion tries."""
_NOISE_FLOOR = 1e-3
"""A gradient that is 0 in theory is all rounding. So no change counts as smaller than this much of the largest."""
_MARGIN = 30
"""An element's gradient is clear of rounding if it is this many times as large."""


def size(array: np.ndarray) -> float:
    """The root mean square of the finite values."""
    values = _widened(array, np.float64).ravel()
    if not math.isfinite(total := abs(np.vdot(values, values))):
        total = np.square(np.abs(values[np.isfinite(values)])).sum()
    return math.sqrt(total / max(array.size, 1))


def distance(ours: np.ndarray, theirs: np.ndarray, stored: bool = False) -> np.ndarray:
    """Element by element. It is infinite where only one side is finite.

    A `stored` value may be off by its last place or two, since an update can be smaller than that.
    """
    with np.errstate(all="ignore"):
        gaps = np.abs(_widened(ours) - theirs)
        if stored and theirs.dtype.kind == "f":
            gaps = np.maximum(gaps - np.abs(theirs) * np.finfo(theirs.dtype).eps, 0)
    if np.isfinite(gaps).all():
        return gaps
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(same, 0, np.where(np.isnan(gaps), np.inf, gaps))


def _widened(array: np.ndarray, at_least: type = np.float32) -> np.ndarray:
    return array.astype(np.promote_types(array.dtype, at_least), copy=False)


def largest_error(ours: np.ndarray, theirs: np.ndarray, floor: float = 0) -> float:
    """The largest difference, over the largest value. Integers and text must be equal."""
    if theirs.dtype.kind not in "fc":
        return 0 if np.array_equal(ours, theirs) else math.inf
    scale = max(float(np.abs(theirs[np.isfinite(theirs)]).max(initial=0)), floor)
    return float(distance(ours, theirs).max(initial=0)) / (scale or 1)


def mean_error(gaps: np.ndarray, scale: float) -> float:
    """By root mean square: rounding puts a few values on the other side of a kink, which changes their slope wholly."""
    if not gaps.any():
        return 0
    return size(gaps) / scale if scale and np.isfinite(gaps).all() else math.inf


def floor_of(sizes: Iterable[float]) -> float:
    return _NOISE_FLOOR * max(sizes, default=0)


@dataclasses.dataclass
class Change:
    """What a step made of one Parameter, from the same value on both sides."""

    before: np.ndarray
    ours: np.ndarray
    theirs: np.ndarray

    @functools.cached_property
    def size(self) -> float:
        with np.errstate(all="ignore"):
            return size(_widened(self.theirs) - self.before)

    def error(self, floor: float, unclear: np.ndarray | None = None) -> float:
        """The difference, over the reference's change. Finite differences in the `unclear` elements are left out."""
        if self.theirs.dtype.kind not in "fc":
            return largest_error(self.ours, self.theirs)
        gaps = distance(self.ours, self.theirs, stored=True)
        if unclear is not None:
            gaps = np.where(unclear & np.isfinite(gaps), 0, gaps)
        return mean_error(gaps, max(self.size, floor))

    def remark(self) -> str | None:
        if np.array_equal(self.before, self.theirs):
            return "the reference left it as it was"
        return "it is left as it was here" if np.array_equal(self.before, self.ours) else None

    def holds_squares(self) -> bool:
        arrays = self.before, self.ours, self.theirs
        return self.theirs.dtype.kind == "f" and not any((array < 0).any() for array in arrays)

    def roots(self) -> Change:
        return Change(np.sqrt(self.before), np.sqrt(self.ours), np.sqrt(self.theirs))

    def gap(self) -> float:
        return size(distance(self.ours, self.theirs))


def errors_of(changes: Mapping[str, Change], unclear: Mapping[str, np.ndarray] | None = None) -> dict[str, float]:
    """For Parameters of one kind."""
    floor = floor_of(change.size for change in changes.values() if change.theirs.dtype.kind in "fc")
    return {key: change.error(floor, (unclear or {}).get(key)) for key, change in changes.items()}


def update_errors(
    changes: Mapping[str, Change], weights: list[str], states: list[list[str]], tolerance: float
) -> dict[str, float]:
    """For the `weights` of an optimizer, and each kind of its `states`.

    Adam and its kin divide by the root of a mean of squared gradients, which makes a full step of a gradient that is
    all rounding. The states that agree show how large rounding is. Elements whose roots are not clear of it are left
    out of the errors of the weight, and of any state that is a step too.
    """
    errors: dict[str, float] = {}
    roots: dict[int, np.ndarray] = {}
    rounding = [0.0] * len(weights)
    signed = [weights]
    for state in states:
        known = {key: changes[key] for key in state if key in changes}
        if holds_squares := all(change.holds_squares() for change in known.values()):
            known = {key: change.roots() for key, change in known.items()}
        else:
            signed.append(state)
        errors.update(errors_of(known))
        for index, key in enumerate(state):
            if key in known and errors[key] <= tolerance:
                rounding[index] = max(rounding[index], known[key].gap())
                if holds_squares:
                    roots[index] = np.minimum(_divisors(known[key]), roots.get(index, np.inf))
    for group in signed:
        unclear = {group[index]: root < _MARGIN * rounding[index] for index, root in roots.items()}
        errors.update(errors_of({key: changes[key] for key in group if key in changes}, unclear))
    return errors


def _divisors(roots: Change) -> np.ndarray:
    """What is 0 on both sides, as SGD's flag for its first step is, comes from no rounding."""
    return np.where((roots.ours > 0) | (roots.theirs > 0), np.minimum(roots.ours, roots.theirs), np.inf)


def are_two_draws(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether these could be independent draws from one distribution."""
    if theirs.dtype.kind != "f" or not (np.isfinite(ours).all() and np.isfinite(theirs).all()):
        return False
    if theirs.size == 1:
        return not (_is_round(ours) or _is_round(theirs))
    differ = ours != theirs  # both may have a part that is not random, such as a row for padding
    a, b = ours[differ].astype(np.float64), theirs[differ].astype(np.float64)
    if a.size < 2 or not (np.ptp(a) and np.ptp(b)) or np.array_equal(np.sort(a), np.sort(b)):
        return False
    if size(a - b) < 1e-3 * b.std():
        return False
    limit = _SIGMAS / math.sqrt(a.size)
    both = np.concatenate([a, b])
    ranks_a, ranks_b = (np.searchsorted(np.sort(side), both, "right") / a.size for side in (a, b))
    squares = np.square(both - both.mean())
    return bool(
        abs(np.corrcoef(a, b)[0, 1]) < limit
        and np.abs(ranks_a - ranks_b).max() < limit * math.sqrt(0.5)
        and abs(squares[: a.size].mean() - squares[a.size :].mean()) <= limit * math.sqrt(2) * squares.std()
    )


def _is_round(number: np.ndarray) -> bool:
    """Such a number was typed, and not drawn."""
    return bool(number.dtype.type(f"{number.item():.3g}") == number.item())
