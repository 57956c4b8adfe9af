"""What `shard` asks for: the cuts of an operator's or a Cell's operands, and of its results."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._split import _mesh, _weights
from ms_compat._split._mesh import Axes
from ms_compat._split._spread import axes_of, recut

_PRODUCTS = ("MatMul", "BatchMatMul", "MatMulExt", "BatchMatMulExt", "Dense")
_LOOKUPS = ("Gather", "SparseGatherV2", "EmbeddingLookup")
_SUMS = ("ReduceSum", "ReduceMean", "SumExt", "MeanExt")

_summed: list[set[int]] = []
"""For each open call of a Cell with a `bprop`, the dims that cut the operands of its sums."""


def call_with_strategy(owner: Any, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call `function` as the `in_strategy`, `out_strategy` and `parameter_plan` of `owner` say."""
    name, is_cell = type(owner).__name__, not hasattr(owner, "__primitive_flag__")
    try:
        for path, cuts in (getattr(owner, "parameter_plan", None) or {}).items():
            _place_by_plan(owner, path, cuts)
        may_cut_state = name in (*_PRODUCTS, *_LOOKUPS)
        args = _cut_all(args, _axes_of(owner.in_strategy, owner, is_cell), may_cut_state)
        if _summed and name.startswith(_SUMS):
            _summed[-1].update(dim for dims in axes_of(args[0]._t) for dim in dims)
        out_axes = _axes_of(getattr(owner, "out_strategy", None), None, is_cell)
    except ValueError as error:
        raise ValueError(f"For {name!r}, {error}") from None
    return _cut_all(function(*args, **kwargs), out_axes, False)


def with_own_gradient(call: Callable[[], Any]) -> Any:
    """Make the `call` of a Cell with a `bprop`.

    In MindSpore, the copies of a sum over a cut axis each get a share of its cotangent, and the sum's own gradient adds
    those up. A `bprop` takes the place of that, so it sees the share, and MindFormers' loss multiplies it back.
    """
    _summed.append(dims := set[int]())
    try:
        output = call()
    finally:
        _summed.pop()
    for t in (x._t for x in tree.leaves(output, TensorBase)):
        copies = _mesh.count(dims.intersection(_mesh.spare(axes_of(t))))
        if copies > 1 and t.requires_grad:
            t.register_hook(functools.partial(torch.div, other=copies))
    return output


def _place_by_plan(cell: Any, path: str, cuts: Any) -> None:
    """A plan names a Parameter by its name, or by its path from `self`."""
    named = {key: x for name, x in cell.parameters_and_names() for key in (x.name, name, f"self.{name}")}
    if path not in named:
        raise ValueError(f"'parameter_plan' names {path!r}, which is no Parameter of it.")
    if (weight := named[path])._layout is None:
        _weights.place(weight, _fitted(_axes_of((cuts,), None, True)[0], weight.shape))


def _cut_all(values: Any, strategy: Sequence[Axes | None], may_cut_state: bool) -> Any:
    wanted = iter(strategy)

    def cut(x: TensorBase) -> TensorBase:
        axes = _fitted(next(wanted, None), x._form.shape)
        if axes is None or (isinstance(x, ParameterBase) and not (x.requires_grad or may_cut_state)):
            return x  # which the operator may write to
        if isinstance(x, ParameterBase) and _weights.place(x, axes).axes == axes:
            return x
        moved = wrap(recut(x._t, axes))
        moved._is_member = x._is_member
        return moved

    return tree.map_leaves(cut, values, TensorBase) if strategy else values


def _fitted(axes: Axes | None, shape: Sequence[int]) -> Axes | None:
    """An axis that does not divide stays whole."""
    if axes is None or len(axes) != len(shape):
        return None
    return tuple(
        dims if length and length % _mesh.count(dims) == 0 else () for dims, length in zip(axes, shape, strict=True)
    )


def _axes_of(strategy: Sequence[Any] | None, operator: Any, is_each_alone: bool) -> list[Axes | None]:
    if not strategy:
        return []
    if any(hasattr(each, "to_dict") for each in strategy):
        return [_axes_of_layout(each.to_dict()) if hasattr(each, "to_dict") else None for each in strategy]
    if is_each_alone:
        return [tuple(_mesh.dims_for(each)) if each else None for each in strategy]
    operands, order = _labels(strategy, operator)
    lengths: dict[Hashable, int] = {}
    for labels, cuts in zip(operands, strategy, strict=True):
        lengths.update({label: length for label, length in zip(labels, cuts or (), strict=True) if length > 1})
    order = [label for label in order if label in lengths]
    dims = dict(zip(order, _mesh.dims_for(lengths[label] for label in order), strict=True))
    pairs = zip(operands, strategy, strict=True)
    return [
        tuple(dims[x] if n == lengths.get(x) else () for x, n in zip(each, cuts or (), strict=True))
        for each, cuts in pairs
    ]


def _labels(strategy: Sequence[Any], operator: Any) -> tuple[list[list[Hashable]], list[Hashable]]:
    """A label for each axis of each operand, and the order that the labels have in MindSpore's device matrix."""
    name, ranks = type(operator).__name__, [len(each or ()) for each in strategy]
    operands: list[list[Hashable]] = [list(range(-rank, 0)) for rank in ranks]
    order: list[Hashable] = list(range(-max(ranks), 0))
    if name in _PRODUCTS and len(ranks) > 1 and min(ranks[:2]) > 1:
        is_dense = name == "Dense"
        operands[0][-2:] = ["inner", "rows"] if getattr(operator, "transpose_a", False) else ["rows", "inner"]
        operands[1][-2:] = ["columns", "inner"] if getattr(operator, "transpose_b", is_dense) else ["inner", "columns"]
        operands[2:] = [["columns"] * rank for rank in ranks[2:]]
        order += ["rows", "inner", "columns"]
    elif name in _LOOKUPS and len(ranks) > 1:
        operands[0] = [("table", axis) for axis in range(ranks[0])]
        order += operands[0]
    elif name == "BiasAdd" and ranks[1:] == [1] and ranks[0] > 1:
        operands[1] = operands[0][1:2]
    elif name.startswith("Conv") and len(ranks) > 1:
        operands[1] = [("kernel", axis) for axis in range(ranks[1])]
        operands[1][1:2] = operands[0][1:2]
        order += operands[1][:1] + operands[1][2:]
    return operands, order


def _axes_of_layout(layout: dict[str, Any]) -> Axes:
    matrix = list(layout["device_matrix"])
    if layout["interleaved_parallel"]:  # which cuts the work within each process
        matrix[-1] = 1
    dims = [*_mesh.dims_for(matrix)[::-1], ()]
    groups = (entry if isinstance(entry, tuple) else (entry,) for entry in layout["tensor_map"])
    return tuple(tuple(sorted(dim for entry in group for dim in dims[entry])) for group in groups)
