"""Greedy non-maximum suppression. Here the far edges of a box are outside it, and equal scores keep their order."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import torch

from ms_compat._ops.boxes import areas, intersections

Clashes = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
"""Given two lists of indices, whether keeping each of the first suppresses each of the second."""

_BLOCK = 128


def greedy(ranked: torch.Tensor, clashes: Clashes, limit: int) -> torch.Tensor:
    """Those of the indices `ranked` that no earlier survivor suppresses, and at most `limit` of them.

    The choice is sequential, so the host makes it. The device compares a block of the best candidates with all
    that are left, which keeps the memory linear and skips the boxes that are already out.
    """
    kept, count = [ranked[:0]], 0
    while len(ranked) and count < limit:
        table = clashes(ranked[:_BLOCK], ranked).cpu().numpy()
        out = np.zeros(len(ranked), bool)
        for place, row in enumerate(table):
            if not out[place]:
                out[place + 1 :] |= row[place + 1 :]
        survivors, settled = ranked[torch.from_numpy(~out)], int((~out[:_BLOCK]).sum())
        kept.append(survivors[:settled])
        ranked, count = survivors[settled:], count + settled
    return torch.cat(kept)[:limit]


def ranking(scores: torch.Tensor, threshold: float) -> torch.Tensor:
    """The indices of the scores above `threshold`, best first."""
    order = scores.argsort(descending=True, stable=True)
    return order[scores[order] > threshold]


def overlapping(boxes: torch.Tensor, threshold: float) -> Clashes:
    """Two boxes clash if their intersection over union exceeds `threshold`."""
    boxes = boxes.detach()
    sizes = areas(boxes)

    def clashes(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        shared = intersections(boxes[first], boxes[second])
        return shared / (sizes[first, None] + sizes[second] - shared) > threshold

    return clashes


def select(boxes: torch.Tensor, scores: torch.Tensor, limit: int, overlap: float, floor: float) -> torch.Tensor:
    """The indices of the survivors among the boxes that score above `floor`. A box is any two opposite corners."""
    upright = torch.cat([torch.minimum(boxes[:, :2], boxes[:, 2:]), torch.maximum(boxes[:, :2], boxes[:, 2:])], 1)
    return greedy(ranking(scores, floor), overlapping(upright, overlap), limit)


def select_by_class(
    boxes: torch.Tensor, scores: torch.Tensor, per_class: int, total: int, overlap: float, floor: float
) -> tuple[torch.Tensor, ...]:
    """Suppress within each class of each image. Gives the best `total` boxes, scores and classes, and their count."""
    boxes = boxes.expand(*scores.shape, 4)
    found = scores.new_zeros(len(scores), total, 6)
    counts = scores.new_zeros(len(scores), dtype=torch.int32)
    for image, (its_boxes, its_scores) in enumerate(zip(boxes, scores, strict=True)):
        picks = [select(its_boxes[:, c], its_scores[:, c], per_class, overlap, floor) for c in range(scores.shape[2])]
        index, label = torch.cat(picks), torch.cat([torch.full_like(pick, c) for c, pick in enumerate(picks)])
        entries = torch.column_stack([its_boxes[index, label], its_scores[index, label], label])
        best = entries[entries[:, 4].argsort(descending=True, stable=True)[:total]]
        found[image, : len(best)], counts[image] = best, len(best)
    return found[..., :4], found[..., 4], found[..., 5], counts
