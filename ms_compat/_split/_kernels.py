"""The ATen operators that run on pieces, beside those that torch tags as pointwise. Their gradients are among them."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat._split import _mesh
from ms_compat._split._spread import RULES, Labels, Plan, Rule, Spread, axes_of, elementwise, share


def rule_for(*kernels: Any, takes_kernel: bool = False) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update({kernel: functools.partial(rule, kernel) if takes_kernel else rule for kernel in kernels})
        return rule

    return register


def all_but(ndim: int, *axes: int) -> list[int | None]:
    named = {axis % max(ndim, 1) for axis in axes}
    return [None if axis in named else axis for axis in range(ndim)]


def _piece_shape(dims: Any, shape: Sequence[int], labels: Labels) -> list[int]:
    return [length // share(dims, [label]) for length, label in zip(shape, labels, strict=True)]


rule_for(aten._to_copy.default, aten.clone.default, aten.copy_.default, aten.fill_.Scalar, aten.zero_.default)(
    elementwise
)
rule_for(aten.empty_like.default, aten.zeros_like.default, aten.ones_like.default, aten.full_like.default)(elementwise)


# Views.


@rule_for(aten.view.default, aten._unsafe_view.default)
def _reshaping(t: Spread, shape: Sequence[int]) -> Plan:
    """A cut is kept if an axis of the result starts where the cut one does, and divides alike."""
    shape = torch.empty(t.shape, device="meta").view(shape).shape
    starts = {math.prod(shape[:axis]): axis for axis in range(len(shape)) if shape[axis] > 1}
    labels: list[int | None] = []
    for axis, dims in enumerate(axes_of(t)):
        label = starts.get(math.prod(t.shape[:axis]))
        labels.append(label if dims and label is not None and shape[label] % _mesh.count(dims) == 0 else None)
    after = range(len(shape))
    return Plan({0: labels}, [after], lambda dims, piece, _: piece.reshape(_piece_shape(dims, shape, after)))


@rule_for(aten.permute.default, aten.transpose.int, aten.t.default, aten.unsqueeze.default, takes_kernel=True)
@rule_for(aten.squeeze.default, aten.squeeze.dim, aten.squeeze.dims, aten.detach.default, takes_kernel=True)
@rule_for(aten.alias.default, aten.slice.Tensor, aten.select.int, aten.unbind.int, takes_kernel=True)
def _keeping_axes(kernel: Any, t: Spread, *args: Any) -> Plan:
    """An axis is kept if the view has one of its length and its stride."""
    form = torch.empty(t.shape, device="meta")
    views = kernel(form, *args)
    shapes = [views] if isinstance(views, torch.Tensor) else views
    known = {(n, step): axis for axis, (n, step) in enumerate(zip(form.shape, form.stride(), strict=True)) if n > 1}
    results = [[known.get(pair) for pair in zip(view.shape, view.stride(), strict=True)] for view in shapes]
    kept = [axis if results and axis in results[0] else None for axis in range(t.ndim)]

    def on_piece(dims: Any, piece: torch.Tensor, *args: Any) -> Any:
        found = kernel(piece, *args)  # which may also squeeze an axis that is cut down to 1
        return found.view(_piece_shape(dims, views.shape, results[0])) if isinstance(found, torch.Tensor) else found

    return Plan({0: kept}, results, on_piece)


@rule_for(aten.expand.default)
def _expanding(t: Spread, shape: Sequence[int], implicit: bool = False) -> Plan:
    labels = [None if length == 1 else place for place, length in enumerate(t.shape, -t.ndim)]

    def on_piece(dims: Any, piece: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
        return piece.expand([-1 if place in dims else length for place, length in enumerate(shape, -len(shape))])

    return Plan({0: labels}, [range(-len(shape), 0)], on_piece)


@rule_for(aten.split.Tensor, aten.split_with_sizes.default)
def _splitting(t: Spread, lengths: Any, dim: int = 0) -> Plan:
    return Plan(
        {0: (labels := all_but(t.ndim, dim))},
        [labels] * max(t.shape[dim], 1, len(lengths) if isinstance(lengths, list) else 0),
    )


@rule_for(aten.slice_backward.default, aten.select_backward.default, takes_kernel=True)
def _scattering_back(kernel: Any, gradient: Spread, shape: Sequence[int], dim: int, *args: Any) -> Plan:
    after = all_but(len(shape), dim)
    before = after if gradient.ndim == len(shape) else [label for label in after if label is not None]
    return Plan(
        {0: before}, [after], lambda dims, piece, _, *rest: kernel(piece, _piece_shape(dims, shape, after), *rest)
    )


# Along some axes, which stay whole.


@rule_for(aten.cat.default)
def _joining(tensors: Sequence[torch.Tensor], dim: int = 0) -> Plan:
    return Plan({0: (labels := all_but(tensors[0].ndim, dim))}, [labels])


@rule_for(aten.stack.default)
def _stacking(tensors: Sequence[torch.Tensor], dim: int = 0) -> Plan:
    after = all_but(tensors[0].ndim + 1, dim)
    return Plan({0: [label for label in after if label is not None]}, [after])


@rule_for(aten._softmax.default, aten._log_softmax.default, aten.cumsum.default)
def _along(t: Spread, dim: int, *args: Any, **kwargs: Any) -> Plan:
    return Plan({0: (labels := all_but(t.ndim, dim))}, [labels])


@rule_for(aten._softmax_backward_data.default, aten._log_softmax_backward_data.default)
def _two_along(gradient: torch.Tensor, t: torch.Tensor, dim: int, *args: Any) -> Plan:
    return Plan(dict.fromkeys((0, 1), labels := all_but(t.ndim, dim)), [labels])


@rule_for(aten.repeat.default)
def _tiling(t: Spread, times: Sequence[int]) -> Plan:
    labels = [axis if count == 1 else None for axis, count in enumerate(times)]
    return Plan({0: labels[len(times) - t.ndim :]}, [labels])


@rule_for(aten.constant_pad_nd.default)
def _padding(t: Spread, pads: Sequence[int], value: Any = 0) -> Plan:
    return Plan({0: (labels := all_but(t.ndim, *(-1 - i // 2 for i, pad in enumerate(pads) if pad)))}, [labels])


# Reductions.


def _reduced(t: torch.Tensor, dim: Any, keepdim: bool) -> tuple[list[int | None], list[int | None]]:
    """The labels of `t` with the reduced axes whole, and those of the result."""
    labels = all_but(t.ndim, *([dim] if isinstance(dim, int) else dim or range(t.ndim)))
    return labels, labels if keepdim else [label for label in labels if label is not None]


@rule_for(aten.amax.default, aten.amin.default, aten.max.dim, aten.min.dim, aten.argmax.default, aten.argmin.default)
def _choosing(t: Spread, dim: Any = None, keepdim: bool = False) -> Plan:
    before, after = _reduced(t, dim, keepdim)
    return Plan({0: before}, [after, after])


@rule_for(aten.sum.default, aten.sum.dim_IntList, aten.mean.default, aten.mean.dim, takes_kernel=True)
def _adding(kernel: Any, t: Spread, dim: Any = None, keepdim: bool = False, dtype: torch.dtype | None = None) -> Plan:
    before, after = _reduced(t, dim, keepdim)
    if (dtype or t.dtype) not in (torch.float32, torch.float64):  # a narrower term might round or overflow
        return Plan({0: before}, [after])

    def on_piece(dims: Any, *args: Any, **kwargs: Any) -> torch.Tensor:
        terms = share(dims, [axis for axis, label in enumerate(before) if label is None])
        return kernel(*args, **kwargs) / terms if kernel.overloadpacket is aten.mean else kernel(*args, **kwargs)

    return Plan({0: range(t.ndim)}, [after], on_piece)
