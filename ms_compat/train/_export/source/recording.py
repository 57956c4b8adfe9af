"""Watching a network run on real tensors."""

from __future__ import annotations

import collections
import contextlib
import functools
import inspect
import linecache
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from ms_compat._core import aten, naming, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.state import override
from ms_compat.nn.cell import Cell
from ms_compat.train._export.errors import Refusal
from ms_compat.train._export.source import idioms
from ms_compat.train._export.source.calls import Call, Entangled, Member, Node, Value
from ms_compat.train._export.source.members import Members, is_ours
from ms_compat.train._export.source.text import GLOBALS, identifier, is_scalar

_READS = {"item", "tolist", "numpy", "equal", "allclose", "is_nonzero", "__contains__", "__array__", "__dlpack__"}
_READS |= {"__bool__", "__complex__", "__float__", "__index__", "__int__"}
_WRITES = {"__setitem__", "__set__", "__iand__", "__ior__", "__ixor__", "__ipow__", "__ifloordiv__", "__imod__"}
_LIBRARIES = {"mindspore", "ms_compat", "numpy", "torch", *sys.stdlib_module_names}
_READ_BASE = vars(torch.Tensor.__base__)["_base"].__get__
_MAX_UNNAMED = 12
_MAX_SPELT_OUT = 8
"""A constant with more elements becomes a buffer."""


class _Kernels(aten.DispatchMode):
    """Notes what only the kernels tell. Its presence also keeps our operators off their shortcuts."""

    draws = is_ragged = False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        tags = func.tags
        self.draws |= torch.Tag.nondeterministic_seeded in tags
        self.is_ragged |= torch.Tag.dynamic_output_shape in tags
        return func(*args, **(kwargs or {}))


class _Scope:
    """A Call that is under way."""

    def __init__(self, call: Call, outer: _Scope | None) -> None:
        self.call = call
        self.cells: list[torch.nn.Module] = [*(outer.cells if outer else ()), call.cell]
        self.values: dict[int, Value] = {}
        self.unnamed: collections.deque[tuple[Value, torch.Tensor, list[FrameType]]] = collections.deque(
            maxlen=_MAX_UNNAMED
        )
        self.frame: FrameType | None = None

    def name_values(self) -> None:
        """A value takes the name of the variable that holds it, in a function that was running when it was made."""
        for value, t, frames in self.unnamed:
            for frame in frames if value.name is None else ():
                names = (name for name, x in frame.f_locals.items() if isinstance(x, TensorBase) and _holds(x, t))
                if name := next(names, None):
                    value.name = name
                    break


