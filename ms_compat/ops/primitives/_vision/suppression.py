"""Primitives for non-maximum suppression."""

import math

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.vision import suppression
from ms_compat._ops.vision.boxes import rows
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["CombinedNonMaxSuppression", "NMSWithMask", "NonMaxSuppressionV3", "NonMaxSuppressionWithOverlaps"]


def _threshold(
    name: str, value: Tensor | float, low: float = -math.inf, high: float = math.inf
) -> suppression.Threshold:
    if isinstance(value, Tensor):
        t = checks.rank(name, checks.floating(name, unwrap(value)), 0)
        if isinstance(value := t.item(), torch.SymFloat):
            return t
    return checks.real(name, value, low, high)


def _limit(name: str, value: Tensor | int, at_least: int | None = 0) -> suppression.Limit:
    if isinstance(value, Tensor):
        t = checks.rank(name, unwrap(value), 0)
        if isinstance(t.item(), torch.SymInt):
            return t
    return max(checks.integer(name, value, at_least), 0)


def _scores(scores: Tensor, count: int) -> torch.Tensor:
    return checks.shape_is("scores", checks.floating("scores", unwrap(scores)), (count,))


@declare.departure(
    "`NMSWithMask` sorts by score, as on the CPU and GPU. Equal scores keep their order; MindSpore's CPU sort "
    "scrambles them"
)
@declare.departure("The boxes have gradients, where MindSpore raises")
class NMSWithMask(Primitive):
    """Sorts (x0, y0, x1, y1, score) rows by score. Gives them, their new positions, and which of them survive."""

    @api
    def __init__(self, iou_threshold: float = 0.5) -> None:
        super().__init__()
        self.iou_threshold = checks.instance("iou_threshold", iou_threshold, float)

    @op
    def __call__(self, bboxes: Tensor) -> tuple[Tensor, ...]:
        t = checks.floating("bboxes", unwrap(bboxes))
        table = rows("bboxes", t, 5)
        order, positions = table[:, 4].argsort(descending=True, stable=True), torch.arange(t.shape[0], device=t.device)
        kept = suppression.survivors(table.detach()[order, :4], self.iou_threshold, t.shape[0])
        mask = torch.zeros_like(positions, dtype=torch.bool).index_fill_(0, kept, True)
        return wrap_all([t[order], positions.int(), mask])


class NonMaxSuppressionV3(Primitive):
    """The indices of the boxes that survive, best first."""

    def __init__(self) -> None:
        super().__init__()

    @op
    def __call__(
        self,
        boxes: Tensor,
        scores: Tensor,
        max_output_size: Tensor | int,
        iou_threshold: Tensor | float,
        score_threshold: Tensor | float,
    ) -> Tensor:
        t = checks.floating("boxes", unwrap(boxes))
        checks.same_dtype("boxes", t, "scores", unwrap(scores))
        limit = _limit("max_output_size", max_output_size, at_least=None)
        overlap, floor = (
            _threshold("iou_threshold", iou_threshold, 0, 1),
            _threshold("score_threshold", score_threshold),
        )
        return wrap(suppression.select(rows("boxes", t, 4), _scores(scores, t.shape[0]), limit, overlap, floor).int())


class NonMaxSuppressionWithOverlaps(Primitive):
    """Like `NonMaxSuppressionV3`. Box `j` suppresses box `i` if `overlaps[i, j]` reaches the threshold."""

    def __init__(self) -> None:
        super().__init__()

    @op
    def __call__(
        self,
        overlaps: Tensor,
        scores: Tensor,
        max_output_size: Tensor | int,
        overlap_threshold: Tensor | float,
        score_threshold: Tensor | float,
    ) -> Tensor:
        t = checks.rank("overlaps", checks.floating("overlaps", unwrap(overlaps)), 2)
        count = t.shape[0]
        clashes = checks.shape_is("overlaps", t, (count, count)) >= _threshold("overlap_threshold", overlap_threshold)
        ranked = suppression.ranking(_scores(scores, count), _threshold("score_threshold", score_threshold))
        limit = _limit("max_output_size", max_output_size)
        return wrap(
            suppression.greedy(ranked, limit, lambda kept, rest, table: table[rest, kept[:, None]], clashes).int()
        )


class CombinedNonMaxSuppression(Primitive):
    """Suppresses within each class of each image. Gives boxes, scores and classes padded with zeros, and counts."""

    @api
    def __init__(self, pad_per_class: bool = False, clip_boxes: bool = True) -> None:
        super().__init__()
        self.pad_per_class = checks.flag("pad_per_class", pad_per_class)
        self.clip_boxes = checks.flag("clip_boxes", clip_boxes)

    @op
    def __call__(
        self,
        boxes: Tensor,
        scores: Tensor,
        max_output_size_per_class: Tensor | int,
        max_total_size: Tensor | int,
        iou_threshold: Tensor | float,
        score_threshold: Tensor | float,
    ) -> tuple[Tensor, ...]:
        t = checks.rank("boxes", checks.floating("boxes", unwrap(boxes)), 4).detach().float()
        marks = checks.rank("scores", checks.floating("scores", unwrap(scores)), 3).detach().float()
        checks.shape_is("boxes", t, (*marks.shape[:2], 1 if t.shape[2] == 1 else marks.shape[2], 4))
        per_class = _limit("max_output_size_per_class", max_output_size_per_class, at_least=1)
        total = int(_limit("max_total_size", max_total_size, at_least=1))
        if self.pad_per_class:
            total = min(total, int(per_class) * marks.shape[2])
        overlap, floor = (
            _threshold("iou_threshold", iou_threshold, 0, 1),
            _threshold("score_threshold", score_threshold),
        )
        kept, *rest = suppression.select_by_class(t, marks, per_class, total, overlap, floor)
        return wrap_all([kept.clamp(0, 1) if self.clip_boxes else kept, *rest])
