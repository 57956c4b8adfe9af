"""A tensor that has its whole shape, and of which this process holds a piece."""

from __future__ import annotations

import inspect
import math
import weakref
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import torch

from ms_compat._core import aten, torch_internals, tree
from ms_compat._split import _mesh
from ms_compat._split._mesh import Axes, Dims

Labels: TypeAlias = Sequence[Hashable | None]
Source: TypeAlias = Callable[[Axes | None], tuple[torch.Tensor, Axes]]
"""Gives a piece, and how that is cut. It is told the cut that a strategy wants, if one does."""


class Plan(NamedTuple):
    """How a kernel runs on pieces.

    As in einsum, axes with one label are cut alike, and a result that lacks a label is a sum over it. An axis with no
    label is not cut, and nor is an operand that is not listed.
    """

    operands: Mapping[int, Labels]
    """By position. The tensors of a list share their labels."""
    results: Sequence[Labels]
    kernel: Callable[..., Any] | None = None
    """What to call instead, with the dims of each label before the arguments."""


Rule: TypeAlias = Callable[..., Plan | None]
RULES: dict[Any, Rule] = {}
"""For ATen's operators, and for torch's functions. Each takes the arguments, and may decline with None."""


class _Memory:
    """What a tensor and its views share. A view that needed other processes' pieces is a copy, until one is written."""

    def __init__(self, form: torch.Tensor) -> None:
        self.form, self.has_copies, self.is_weight = form, False, False
        self.tensors: weakref.WeakValueDictionary[int, Spread] = weakref.WeakValueDictionary()
        self.root: tuple[torch.Tensor, Axes] | None = None

    def gather(self) -> None:
        """From now on each process has all of it, laid out as the views say."""
        assert self.root is not None
        piece, axes = self.root
        whole = piece.new_empty_strided(self.form.shape, self.form.stride())
        whole.copy_(_mesh.redistribute(piece, axes, _mesh.uncut(piece.ndim)))
        self.root, self.has_copies = (whole, _mesh.uncut(whole.ndim)), False
        for t in self.tensors.values():
            t.held = _laid_over(whole, t), _mesh.uncut(t.ndim)


