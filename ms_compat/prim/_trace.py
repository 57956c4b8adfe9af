"""From a function or a Cell to a Block, or to more of one."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from ms_compat._core import device, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import summarize
from ms_compat._core.integer_tape import TapedInteger, untaped
from ms_compat._core.state import override
from ms_compat.common.parameter import Parameter
from ms_compat.nn._observers import observers
from ms_compat.prim._block import Block, Variable, block_of
from ms_compat.prim._equivalents import equivalent
from ms_compat.prim._program import Program
from ms_compat.prim._recorder import PureRecorder, TraceError

_TENSORS = (TensorBase, torch.Tensor)

# The ways out of torch that reach no operator.
_EXITS = (torch.Tensor.numpy, torch.Tensor.tolist, torch.Tensor.__array__, torch.Tensor.__dlpack__)
_FROM_LISTS = (torch.tensor, torch.as_tensor, torch.asarray)


def trace(fn: Callable[..., Any], *example_inputs: Any) -> Block:
    """Call `fn` once, and return what it computed as a Block.

    The Tensors among `example_inputs` are the Block's inputs, and those that `fn` returns are its outputs. Other
    arguments, and Tensors that `fn` gets from elsewhere, become constants. Parameters are read anew by each call.
    """
    if not callable(fn):
        raise TypeError(f"For 'trace', 'fn' must be a function or a Cell, but got {summarize(fn)}.")
    if tree.holds(example_inputs, np.ndarray):
        raise TypeError("For 'trace', 'example_inputs' must hold Tensors, but got a NumPy array.")
    program, weights = Program(device.current()), _Weights()
    recorder = PureRecorder(program, weights.name_of)
    gpus = [program.device] if program.device.type == "cuda" else []
    with torch.inference_mode(False), torch.enable_grad(), torch.random.fork_rng(gpus):
        examples = [_example(x) for x in tree.leaves(example_inputs, _TENSORS)]
        inputs = [recorder.add_source(t, "placeholder", f"x{position}") for position, t in enumerate(examples)]
        watcher = _Watcher(recorder)
        with weights.watching(), override(tape={}, live=True), recorder:
            with watcher:
                result = fn(*tree.with_leaves(example_inputs, map(wrap, examples), _TENSORS))
            tensors = [untaped(unwrap_exact(y)) for y in _returned(result)]
            watcher.replace_custom_gradients(tensors)
        outputs = [recorder.node(t) for t in tensors]

    for parameter in weights.of_cells():  # one that is not used still has its place among the gradients
        recorder.varies(parameter._p)
    for node, t in recorder.weights.items():
        node.meta["parameter"] = parameter = weights.owner(t)
        if parameter._gradient_hooks:
            raise TraceError(f"For 'trace', {node.name!r} has a gradient hook, which a Block cannot hold.")
    places = {id(parameter._p): place for place, parameter in enumerate(weights.of_cells())}
    trainable = [node for node, t in recorder.weights.items() if t.requires_grad]
    trainable.sort(key=lambda node: places.get(id(recorder.weights[node]), len(places)))
    program.sweep(program.since(-1), set(outputs))
    return Block(program, inputs, trainable, outputs)


def apply(fn: Callable[..., Any], *variables: Variable) -> Any:
    """Append what `fn` computes from these variables to their Block. Return a variable, or a tuple if there are more.

    `fn` is traced as by `trace`, on Tensors of ones. Parameters that are new to the Block join its `parameters`.
    """
    block = block_of("variables", variables)
    specs = [node.meta["spec"] for node in block._nodes("variables", variables)]
    piece = trace(fn, *(wrap(torch.ones(shape, dtype=dtype, device=block.graph.device)) for shape, dtype in specs))
    outputs = block._inline(piece, variables)
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _example(x: Any) -> torch.Tensor:
    t = untaped(unwrap_exact(x)).detach().clone(memory_format=torch.contiguous_format)
    return t.requires_grad_(is_inexact(t.dtype))


def _returned(result: Any) -> list[Any]:
    if isinstance(result, dict | list | tuple):
        return [y for item in (result.values() if isinstance(result, dict) else result) for y in _returned(item)]
    if result is not None and not isinstance(result, _TENSORS):
        raise TypeError(f"For 'trace', 'fn' must return Tensors, but returned {summarize(result)}.")
    return [] if result is None else [result]


class _Weights:
    """Finds the Parameter that owns a torch tensor, and orders those of the Cells that are called."""

    def __init__(self) -> None:
        self._of_cells: dict[int, Parameter] = {}
        self._all: dict[int, Parameter] = {}

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        def note(cell: Any, scope: tuple[str, ...], args: Any) -> contextlib.AbstractContextManager[None]:
            if len(scope) == 1 or not any(id(p._p) in self._of_cells for p in cell.get_parameters(False)):
                self._of_cells |= {id(parameter._p): parameter for parameter in cell.get_parameters()}
            return contextlib.nullcontext()

        observers.append(note)
        try:
            yield
        finally:
            observers.remove(note)

    def of_cells(self) -> list[Parameter]:
        return list(self._of_cells.values())

    def owner(self, t: torch.Tensor) -> Any:
        """A weight of a torch Module has none, and gets a Tensor."""
        if id(t) not in self._of_cells and id(t) not in self._all:  # nothing leads from `t` to its Parameter
            found = (x for x in gc.get_objects() if issubclass(type(x), Parameter) and hasattr(x, "_p"))
            self._all |= {id(parameter._p): parameter for parameter in found}
        owner = self._of_cells.get(id(t), self._all.get(id(t)))
        return self._all.setdefault(id(t), wrap(t)) if owner is None else owner  # type: ignore[arg-type]

    def name_of(self, t: torch.Tensor) -> str:
        return "".join(c if c.isascii() and c.isalnum() else "_" for c in getattr(self.owner(t), "name", "weight"))


class _Watcher(TorchFunctionMode):
    """Sees what the recorder, which sits below torch's Python functions, cannot."""

    def __init__(self, recorder: PureRecorder) -> None:
        super().__init__()
        self._recorder = recorder

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, recorder = kwargs or {}, self._recorder
        if func.__name__ == "__get__" and func.__self__.__name__ not in ("T", "mT"):
            return func(*args, **kwargs)
        tensors = tree.leaves((args, kwargs), torch.Tensor)
        if func in _EXITS or (func in _FROM_LISTS and args and isinstance(args[0], list | tuple)):
            recorder.refuse_if_varying(f"{func.__name__!r} reads", list(map(untaped, tensors)))
        self.replace_custom_gradients(tensors)
        result = func(*args, **kwargs)
        if func is torch.Tensor.register_hook:
            raise TraceError("For 'trace', a Block cannot hold a hook from 'register_hook'.")
        if twins := [t.twin for t in tensors if isinstance(t, TapedInteger)]:
            for t in tree.leaves(result, torch.Tensor):
                if not isinstance(t, TapedInteger) and t.requires_grad:
                    recorder.make_opaque(t, twins, "a cast to an integer type and back")
        return result

    def replace_custom_gradients(self, tensors: list[torch.Tensor]) -> None:
        for t in tensors:
            function = None if isinstance(t, TapedInteger) else t.grad_fn
            if isinstance(function, torch.autograd.function.FunctionCtx) and not self._recorder.is_settled(t):
                with torch.enable_grad():
                    plain = equivalent(function, t)
                if plain is not None:
                    self._recorder.settle(t, self._recorder.node(plain))
