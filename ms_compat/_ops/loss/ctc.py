"""Connectionist temporal classification, and its kin for transducers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import torch
import torch.nn.functional as F

from ms_compat._core import checks, declare, torch_internals
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.errors import op
from ms_compat._ops import _fused
from ms_compat._ops.loss._losses import reduce, widen

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["ctc_greedy_decoder", "ctc_loss"]

Lengths: TypeAlias = TensorBase | Sequence[int]


@op
@declare.departure(
    "A CTC target longer than its input has an infinite loss in `ctc_loss`. MindSpore's CPU kernel raises"
)
@declare.refused("A label that is no class (ValueError)")
def ctc_loss(
    log_probs: TensorBase,
    targets: TensorBase,
    input_lengths: Lengths,
    target_lengths: Lengths,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> tuple[Tensor, Tensor]:
    """The loss, and the log-probability of each prefix. The mean first divides each loss by its target's length."""
    x = _scores("log_probs", log_probs)
    labels = checks.rank("targets", checks.indices("targets", unwrap(targets)), 2)
    checks.shape_is("targets", labels, (x.shape[1], labels.shape[1]))
    steps = _lengths("input_lengths", input_lengths, x.shape[1], len(x), x.device)
    counts = _lengths("target_lengths", target_lengths, x.shape[1], labels.shape[1], x.device)
    checks.real("blank", checks.integer("blank", blank), 0, x.shape[2], "[)")
    labels = _padded("targets", labels, counts, x.shape[2], blank)
    losses, log_alpha = _ctc(widen(x), labels, steps, counts, blank, checks.flag("zero_infinity", zero_infinity))
    if zero_infinity:
        losses = torch.where(losses.isinf(), 0, losses)
    if checks.instance("reduction", reduction, str) == "mean":
        losses = losses / counts.clamp(min=1)
    return wrap(reduce(losses, reduction).to(x.dtype)), wrap(log_alpha.to(x.dtype))


@op
def sparse_ctc_loss(
    inputs: TensorBase,
    labels_indices: TensorBase,
    labels_values: TensorBase,
    sequence_length: TensorBase,
    collapse_labels: bool,
    merge_repeated: bool,
    ignore_longer: bool,
) -> tuple[Tensor, Tensor]:
    """The loss of logits whose last class is the blank, and its gradient. A label that is no class is padding."""
    x = _scores("inputs", inputs)
    _, batch, classes = x.shape
    values = checks.rank("labels_values", checks.indices("labels_values", unwrap(labels_values)), 1)
    places = checks.shape_is(
        "labels_indices", checks.indices("labels_indices", unwrap(labels_indices)), (len(values), 2)
    )
    steps = _lengths("sequence_length", sequence_length, batch, len(x), x.device)
    labels, counts = _dense_labels(places[:, 0], values, batch, classes - 1, collapse_labels)
    too_long = counts > steps
    if not ignore_longer and too_long.any():
        raise ValueError(f"'sequence_length' is {steps.tolist()}, too short for {counts.tolist()} labels.")

    def losses_of(logits: torch.Tensor) -> torch.Tensor:
        log_probs = logits.log_softmax(2)
        if merge_repeated:
            losses = _ctc(log_probs, labels, steps, counts, classes - 1, zero_infinity=True)[0]
        else:
            losses = _forward_algorithm(log_probs, labels, steps, counts, classes - 1, merge_repeated=False)[0]
        return torch.where(too_long, 0, losses)

    return _with_gradient(losses_of, x)


def _scores(name: str, x: TensorBase) -> torch.Tensor:
    return checks.rank(name, checks.floating(name, unwrap(x)), 3)


def _lengths(name: str, value: Lengths, batch: int, longest: int, where: torch.device) -> torch.Tensor:
    lengths = checks.integers(name, checks.instance(name, value, TensorBase, tuple, list), at_least=0)
    if len(lengths) != batch or max(lengths, default=0) > longest:
        raise ValueError(f"'{name}' must hold {batch} lengths of at most {longest}, but got {list(lengths)}.")
    return torch.tensor(lengths, dtype=torch.int64, device=where)