def _laid_over(root: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
    """The view of `root`'s memory that has the type and the geometry of `t`."""
    return root.new_empty(0, dtype=t.dtype).set_(root.untyped_storage(), t.storage_offset(), t.shape, t.stride())


class Spread(torch.Tensor):
    """torch's tape sees the whole tensor, so a gradient is one too, and goes through the same rules."""

    held: tuple[torch.Tensor, Axes] | None
    source: Source | None
    memory: _Memory

    @staticmethod
    def of(piece: torch.Tensor, axes: Axes) -> Spread:
        order = (
            range(piece.ndim)
            if piece.is_contiguous()
            else sorted(range(piece.ndim), key=piece.stride().__getitem__, reverse=True)
        )
        form = torch.empty_permuted(_mesh.whole_shape(piece.shape, axes), list(order), dtype=piece.dtype, device="meta")
        t = Spread.within(_Memory(form), form, piece.device, (piece, axes))
        t.memory.root = t.held
        return t

    @staticmethod
    def later(form: torch.Tensor, place: torch.device, source: Source) -> Spread:
        """A weight, which is fetched when a kernel needs it."""
        t = Spread.within(_Memory(form), form, place, None)
        t.source, t.memory.is_weight = source, True
        return t

    @staticmethod
    def within(memory: _Memory, form: torch.Tensor, place: torch.device, held: Any) -> Spread:
        t = torch_internals.tensor_without_values(Spread, form, place)
        t.held, t.source, t.memory, memory.tensors[id(t)] = held, None, memory, t
        return t

    def fetch(self, wanted: Axes | None = None) -> tuple[torch.Tensor, Axes]:
        if self.held is None:
            assert self.source is not None
            self.held = self.source(wanted)
            self.memory.root = self.memory.root or self.held
        return self.held

    def untyped_storage(self) -> torch.UntypedStorage:
        """It holds nothing, and tells which tensors are views of each other."""
        return self.memory.form.untyped_storage()

    def ordinary(self) -> torch.Tensor:
        return whole(self)

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None) -> Any:
        with torch_internals.without_torch_function():
            kwargs = kwargs or {}
            if function in _READING_MEMORY:
                return function(whole(args[0].detach()), *args[1:], **kwargs)
            rule = RULES.get(function)
            if rule is not None and not aten.is_operator(function) and (plan := _ask(rule, args, kwargs)):
                return run(function, plan, args, kwargs, _Leave.apply, _Enter.apply)
            return function(*args, **kwargs)

    @classmethod
    def __torch_dispatch__(cls, operator: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        kwargs = kwargs or {}
        with torch_internals.without_torch_function():
            if operator in _KEEPING_LATE and args[0].held is None:
                return _converted_later(operator, args[0], kwargs)
            if aten.written(operator):
                return _write(operator, args, kwargs)
            if aten.is_view(operator):
                return _view(operator, args, kwargs)
            plan = _plan(operator, args, kwargs) or Plan({}, ())
            return run(operator, plan, args, kwargs, _piece, _joined)

    def __repr__(self, **options: Any) -> str:  # type: ignore[override]
        return f"Spread({list(self.shape)}, {self.dtype}, {self.held and self.held[1]})"


_READING_MEMORY = (torch.Tensor.numpy, torch.Tensor.tolist, torch.Tensor.__array__, torch.Tensor.__dlpack__)
_KEEPING_LATE = (aten.aten._to_copy.default, aten.aten.clone.default, aten.aten.detach.default)
_BY_GEOMETRY = (aten.aten.as_strided.default, aten.aten.as_strided_.default)


def axes_of(t: torch.Tensor) -> Axes:
    return t.fetch()[1] if isinstance(t, Spread) else _mesh.uncut(t.ndim)


def whole(t: torch.Tensor) -> torch.Tensor:
    return leave(t, _mesh.uncut(t.ndim))


def leave(t: torch.Tensor, axes: Axes) -> torch.Tensor:
    """This process's piece of `t` under `axes`, as a plain tensor on the tape."""
    return _Leave.apply(t, axes, ()) if isinstance(t, Spread) or any(axes) else t


def enter(piece: torch.Tensor, axes: Axes) -> torch.Tensor:
    """The tensor of which each process has such a `piece`."""
    return _Enter.apply(piece, axes, ()) if any(axes) else piece


def recut(t: torch.Tensor, axes: Axes) -> torch.Tensor:
    """`t`, cut as a strategy says."""
    return t if (t.fetch(axes)[1] if isinstance(t, Spread) else axes_of(t)) == axes else enter(leave(t, axes), axes)


def _piece(t: torch.Tensor, axes: Axes, shared: Dims = ()) -> torch.Tensor:
    piece, source = t.fetch() if isinstance(t, Spread) else (t, _mesh.uncut(t.ndim))
    return _mesh.redistribute(piece, source, axes)


def _joined(piece: torch.Tensor, axes: Axes, partial: Dims) -> torch.Tensor:
    piece = _mesh.redistribute(piece, axes, axes, partial)
    return Spread.of(piece, axes) if any(axes) else piece


class _Leave(torch.autograd.Function):
    """Along the dims in `shared`, the processes use one piece for different work, so its gradient is their sum."""

    @staticmethod
    def forward(ctx: Any, t: torch.Tensor, axes: Axes, shared: Dims) -> torch.Tensor:
        ctx.cut = axes, shared
        return _piece(t, axes).detach()

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _Enter.apply(whole(gradient), *ctx.cut), None, None


class _Enter(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, piece: torch.Tensor, axes: Axes, partial: Dims) -> torch.Tensor:
        ctx.cut = axes, partial
        return _joined(piece.detach(), axes, partial)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _Leave.apply(gradient, *ctx.cut), None, None


def run(kernel: Any, plan: Plan, args: Sequence[Any], kwargs: dict[str, Any], piece_of: Any, joined: Any) -> Any:
    """Call `kernel` on the pieces that `plan` allows, and on all of anything else."""
    dims = _dims_of_labels(plan, args)
    used = sorted(dim for each in dims.values() for dim in each)

    def cut(labels: Labels) -> tuple[Axes, Dims]:
        axes = tuple(dims.get(label, ()) for label in labels)
        return axes, tuple(dim for dim in used if not any(dim in each for each in axes))

    def pieces(value: Any, labels: Labels | None = None) -> Any:
        return tree.map_leaves(lambda t: piece_of(t, *cut(labels or [None] * t.ndim)), value, torch.Tensor)

    given = [pieces(value, plan.operands.get(position)) for position, value in enumerate(args)]
    if not dims:
        return kernel(*given, **pieces(kwargs))
    results = kernel(*given, **pieces(kwargs)) if plan.kernel is None else plan.kernel(dims, *given, **pieces(kwargs))
    labels = iter(plan.results)
    return tree.map_leaves(lambda t: joined(t, *cut(next(labels))), results, torch.Tensor)


def _dims_of_labels(plan: Plan, args: Sequence[Any]) -> dict[Hashable, Dims]:
    """The cuts of the operands are kept. Where two clash, the smaller operand moves."""
    operands = [(t, labels) for i, labels in plan.operands.items() for t in tree.leaves(args[i], torch.Tensor)]
    lengths: dict[Hashable, int] = {}
    for t, labels in operands:
        pairs = zip(labels, t.shape, strict=False)
        if len(labels) != t.ndim or any(x is not None and lengths.setdefault(x, n) != n for x, n in pairs):
            return {}  # so that the kernel refuses the whole shapes
    dims: dict[Hashable, Dims] = {}
    for t, labels in sorted(operands, key=lambda pair: -pair[0].numel()):
        for label, own in zip(labels, axes_of(t), strict=True):
            if own and label is not None and label not in dims and not any({*own} & {*x} for x in dims.values()):
                dims[label] = own
    return dims


def _ask(rule: Rule, args: Sequence[Any], kwargs: dict[str, Any]) -> Plan | None:
    """A rule knows a function's operands by position. A call in another form goes on to ATen."""
    try:
        inspect.signature(rule).bind(*args, **kwargs)
    except TypeError:
        return None
    plan = rule(*args, **kwargs)
    return plan if plan is not None and max(plan.operands) < len(args) else None


def _plan(operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Plan | None:
    if tree.holds(kwargs, torch.Tensor):
        return None
    rule = RULES.get(operator) or (elementwise if _is_elementwise(operator) else None)
    return rule and rule(*args, **kwargs)


def _is_elementwise(operator: Any) -> bool:
    return torch.Tag.pointwise in operator.tags and torch.Tag.nondeterministic_seeded not in operator.tags


def elementwise(*args: Any, **kwargs: Any) -> Plan:
    tensors = {position: t for position, t in enumerate(args) if isinstance(t, torch.Tensor)}
    return Plan(
        {i: broadcast(t.shape) for i, t in tensors.items()}, [range(-max(t.ndim for t in tensors.values()), 0)] * 2
    )


def broadcast(shape: Sequence[int]) -> list[Hashable | None]:
    """The labels of axes that broadcast: their places, counted from the end."""
    return [None if length == 1 else place for place, length in enumerate(shape, -len(shape))]


def _converted_later(operator: Any, t: Spread, kwargs: dict[str, Any]) -> Spread:
    """A strategy reaches a weight through a cast."""

    def source(wanted: Axes | None) -> tuple[torch.Tensor, Axes]:
        piece, axes = t.fetch(wanted)
        return operator(piece, **kwargs), axes

    form = t.memory.form.to(kwargs.get("dtype") or t.dtype)
    converted = Spread.later(form, kwargs.get("device") or t.device, source)
    converted.memory.is_weight = aten.is_view(operator)
    return converted


def _view(operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    t, *rest = args
    rest, kwargs = tree.map_leaves(whole, (rest, kwargs), Spread)
    forms = operator(_laid_over(t.memory.form, t), *rest, **kwargs)
    t.fetch()
    if operator in _BY_GEOMETRY:
        t.memory.gather()
    plan, cuts = _plan(operator, (t, *rest), kwargs) or Plan({}, ()), []

    def noted(piece: torch.Tensor, axes: Axes, partial: Dims) -> torch.Tensor:
        cuts.append(axes)
        return piece

    def view(piece: torch.Tensor, form: torch.Tensor) -> Spread:
        t.memory.has_copies |= piece.untyped_storage() is not t.fetch()[0].untyped_storage()
        return Spread.within(t.memory, form, t.device, (piece, cuts.pop(0) if cuts else _mesh.uncut(piece.ndim)))

    pieces = run(operator, plan, (t, *rest), kwargs, _piece, noted)
    return view(pieces, forms) if isinstance(pieces, torch.Tensor) else list(map(view, pieces, forms))


def _write(operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """An elementwise write goes to the pieces. Before any other, each process gets all of what is written."""
    given = aten.named(operator, tuple(args), kwargs)
    written = [given.get(aten.names(operator)[position]) for position in aten.written(operator)]
    targets = tree.leaves(written, Spread)
    if any(t.memory.is_weight for t in targets):
        raise NotImplementedError("ms_compat cannot write to a part of a Parameter that is cut over processes.")
    is_simple = (_is_elementwise(operator) or operator in RULES) and aten.written(operator) == (0,)
    if is_simple and targets and not targets[0].memory.has_copies and not tree.holds(kwargs, torch.Tensor):
        piece, axes = (target := targets[0]).fetch()

        def beside(t: torch.Tensor) -> torch.Tensor:
            own = zip(axes[target.ndim - t.ndim :], t.shape, strict=True)
            return _piece(t, tuple(dims if length > 1 else () for dims, length in own))

        shapes = [t.shape for t in tree.leaves(args, torch.Tensor)]
        if torch.broadcast_shapes(*shapes) == target.shape:
            operator(piece, *tree.map_leaves(beside, args[1:], torch.Tensor), **kwargs)
            return target
    for t in targets:
        if t.fetch() and (t.memory.has_copies or any(t.memory.root[1])):
            t.memory.gather()
    results = run(operator, Plan({}, ()), args, kwargs, _piece, None)
    if torch.Tag.inplace_view in operator.tags and targets:
        torch_internals.reshape_in_place(operator, args, kwargs)
        targets[0].held = results, _mesh.uncut(results.ndim)
    originals = {id(t.fetch()[0]): t for t in targets}
    return tree.map_leaves(lambda result: originals.get(id(result), result), results, torch.Tensor)


def share(dims: Mapping[Hashable, Dims], labels: Labels) -> int:
    """Into how many pieces `labels` are cut together."""
    return math.prod(_mesh.count(dims.get(label, ())) for label in labels)
