"""Attention that a model spells out, computed a block at a time.

In `softmax(q @ k * scale + mask) @ v` the scores can be far larger than all else. On a CPU, getting fresh memory for
them at each step costs more than the arithmetic. So such a product is put off, as a recipe over copies of its operands,
and the steps above extend the recipe. The last product runs them on blocks that stay in the cache, or in torch's fused
kernel where that has the same formula. Any other use of the scores computes them whole.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import torch
import torch.nn.functional as F
from torch.autograd import forward_ad

from ms_compat._core import changes, torch_internals
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.slot import Box, Recipe
from ms_compat._core.state import settings, state

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

FEWEST_ELEMENTS = 1 << 20
GROWTH = 4
"""Scores are put off if they are this many times larger than what has to be copied for that."""
BLOCK_ELEMENTS = 1 << 17
"""For each thread."""

_ALL = slice(None)

Step = Callable[[torch.Tensor, slice, slice], torch.Tensor]
"""From a block, which it may overwrite, and the matrices and the rows that the block has."""


@dataclasses.dataclass(frozen=True)
class Scores:
    """The source of a recipe: `a @ b`, each with one axis of matrices, and then `steps`."""

    a: torch.Tensor
    b: torch.Tensor
    shape: torch.Size
    steps: tuple[Step, ...] = ()
    scale: float | None = 1.0
    """The factor of the product, while the steps are no more than that and then perhaps a softmax."""
    is_normalized: bool = False

    tensor_class: ClassVar[Any]
    """What holds the recipe. `common` fills this in."""

    def __call__(self, box: Box) -> torch.Tensor:
        with torch.autocast("cpu", enabled=False):
            whole = self.block(_ALL, _ALL).view(self.shape)
        return whole[tuple(slice(span.start, span.stop, span.step) for span in box)].detach()

    def block(self, matrices: slice, rows: slice) -> torch.Tensor:
        t = torch.bmm(self.a[matrices, rows], self.b[matrices])
        for step in self.steps:
            t = step(t, matrices, rows)
        return t

    def times(self, values: torch.Tensor) -> torch.Tensor:
        *batch, height, width = self.shape
        if self._is_fused_with(values):
            operands = self.a[None], self.b.mT[None], values.flatten(0, -3).contiguous()[None]
            fused = F.scaled_dot_product_attention(*operands, scale=self.scale)
            return fused.contiguous().view(*batch, height, -1).detach()
        result = values.new_empty(*batch, height, values.shape[-1])
        values, out = values.flatten(0, -3), result.flatten(0, -3)
        rows = max(BLOCK_ELEMENTS * torch.get_num_threads() // width, 1)
        for matrices, span in itertools.product(_spans(len(values), max(rows // height, 1)), _spans(height, rows)):
            out[matrices, span] = torch.bmm(self.block(matrices, span), values[matrices])
        return result

    def _is_fused_with(self, values: torch.Tensor) -> bool:
        """Scores must be finite, since the fused kernel gives zeros for a row of minus infinity, and softmax NaN."""
        if not self.is_normalized or self.scale is None or values.shape[-1] != self.a.shape[-1]:
            return False
        return self.scale > 0 and float(self.a.norm()) * float(self.b.norm()) * max(self.scale, 1) < 1e30

    def then(self, step: Step, factor: float | None = None, normalizes: bool = False) -> Tensor:
        """`factor` is for a step that scales."""
        scale = None if factor is None or self.scale is None or self.is_normalized else self.scale * factor
        return Scores(self.a, self.b, self.shape, (*self.steps, step), scale, normalizes).tensor()

    def tensor(self) -> Tensor:
        return self.tensor_class.of(Recipe(self.a.new_empty(self.shape, device="meta"), self.a.device, self), None)


def product(x: TensorBase, other: TensorBase) -> Tensor | None:
    """`x @ other`, if that makes scores or ends them."""
    if (scores := _of(x)) is not None:
        fits = _is_plain(values := other._t) and values.shape[:-1] == (*scores.shape[:-2], scores.shape[-1])
        return wrap(scores.times(values)) if fits else None
    a, b = x._t, other._t
    if a.ndim < 3 or a.shape[-2] < GROWTH * a.shape[-1] or not a.numel():  # too few rows, as in decoding
        return None
    if not _is_eager() or b.shape[:-1] != (*a.shape[:-2], a.shape[-1]):
        return None
    shape = a.shape[:-1] + b.shape[-1:]
    if shape.numel() < max(FEWEST_ELEMENTS, GROWTH * (a.numel() + b.numel())) or not (_is_plain(a) and _is_plain(b)):
        return None
    return Scores(_copy(a).flatten(0, -3), _copy(b.mT).flatten(0, -3).mT, shape).tensor()


def scaled(x: TensorBase, number: Any, divides: bool = False) -> Tensor | None:
    if type(number) is not float or not number or (scores := _of(x)) is None:
        return None
    if divides:
        return scores.then(lambda t, matrices, rows: t.div_(number), 1 / number)
    return scores.then(lambda t, matrices, rows: t.mul_(number), number)


def masked(x: TensorBase, mask: Any) -> Tensor | None:
    """`x + mask`, for a mask that is broadcast to the scores."""
    if not isinstance(mask, TensorBase) or (scores := _of(x)) is None or not _is_plain(m := mask._t):
        return None
    fits = all(n in (1, whole) for n, whole in zip(m.shape[::-1], scores.shape[::-1], strict=False))
    if not fits or not 2 <= m.ndim <= len(scores.shape) or GROWTH * m.numel() > scores.shape.numel():
        return None
    masks = _copy(m).view(-1, *m.shape[-2:]).expand(-1, *scores.shape[-2:])
    which = torch.arange(len(masks), device=m.device).view(m.shape[:-2]).expand(scores.shape[:-2]).flatten()
    return scores.then(lambda t, matrices, rows: t.add_(masks[:, rows].index_select(0, which[matrices])))


def softmax(x: TensorBase, axis: Any, dtype: Any) -> Tensor | None:
    if (scores := _of(x)) is None or type(axis) is not int or axis not in (-1, len(scores.shape) - 1):
        return None
    keeps_type = dtype is None or getattr(dtype, "_torch", None) is torch.float32
    return scores.then(lambda t, matrices, rows: torch.softmax(t, -1), 1.0, normalizes=True) if keeps_type else None


def is_handed_back(x: TensorBase) -> bool:
    """Whether `x` is scores, which an operator that changes nothing gives back as they are."""
    return _of(x) is not None and changes.views_share_writes.holds and torch.is_grad_enabled()


def _of(x: Any) -> Scores | None:
    recipe = getattr(x, "_recipe", None)
    is_scores = recipe is not None and isinstance(recipe.source, Scores) and not x._is_member
    return recipe.source if is_scores and _is_eager() else None  # type: ignore[union-attr]


def _is_eager() -> bool:
    """Whether nothing watches the kernels, or changes their operands."""
    if state.tape is not None or state.graph is not None or state.trace is not None or state.precision is not None:
        return False
    if settings.splits or settings.several_devices:
        return False
    return not torch_internals.is_traced() and not torch.is_autocast_enabled("cpu")


def _is_plain(t: torch.Tensor) -> bool:
    if type(t) is not torch.Tensor or t.dtype is not torch.float32 or not t.is_cpu:
        return False
    return not t.requires_grad and forward_ad.unpack_dual(t).tangent is None


def _copy(t: torch.Tensor) -> torch.Tensor:
    return t.clone(memory_format=torch.contiguous_format)


def _spans(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]