class Recorder(TorchFunctionMode):
    """Records one call of a network. The work of an `inlined` Cell counts as its caller's."""

    def __init__(self, members: Members, inlined: set[torch.nn.Module], training: bool) -> None:
        super().__init__()
        self._members, self._inlined, self._training = members, inlined, training
        self._kernels = _Kernels()
        self._calls: list[Call] = []
        self._scope: Any = None
        self._is_paused = False
        self._refusal: Refusal | None = None
        self._makers: dict[int, tuple[torch.Tensor, _Scope]] = {}  # holding the tensors keeps their ids apart
        self._varying: set[int] = set()
        """The memory of all that is no constant."""

    def run(self, network: Cell, inputs: Sequence[torch.Tensor]) -> list[Call]:
        """All the calls of Cells, the network's last."""
        inputs = [t.clone() for t in inputs]
        self._varying.update(map(_memory, [*inputs, *(parameter._p for parameter in network.get_parameters())]))
        cells = [cell for cell in dict.fromkeys(_cells_below(network)) if cell not in self._inlined]
        trained = [t for t in torch.nn.Module.parameters(network) if t.requires_grad]
        try:
            for t in trained:  # operators then take their plain forms, and the check of gradients judges those
                t.requires_grad_(False)
            for cell in cells:
                vars(cell)["_run_call"] = functools.partial(self._call, cell)
            with torch.enable_grad(), override(stand_ins=idioms.STAND_INS), self._kernels, self:
                Cell.forward(network, *inputs)
        finally:
            for cell in cells:
                vars(cell).pop("_run_call", None)
            for t in trained:
                t.requires_grad_(True)
        if self._refusal is not None:  # which the network has caught
            raise self._refusal
        return self._calls

    @contextlib.contextmanager
    def _paused(self) -> Iterator[None]:
        self._is_paused = True
        try:
            yield
        except Refusal as refusal:
            self._refusal = self._refusal or refusal
            raise
        finally:
            self._is_paused = False

    # Calls of Cells.

    def _call(self, cell: Cell, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        outer, run = self._scope, functools.partial(type(cell)._run_call, cell)
        with self._paused():
            if cell.bprop is not None:
                raise Refusal(f"{cell.cls_name} has a 'bprop', which is not written", _place_of(cell.bprop))
            member: Any = outer and self._members.find(outer.call.cell, cell)
        if outer and not member:
            return run(args, kwargs)
        with self._paused():
            frames = self._look_at_user() if outer else []
            scope = _Scope(Call(cell, self._training), outer)
            given = self._operand(_bound(cell, args, kwargs)[1]) if outer else {}
            args, kwargs = _distinct((args, kwargs), set())
            scope.call.declared, arguments = _bound(cell, args, kwargs)
            scope.call.arguments = self._define(arguments, scope, [])
        self._scope, streams = scope, None if is_ours(type(cell).construct) else _python_streams()
        try:
            with torch.enable_grad():
                result = run(args, kwargs)
            with self._paused():
                if streams is not None and streams != _python_streams():
                    reason = "it draws from the random numbers of Python or NumPy, which the file would fix"
                    raise Refusal(reason, _place_of(cell.construct))
                self._finish(scope, result)
        finally:
            self._scope = outer
        if outer:
            with self._paused():
                result = _distinct(result, {*outer.values, *map(id, self._members.held(cell).values())})
                leading = next((i for i, name in enumerate(scope.call.declared) if name not in given), len(given))
                positional = tuple(given.pop(name) for name in scope.call.declared[:leading])
                outputs = self._define(result, outer, frames)
                self._add(Node(member, positional, given, outputs, _place(frames), has_effect=True), result)
        return result

    def _finish(self, scope: _Scope, result: Any) -> None:
        call = scope.call
        scope.name_values()
        call.result = self._operand(result)
        if scope.frame is not None:
            call.numbers = {name: x for name, x in scope.frame.f_locals.items() if type(x) is int}
        if self._members.is_list(call.cell):
            steps = [getattr(node.target, "held", None) for node in call.nodes]
            if steps != list(call.cell._modules.values()) or any(node.kwargs for node in call.nodes):
                raise Entangled([call.cell], "a SequentialCell does more than call its Cells")
        self._calls.append(call)

    # Calls of torch.

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = {name: value for name, value in (kwargs or {}).items() if name != "generator"}
        self._kernels.draws = self._kernels.is_ragged = False
        result = func(*args, **kwargs)
        name = getattr(func, "__name__", "")
        matters = name in _READS or name in _WRITES or tree.holds(result, torch.Tensor)
        if matters and func != _READ_BASE and self._scope is not None and not self._is_paused:
            with self._paused():
                self._record(func, name, args, kwargs, result)
        return result

    def _record(self, func: Any, name: str, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        draws, is_ragged = self._kernels.draws, self._kernels.is_ragged
        varying = [t for t in tree.leaves((args, kwargs), torch.Tensor) if _memory(t) in self._varying]
        if name in _READS:
            if varying:
                raise Refusal("Python reads the values of a tensor, and the file would hold this example's choice")
            return
        if is_ragged and any(t.dtype is torch.bool or name != "__getitem__" for t in varying) and name != "one_hot":
            raise Refusal("the shape of the result depends on the values of a tensor")
        writes = name in _WRITES or (name.endswith("_") and not name.endswith("__")) or "out" in kwargs
        if not writes and args and result is args[0]:
            return
        frames = self._look_at_user()
        operands = self._operand(tuple(args)), self._operand(kwargs)
        if writes and name != "__setitem__" and isinstance(operands[0][0], Member) and result is args[0]:
            result = None
        if varying or draws:
            self._varying.update(map(_memory, tree.leaves((result, args[:writes]), torch.Tensor)))
        outputs = self._define(result, self._scope, frames)
        self._add(Node(idioms.name_of(func), *operands, outputs, _place(frames), writes or draws), result)

    def _add(self, node: Node, result: Any) -> None:
        """Where the network has turned the tape off, each result is detached."""
        scope = self._scope
        scope.call.nodes.append(node)
        if torch.is_grad_enabled() or node.target in idioms.RECURRENT:  # whose tape is off if nothing needs it
            return
        owner = _owner_of_autograd_function()
        if owner.startswith("ms_compat._ops."):  # torch's own derivative may do, which the check will tell
            return
        if owner:
            raise Refusal("it defines a gradient of its own, which is not written")
        for x in tree.leaves(result, (TensorBase, torch.Tensor)):
            taped = scope.values[id(t := unwrap_exact(x))]
            scope.call.nodes.append(Node(".detach", (taped,), {}, self._define(t, scope, []), node.place))

    # Values.

    def _define(self, made: Any, scope: _Scope, frames: list[FrameType]) -> Any:
        def define(t: torch.Tensor) -> Value:
            value = scope.values[id(t)] = Value(tuple(t.shape), t.dtype, _memory(t) not in self._varying)
            self._makers[id(t)] = t, scope
            if frames:
                scope.unnamed.append((value, t, frames))
            return value

        return _plain(made, define)

    def _operand(self, given: Any) -> Any:
        return _plain(given, self._source)

    def _source(self, t: torch.Tensor) -> Value | Member:
        scope, cell = self._scope, self._scope.call.cell
        if found := scope.values.get(id(t)) or self._members.find(cell, t):
            return found
        if _memory(t) in self._varying:
            maker = self._makers[id(t)][1].cells if id(t) in self._makers else scope.cells[:-1]
            reason = "it uses a tensor that was kept from another call, or made where no source can follow"
            raise Entangled(list({*maker} ^ {*scope.cells}), reason)
        if isinstance(t, torch.nn.Parameter):
            raise Refusal("it uses a Parameter that is no member of the network")
        return self._constant(t)

    def _constant(self, t: torch.Tensor) -> Value | Member:
        """One from NumPy or the like. Where its shape can be a setting, it may follow the batch."""
        scope, options = self._scope, {"dtype": t.dtype, "device": t.device}
        call: tuple[str, tuple[Any, ...], dict[str, Any]]
        if t.numel() > 1 and bool((t == (first := t.flatten()[0])).all()):
            call = "torch.full", (tuple(t.shape), first.item()), options
        elif t.ndim == 1 and len(t) > 1 and t.tolist() == list(range(len(t))):
            call = "torch.arange", (len(t),), options
        elif t.ndim > 1 and len(t) > 1 and bool((t == t[0]).all()):
            call = ".repeat", (self._members.adopt(scope.call.cell, t[0]), len(t), *[1] * (t.ndim - 1)), {}
        elif 0 < t.numel() <= _MAX_SPELT_OUT:
            call = "torch.tensor", (t.tolist(),), options
        else:
            return self._members.adopt(scope.call.cell, t)
        value: Value = self._define(t, scope, [])
        target, args, kwargs = call
        scope.call.nodes.append(Node(target, args, kwargs, value, _place(self._look_at_user())))
        return value

    def _look_at_user(self) -> list[FrameType]:
        """The frames of users' code in the current call of a Cell, outermost first."""
        frames, frame = [], inspect.currentframe()
        while frame is not None and not (frame.f_code is _CALL and frame.f_locals.get("scope") is self._scope):
            if frame.f_globals.get("__name__", "torch").partition(".")[0] not in _LIBRARIES:
                frames.append(frame)
            frame = frame.f_back
        if frames:
            self._scope.frame = frames[-1]
            self._scope.name_values()
        return frames[::-1]


_CALL = Recorder._call.__code__
_APPLY = torch.autograd.Function.apply.__code__


def _owner_of_autograd_function() -> str:
    """The module of the `torch.autograd.Function` that is running, if one is."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    kinds = (frame.f_locals["cls"] for frame in frames if frame.f_code is _APPLY)
    return next((naming.own_name(kind.__module__) for kind in kinds), "")


def _cells_below(module: torch.nn.Module) -> Iterator[Cell]:
    return (each for _, each in torch.nn.Module.named_modules(module) if isinstance(each, Cell))


def _holds(x: TensorBase, t: torch.Tensor) -> bool:
    return not x._is_placeholder and x._t is t


def _memory(t: torch.Tensor) -> int:
    return t.untyped_storage().data_ptr() or id(t)


def _plain(given: Any, convert: Callable[[torch.Tensor], Any]) -> Any:
    """`given` in plain containers, with its tensors converted, and None for any object that source cannot spell."""
    if isinstance(given, TensorBase | torch.Tensor):
        return convert(given._t if isinstance(given, TensorBase) else given)
    if isinstance(given, tuple | list):
        return (list if isinstance(given, list) else tuple)([_plain(item, convert) for item in given])
    if isinstance(given, dict):
        return {key: _plain(item, convert) for key, item in given.items()}
    if isinstance(given, slice):
        return slice(*_plain((given.start, given.stop, given.step), convert))
    if isinstance(given, np.ndarray):
        return given.tolist()
    is_torchs = isinstance(given, torch.dtype | torch.device | torch.memory_format | torch.layout)
    return given if is_scalar(given) or is_torchs or given is ... else None


def _distinct(given: Any, known: set[int]) -> Any:
    """With a new view for a tensor that is `known` or comes twice, since its uses could not be told apart."""

    def distinct(x: TensorBase) -> TensorBase:
        x = wrap(x._t.view_as(x._t)) if id(x._t) in known else x
        known.add(id(x._t))
        return x

    repeats = len({*known, *(ids := [id(x._t) for x in tree.leaves(given, TensorBase)])}) < len(known) + len(ids)
    return tree.map_leaves(distinct, given, TensorBase) if repeats else given


def _bound(cell: Cell, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """The parameters of `construct`, and the arguments for them, under their names in the file."""
    parameters = inspect.signature(cell.construct).parameters.values()
    declared = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    declared += [f"x{place + 1}" if len(args) > 1 else "x" for place in range(len(declared), len(args))]
    names: list[str] = []
    for name in [*declared, *(name for name in kwargs if name not in declared)]:
        names.append(identifier(name, {*GLOBALS, *names}, "x"))
    safe = dict(zip([*declared, *(name for name in kwargs if name not in declared)], names, strict=True))
    return names[: len(declared)], dict(zip(names, args, strict=False)) | {safe[k]: v for k, v in kwargs.items()}


def _python_streams() -> tuple[Any, ...]:
    numpys: Any = np.random.get_state()
    return random.getstate(), numpys[1].tobytes(), numpys[2:]


def _place(frames: list[FrameType]) -> str:
    return _line(frames[-1].f_code.co_filename, frames[-1].f_lineno) if frames else ""


def _place_of(function: Any) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return _line(code.co_filename, code.co_firstlineno) if code else ""


def _line(file: str, number: int) -> str:
    text = linecache.getline(file, number).strip()[:100]
    return f"{file}:{number}" + (f" (`{text}`)" if text else "")