def _within(lengths: torch.Tensor, longest: int) -> torch.Tensor:
    return torch.arange(longest, device=lengths.device) < lengths.unsqueeze(1)


def _padded(name: str, labels: torch.Tensor, counts: torch.Tensor, classes: int, blank: int) -> torch.Tensor:
    """`labels` with blanks after each row's end. torch's kernel does not check that they are classes."""
    labels = torch.where(_within(counts, labels.shape[1]), labels, blank)
    if len(strays := labels[(labels < 0) | (labels >= classes)]):
        raise ValueError(f"'{name}' must be in [0, {classes}), but got {int(strays[0])}.")
    return labels


def _dense_labels(
    rows: torch.Tensor, values: torch.Tensor, batch: int, blank: int, collapse: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """A padded row of labels for each item, and their numbers."""
    rows, order = rows.sort(stable=True)
    values = values[order]
    if len(rows) and not 0 <= rows[0] <= rows[-1] < batch:
        raise ValueError(f"'labels_indices' must name items in [0, {batch}), but got {rows.unique().tolist()}.")
    kept, continues = (values >= 0) & (values < blank), rows[1:] == rows[:-1]
    if (continues & kept[1:] & ~kept[:-1]).any():
        raise ValueError(f"'labels_values' must be in [0, {blank}) up to an item's last label, but one is not.")
    if collapse:
        kept[1:] &= ~(continues & (values[1:] == values[:-1]))
    counts = torch.bincount(rows[kept], minlength=batch)
    filled = _within(counts, max(int(counts.max()), 1))
    return values.new_full(filled.shape, blank).masked_scatter(filled, values[kept]), counts


def _ctc(
    log_probs: torch.Tensor,
    labels: torch.Tensor,
    steps: torch.Tensor,
    counts: torch.Tensor,
    blank: int,
    zero_infinity: bool,
) -> tuple[torch.Tensor, torch.Tensor]:
    """With `zero_infinity`, a target that cannot be aligned gets a gradient of zeros. Its loss stays infinite."""

    def fused(x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        losses, log_alpha = torch_internals.ctc_loss(x, labels, steps.tolist(), counts.tolist(), blank, zero_infinity)
        states = 2 * labels.shape[1] + 1
        written = _within(steps, len(x))[:, :, None] & _within(2 * counts + 1, states)[:, None]
        return losses, torch.where(written, F.pad(log_alpha.detach(), (0, states - log_alpha.shape[2])), -math.inf)

    def plain(x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        losses, log_alpha = _forward_algorithm(x, labels, steps, counts, blank, merge_repeated=True)
        # The kernels of both torch and MindSpore add this to the gradient. It cancels in `log_softmax`.
        mass = (x.exp().sum(2).T * _within(steps, len(x))).sum(1) * losses.isfinite()
        return losses + (mass - mass.detach()), log_alpha.detach()

    losses, log_alpha = _fused.run(fused, plain, log_probs)
    return losses, log_alpha.detach()


def _forward_algorithm(
    log_probs: torch.Tensor,
    labels: torch.Tensor,
    steps: torch.Tensor,
    counts: torch.Tensor,
    blank: int,
    merge_repeated: bool,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The losses and prefix log-probabilities, over states that are the labels with blanks round them."""
    never = -1e30  # infinity would make the derivatives NaN
    states = F.pad(torch.stack([torch.full_like(labels, blank), labels], 2).flatten(1), (0, 1), value=blank)
    may_stay = (states == blank) | merge_repeated
    may_skip = (states != blank) & ((states != states.roll(2, 1)) | (not merge_repeated))
    running, rows = _within(steps, len(log_probs)), []
    alpha = F.pad(log_probs.new_zeros(len(labels), 1), (0, states.shape[1] - 1), value=never)
    for t, emitted in enumerate(log_probs.gather(2, states.expand(len(log_probs), -1, -1))):
        before = F.pad(alpha, (2, 0), value=never)
        ways = torch.where(may_stay, alpha, never), before[:, 1:-1], torch.where(may_skip, before[:, :-2], never)
        alpha = torch.where(running[:, t, None], (torch.stack(ways).logsumexp(0) + emitted).clamp(min=never), alpha)
        rows.append(alpha)
    ends = F.pad(alpha, (1, 0), value=never).gather(1, torch.stack([2 * counts, 2 * counts + 1], 1)).logsumexp(1)
    log_alpha = torch.stack(rows, 1)
    reached = running[:, :, None] & _within(2 * counts + 1, states.shape[1])[:, None] & (log_alpha > never / 2)
    return torch.where(ends < never / 2, math.inf, -ends), torch.where(reached, log_alpha, -math.inf)


def _with_gradient(losses_of: Callable[[torch.Tensor], torch.Tensor], x: torch.Tensor) -> tuple[Tensor, Tensor]:
    """The losses of the items of `x`, and as a constant the gradient of their sum."""
    is_taped = x.requires_grad and torch.is_grad_enabled()
    with torch.inference_mode(False), torch.enable_grad():
        logits = widen(x).clone() if is_taped else widen(x).detach().clone().requires_grad_()
        losses = losses_of(logits)
        (gradient,) = torch.autograd.grad(losses.sum(), logits, retain_graph=is_taped)
    return wrap((losses if is_taped else losses.detach()).to(x.dtype)), wrap(gradient.to(x.dtype))


@op
def ctc_greedy_decoder(
    inputs: TensorBase, sequence_length: TensorBase, merge_repeated: bool = True
) -> tuple[Tensor, ...]:
    """The best path without its blanks, as sparse indices, values and shape; and minus its total score."""
    x = _scores("inputs", inputs).detach()
    running = _within(_lengths("sequence_length", sequence_length, x.shape[1], len(x), x.device), len(x))
    scores, best = x.transpose(0, 1).max(2)
    kept = running & (best != x.shape[2] - 1)
    if checks.flag("merge_repeated", merge_repeated):
        kept[:, 1:] &= best[:, 1:] != best[:, :-1]
    counts = kept.sum(1)
    shape = torch.stack([counts.new_full((), len(counts)), counts.max()])
    costs = -torch.where(running, scores, 0).sum(1, keepdim=True)
    return wrap_all((_within(counts, len(x)).nonzero(), best[kept], shape, costs))


@op
def rnnt_loss(
    acts: TensorBase, labels: TensorBase, input_lengths: TensorBase, label_lengths: TensorBase, blank_label: int
) -> tuple[Tensor, Tensor]:
    """The transducer loss of logits with axes (item, step, labels so far, class), and its gradient."""
    x = checks.rank("acts", checks.floating("acts", unwrap(acts)), 4)
    batch, longest, prefixes, classes = x.shape
    given = checks.shape_is("labels", checks.indices("labels", unwrap(labels)), (batch, prefixes - 1))
    checks.integers("input_lengths", input_lengths, at_least=1)
    steps = _lengths("input_lengths", input_lengths, batch, longest, x.device)
    counts = _lengths("label_lengths", label_lengths, batch, prefixes - 1, x.device)
    checks.real("blank_label", blank_label, 0, classes, "[)")
    index = _padded("labels", given, counts, classes, blank_label)[:, None, :, None].expand(-1, longest, -1, 1)

    def losses_of(logits: torch.Tensor) -> torch.Tensor:
        log_probs = logits.log_softmax(3)
        blanks = log_probs[..., blank_label].unbind(1)
        # With running totals of the labels' scores, one `logcumsumexp` covers all the moves within a step.
        totals = F.pad(log_probs[:, :, :-1].gather(3, index).squeeze(3).cumsum(2), (1, 0)).unbind(1)
        leaving = [totals[0] + blanks[0]]
        for total, blank in zip(totals[1:], blanks[1:], strict=True):
            leaving.append((leaving[-1] - total).logcumsumexp(1) + total + blank)
        return -torch.stack(leaving)[steps - 1, torch.arange(batch, device=x.device), counts]

    return _with_gradient(losses_of, x)
