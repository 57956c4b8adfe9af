"""Recording the ATen operators that a function runs, as a program without writes."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import torch
from torch import fx

from ms_compat._core import tree
from ms_compat._core.aten import Operator, aten, is_view, out_of_place, written
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.recorder import Call, Recorder, listed
from ms_compat.prim._opaque import custom_gradient
from ms_compat.prim._program import Program, Spec, is_random, present, results, type_name

# Operators that leave the values as they are. What `detach` cuts is seen when its result is used.
_ALIASES = (aten.alias.default, aten.detach.default)
_COPIES = (aten.clone.default, aten.lift_fresh.default, aten.lift_fresh_copy.default)

# A program does not keep strides, so an operator that needs them is replaced or refused.
_RESHAPES = (aten.view.default, aten._unsafe_view.default)
_INVERSES = {aten.slice.Tensor: aten.slice_scatter.default, aten.select.int: aten.select_scatter.default}


class TraceError(RuntimeError):
    """A function does something that a Block cannot. Operators pass on a subclass of RuntimeError as it is."""


@dataclasses.dataclass(eq=False)
class _Record:
    """What is known of one tensor."""

    tensor: torch.Tensor
    node: fx.Node
    base: _Record | None = None
    """The tensor that this is a view of."""
    view: tuple[Any, Any, Any, int] | None = None
    """The operator that made it from that, its further arguments, and which result it is. None for an alias."""
    made_from: fx.Node | None = None
    """The value that `base` had when `node` was made."""
    is_source: bool = False
    is_settled: bool = False
    """Whether `node` accounts for a gradient that comes from Python code."""


class PureRecorder(Recorder):
    """Runs each operator, and appends it to `program`.

    The tensors are on torch's tape, which is never run. It shows which of them a gradient would pass through.
    """

    PASSING_ON = (*_ALIASES, *_COPIES)

    def __init__(self, program: Program, name_of: Callable[[torch.Tensor], str]) -> None:
        super().__init__()
        self.program = program
        self.weights: dict[fx.Node, torch.Tensor] = {}
        self._name_of = name_of
        self._records: dict[int, _Record] = {}
        self._owners: dict[int, list[_Record]] = {}
        """The tensors that operators made, by the address of their memory."""
        self._varying: set[fx.Node] = set()
        """Values that may differ from call to call."""
        self._taped: set[fx.Node] = set()

    def add_source(self, t: torch.Tensor, kind: str, name: str) -> fx.Node:
        node = self.program.source(kind, name, spec=Spec.of(t))
        self._remember(_Record(t, node, is_source=True))
        self._varying.add(node)
        if t.requires_grad:
            self._taped.add(node)
        return node

    def varies(self, t: torch.Tensor) -> bool:
        return self._current(self._record(t)) in self._varying

    def node(self, t: torch.Tensor) -> fx.Node:
        return self._read(self._record(t))

    def is_settled(self, t: torch.Tensor) -> bool:
        return self._record(t).is_settled

    def settle(self, t: torch.Tensor, node: fx.Node) -> None:
        """Let `node` stand for `t`, and for its gradient."""
        self._remember(_Record(t, node, is_settled=True))

    def make_opaque(self, t: torch.Tensor, operands: list[torch.Tensor], source: str) -> None:
        """Mark that the gradient of `t` by `operands` comes from `source`."""
        nodes = [self._current(self._record(t)), *map(self.node, operands)]
        self.settle(t, self._emit(custom_gradient, nodes, {"source": source}, t))

    # Reading.

    def _remember(self, record: _Record) -> _Record:
        self._records[id(record.tensor)] = record
        self._owners.setdefault(_address(record.tensor), []).append(record)
        return record

    def _record(self, t: torch.Tensor) -> _Record:
        if record := self._records.get(id(t)):
            return record
        # Some aliases, such as `t.data` or a new Parameter, are made without an operator.
        sharers = [r for r in self._owners.get(_address(t), ()) if self._current(r) in self._varying and t.numel()]
        if isinstance(t, torch.nn.Parameter):
            if sharers and sharers[0].node not in self.weights:
                raise TraceError(f"For 'trace', a Parameter is made from {sharers[0].node.name!r}. Make it beforehand.")
            self.weights[self.add_source(t, "get_attr", self._name_of(t))] = t
            return self._records[id(t)]
        if same := next((r for r in sharers if _layout(r.tensor) == _layout(t)), None):
            return self._remember(_Record(t, same.node, same, made_from=same.node))
        if sharers or t.grad_fn is not None:
            raise TraceError(f"For 'trace', a {Spec.of(t)} was computed out of sight, as by another thread.")
        return self._remember(_Record(t, self._constant(t.detach()), is_source=True))

    def _constant(self, t: torch.Tensor) -> fx.Node:
        if t.numel() and t.device == self.program.device and not t.is_meta and not any(t.stride()):
            options = {"dtype": t.dtype, "device": t.device}
            return self._emit(aten.full.default, (tuple(t.shape), t[(0,) * t.ndim].item()), options, t)
        return self.program.constant(t.clone())

    def _current(self, record: _Record) -> fx.Node:
        """The present value. A view follows the writes to its base."""
        if record.base is not None and (base := self._current(record.base)) is not record.made_from:
            record.node = record.made_from = base
            if record.view is not None:
                operator, args, kwargs, index = record.view
                sample = operator(record.base.tensor.detach(), *args, **kwargs)
                record.node = results(self._emit(operator, (self._read(record.base), *args), kwargs, sample))[index]
        return record.node

    def _read(self, record: _Record) -> fx.Node:
        t, node = record.tensor, self._current(record)
        if isinstance(t.grad_fn, torch.autograd.function.FunctionCtx) and not record.is_settled:
            self.make_opaque(t, self._inputs_of(t.grad_fn), _source(t.grad_fn))
            return self._records[id(t)].node
        if node in self._taped and t.grad_fn is None and not record.is_source:
            cut = self.program.emit(aten.detach.default, (node,), {}, node.meta["spec"])
            self._varying.add(cut)
            return cut
        return node

    def _inputs_of(self, function: Any) -> list[torch.Tensor]:
        edges = [edge for edge in function.next_functions if edge[0] is not None]
        seen = (record.tensor for record in self._records.values())
        inner = [t for t in seen if t.grad_fn is not None and (t.grad_fn, t.output_nr) in edges]
        return inner + [step.variable for step, _ in edges if hasattr(step, "variable")]

    # Recording.

    def _admitted(self, call: Call) -> Call:
        kernel, args, kwargs = call
        if written(kernel) and not (written(kernel) == (0,) and out_of_place(kernel) and torch.is_tensor(args[0])):
            name = type_name(kernel)
            raise TraceError(f"For 'trace', {name!r} writes to its arguments, as an optimizer does. A Block cannot.")
        return Call(kernel, self._checked(kernel, args, kwargs), kwargs)

    def _pass_on(self, call: Call) -> Any:
        source, is_alias = self._record(call.args[0]), call.kernel in _ALIASES
        # An alias of a tensor that is off the tape can be put on it again, so that is not cut here.
        node = self._current(source) if is_alias else self._read(source)
        result = call.run()
        self._remember(_Record(result, node, source, made_from=node) if is_alias else _Record(result, node))
        return result

    def _ask(self, call: Call) -> None:
        self.refuse_if_varying(f"{type_name(call.kernel)!r} reads", tree.leaves(call.args, torch.Tensor))

    def _append(self, target: Operator, args: Any, kwargs: dict[str, Any], result: Any) -> list[Any]:
        return results(self._emit(_without_strides(target), args, kwargs, result))

    def _bind(self, t: Any, node: fx.Node, call: Call, index: int) -> None:
        base = self._record(call.args[0]) if is_view(call.kernel) else None
        view = _without_strides(call.kernel), call.args[1:], call.kwargs, index
        self._remember(_Record(t, node, base, view, base.node if base else None))

    def _compute(self, call: Call) -> Any:
        if call.kernel is aten._to_copy.default and call.kwargs.get("device") not in (None, call.args[0].device):
            return self._moved(call.args[0], call.run())
        return super()._compute(call)

    def _moved(self, source: torch.Tensor, result: torch.Tensor) -> torch.Tensor:
        """A constant is kept where it ends up. Any other move is an operator that no primitive stands for."""
        if self.varies(source):
            node = self._emit(aten.to.device, (self.node(source), result.device, result.dtype), {}, result)
        else:
            node = self._constant(result)
        self._remember(_Record(result, node))
        return result

    def _emit(self, target: Any, args: Any, kwargs: Any, result: Any) -> fx.Node:
        specs = [None if t is None else Spec.of(t) for t in listed(result)]
        spec: Any = specs[0] if isinstance(result, torch.Tensor) else specs
        op = self.program.emit(target, args, kwargs, spec, fresh=True)
        if is_random(target) or not self._varying.isdisjoint(op.all_input_nodes):
            self._varying.update(present(op))
        if not self._taped.isdisjoint(op.all_input_nodes):
            self._taped.update(node for node in present(op) if is_inexact(node.meta["spec"].dtype))
        return op

    def refuse_if_varying(self, doing: str, tensors: list[torch.Tensor]) -> None:
        if varying := next(([t] for t in tensors if self.varies(t)), None):
            node = self._record(varying[0]).node
            raise TraceError(
                f"For 'trace', {doing} the values of {node.name!r}, a {node.meta['spec']}. Control flow, shapes and "
                "Python numbers must not depend on data. To choose between values, use ops.where."
            )

    def _checked(self, func: Operator, args: Any, kwargs: Any) -> Any:
        """`args`, with each constant mask among indices as the positions that it picks."""
        name = type_name(func)
        if name in ("index", "index_put_"):
            masks = [index for index in args[1] if index is not None and index.dtype in (torch.bool, torch.uint8)]
            if name == "index":
                self.refuse_if_varying("the shape of the result of 'index' depends on", masks)
            if masks and not any(map(self.varies, masks)):
                split = (index.nonzero().unbind(1) if any(index is m for m in masks) else [index] for index in args[1])
                return args[0], [index for indices in split for index in indices], *args[2:]
        elif torch.Tag.dynamic_output_shape in func.tags and kwargs.get("output_size") is None:
            self.refuse_if_varying(f"the shape of the result of {name!r} depends on", tree.leaves(args, torch.Tensor))
        elif name.endswith("batch_norm") and args[3] is not None and args[5] is True:
            raise TraceError("For 'trace', BatchNorm in training updates its statistics. Call set_train(False) first.")
        elif name.startswith("as_strided") or name in ("_conj", "_neg_view"):
            raise TraceError(f"For 'trace', {name!r} depends on the layout of memory, which a Block does not keep.")
        if tree.holds((args, kwargs), torch.Generator):
            raise TraceError(f"For 'trace', {name!r} has a seed or a Generator of its own, which a Block cannot hold.")
        return args

    # Writing.

    def _write(self, call: Call) -> Any:
        kernel, args, kwargs = call
        pure: Any = out_of_place(kernel)
        record = root = self._record(args[0])
        while root.base is not None:
            root = root.base
        if root.is_source:
            name = type_name(kernel)
            raise TraceError(f"For 'trace', {name!r} writes to {root.node.name!r}. A Block cannot change state.")
        old = args[0].detach()  # which keeps its shape
        result, ((_, node),) = self._run_as(pure, call)
        if torch.Tag.inplace_view in kernel.tags:
            record = dataclasses.replace(record, tensor=old)
            self._remember(_Record(args[0], node, record, (pure, args[1:], kwargs, 0), record.node))
            return result
        if any(t.dtype is not result.dtype and is_inexact(t.dtype) for t in tree.leaves(args, torch.Tensor)):
            node = self._emit(aten.to.dtype, (node, result.dtype), {}, result)
        self._store(self._record(args[0]), node)
        return result

    def _store(self, record: _Record, node: fx.Node) -> None:
        """Give a tensor the value `node`, and each tensor that it is a view of the value that follows."""
        if (base := record.base) is not None:
            self._store(base, node if record.view is None else self._merged(base, node, *record.view))
            record.made_from = base.node
        record.node = node

    def _merged(self, base: _Record, part: fx.Node, operator: Any, args: Any, kwargs: Any, index: int) -> fx.Node:
        t, whole = base.tensor, self._read(base)
        if operator in _INVERSES:
            return self._emit(_INVERSES[operator], (whole, part, *args), kwargs, t)
        numbers = torch.arange(t.numel(), device=t.device)
        places = listed(operator(numbers.view(t.shape), *args, **kwargs))[index]
        flat = t.new_empty(t.numel())
        line = self._emit(aten.reshape.default, (whole, [t.numel()]), {}, flat)
        line = self._emit(aten.index_put.default, (line, [self.program.constant(places.clone())], part), {}, flat)
        return self._emit(aten.reshape.default, (line, list(t.shape)), {}, t)


def _without_strides(operator: Operator) -> Operator:
    return aten.reshape.default if operator in _RESHAPES else operator


def _address(t: torch.Tensor) -> int:
    return t.untyped_storage().data_ptr() if t.layout is torch.strided else 0


def _layout(t: torch.Tensor) -> tuple[Any, ...]:
    return t.dtype, t.shape, t.stride(), t.storage_offset()


def _source(function: Any) -> str:
    name = type(function).__name__.removesuffix("Backward").lstrip("_")
    return "a bprop or a gradient hook" if name == "Joint" else getattr(function, "source", f"Python code ({name})")
