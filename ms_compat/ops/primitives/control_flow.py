"""Primitives that loop, or that call a function of the user's."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ms_compat._core import checks, declare, tree
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, summarize
from ms_compat._core.state import state
from ms_compat._graph import graph_form
from ms_compat.autodiff._custom import call_with_bprop
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["ForiLoop", "Morph", "PyFunc", "Scan", "TensorToTuple", "WhileLoop"]

Function = Callable[..., Any]


def _function(owner: Primitive, name: str, value: Function) -> Function:
    if not callable(value):
        raise TypeError(f"For {owner.name!r}, '{name}' must be a function, but got {summarize(value)}.")
    return value


class WhileLoop(Primitive):
    """Apply `loop_func` to a value for as long as `cond_func` holds of it."""

    def __call__(self, cond_func: Function, loop_func: Function, init_val: Any) -> Any:
        holds, step, value = _function(self, "cond_func", cond_func), _function(self, "loop_func", loop_func), init_val
        while graph_form(holds)(value):
            value = graph_form(step)(value)
        return value


@declare.no_effect("unroll", "It is a hint for MindSpore's compiler")
class ForiLoop(Primitive):
    """Apply `loop_func(i, value)` for each `i` from `lower` up to `upper`."""

    def __call__(self, lower: int, upper: int, loop_func: Function, init_val: Any, unroll: bool = True) -> Any:
        step, value = _function(self, "loop_func", loop_func), init_val
        for i in range(lower, upper):
            value = graph_form(step)(i, value)
        return value


@declare.no_effect("unroll", "It is a hint for MindSpore's compiler")
class Scan(Primitive):
    """Thread a carry through `loop_func(carry, x)` for each of `xs`. Returns the last carry and a list of outputs."""

    def __call__(
        self, loop_func: Function, init: Any, xs: Sequence[Any] | None, length: int | None = None, unroll: bool = True
    ) -> tuple[Any, list[Any]]:
        step, carry, outputs = _function(self, "loop_func", loop_func), init, []
        for x in [None] * checks.integer("length", length) if xs is None else xs:
            carry, output = graph_form(step)(carry, x)
            outputs.append(output)
        return carry, outputs


@declare.no_effect("infer_shape infer_dtype", "The function's own results decide")
class Morph(Primitive):
    """Call `fn`, whose gradient is `bprop_fn(*inputs, out, dout)` if that is given."""

    def __init__(
        self, fn: Function, infer_shape: Function, infer_dtype: Function, bprop_fn: Function | None = None
    ) -> None:
        super().__init__()
        self.fn = _function(self, "fn", fn)
        self.bprop_fn = bprop_fn

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.bprop_fn is None or state.tape is None:
            return graph_form(self.fn)(*args, **kwargs)
        return call_with_bprop(graph_form(self.fn), self.bprop_fn, args, kwargs)


@declare.no_effect("stateful in_types", "The function is always called, with the types that it is given")
class PyFunc(Primitive):
    """Call `fn` on NumPy arrays of `in_shapes`, or numbers for `()`, off the tape. Returns a tuple, as declared."""

    def __init__(
        self,
        fn: Function,
        in_types: Sequence[Type],
        in_shapes: Sequence[Sequence[int]],
        out_types: Sequence[Type],
        out_shapes: Sequence[Sequence[int]],
        stateful: bool = True,
    ) -> None:
        super().__init__()
        self.fn = _function(self, "fn", fn)
        self.in_types, self.in_shapes, self.out_types, self.out_shapes = in_types, in_shapes, out_types, out_shapes
        self.stateful = stateful

    def __call__(self, *inputs: Any) -> tuple[Tensor, ...]:
        shapes = iter(self.in_shapes)

        def declared(x: Tensor) -> Any:
            array, shape = x.asnumpy().copy(), next(shapes, x.shape)
            if math.prod(shape) != array.size or min(shape, default=0) < 0:
                return array
            return array.reshape(shape) if len(shape) else array.item()

        result = self.fn(*tree.map_leaves(declared, inputs, Tensor))
        results = () if result is None else result if isinstance(result, tuple) else (result,)
        if len(results) != len(self.out_types):
            raise ValueError(f"For 'PyFunc', 'fn' must return {len(self.out_types)} values, but gave {len(results)}.")
        described = zip(results, self.out_types, self.out_shapes, strict=True)
        return tuple(Tensor(np.reshape(value, shape), dtype) for value, dtype, shape in described)


class TensorToTuple(Primitive):
    """The elements of a vector as Python numbers."""

    @api
    def __call__(self, x: Tensor) -> tuple[Any, ...]:
        return tuple(checks.rank("x", checks.instance("x", x, Tensor)._t, 1).tolist())
