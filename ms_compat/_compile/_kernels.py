"""The kernels that cannot go into a compiled graph as they are."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import Any

import torch
from torch import fx

from ms_compat._core import tree
from ms_compat._core.aten import Operator, aten, is_known_to_inductor, named, signature, written

NOT_PLAIN = "it is given a subclass of torch.Tensor, or a view that is yet to be negated or conjugated"
SPARSE = "it uses a sparse tensor"


def is_plain(t: torch.Tensor) -> bool:
    """Whether the values of `t` are those in its memory."""
    return type(t) in (torch.Tensor, torch.nn.Parameter) and not (t.is_neg() or t.is_conj())


def holds_sparse(value: Any) -> bool:
    return any(t.layout is not torch.strided for t in tree.leaves(value, torch.Tensor))


def obstacle(kernel: Operator, args: Any, kwargs: dict[str, Any]) -> str | None:
    """Why a call of `kernel` cannot be compiled, if it cannot."""
    if kernel.namespace not in ("aten", "prims"):
        return (
            "it sends to or receives from one process, or uses a rare collective"
            if "c10d" in kernel.namespace
            else f"it calls {kernel.name()}"
        )
    if tree.holds((args, kwargs), torch.Generator):
        return "a random operator has a seed of its own"
    if holds_sparse((args, kwargs)):
        return SPARSE
    if kernel is aten.index.Tensor:
        is_dynamic = any(t.dtype in (torch.bool, torch.uint8) for t in tree.leaves(args[1], torch.Tensor))
    else:
        is_dynamic = torch.Tag.dynamic_output_shape in kernel.tags and kwargs.get("output_size") is None
    return "the shape of a result depends on the values of a tensor" if is_dynamic else None


def append(graph: fx.Graph, kernel: Operator, args: Any, kwargs: dict[str, Any], result: Any) -> fx.Node:
    """Add to `graph` what stands for a call of `kernel` on nodes, which gave `result`."""
    if kernel in _GELUS and kwargs.get("approximate") == "tanh" and result.is_cpu and result.dtype is torch.float32:
        tracer = fx.proxy.GraphAppendingTracer(graph)
        return _GELUS[kernel](*[fx.Proxy(node, tracer) for node in args]).node
    if _SCATTERS.search(kernel.name()) and not written(kernel):
        args = graph.call_function(aten.clone.default, args[:1]), *args[1:]
    return graph.call_function(*_compilable(kernel, args, result), kwargs)


_SCATTERS = re.compile(r"::(_unsafe_)?(index_(put|add|copy|fill|reduce)|put|\w*scatter(_add|_reduce)?)\b")
"""These write to a copy. Inductor writes to the operand instead if that is not read again, even if it is broadcast, as
the gradient of a sum is. It drops the copy that is made here unless that has other strides."""


def _gelu(x: Any) -> Any:
    return x * _gate(x)


def _gelu_backward(gradient: Any, x: Any) -> Any:
    gate = _gate(x)
    return gradient * (gate + x * gate * (1.0 - gate) * (_SLOPE + 3 * _CUBIC * (x * x)))


def _gate(x: Any) -> Any:
    """`(1 + tanh(u)) / 2` is `sigmoid(2 * u)`, which inductor's C++ computes several times as fast."""
    return torch.sigmoid(x * (_SLOPE + _CUBIC * (x * x)))


_SLOPE = math.sqrt(8 / math.pi)
_CUBIC = 0.044715 * _SLOPE
_GELUS: dict[Operator, Callable[..., Any]] = {aten.gelu.default: _gelu, aten.gelu_backward.default: _gelu_backward}


def _compilable(kernel: Operator, args: Any, result: Any) -> tuple[Any, Any]:
    """The kernel and the arguments to put in the graph."""
    if kernel is aten.mkldnn_rnn_layer.default and result[3] is not None:
        return _lstm_layer(), (list(args[:7]), args[7], *args[9:13], result[3].numel())
    results = tree.leaves(result, torch.Tensor)
    is_unknown = "backward" in kernel.name() and not is_known_to_inductor(kernel)
    if not written(kernel) and (is_unknown or _is_miscompiled(kernel, args, results)):
        return _with_fixed_layouts(kernel, tuple(map(_layout, results))), args
    return kernel, args


def _is_miscompiled(kernel: Operator, args: Any, results: list[torch.Tensor]) -> bool:
    if torch.Tag.reduction in kernel.tags:  # the C++ reduces bytes over lanes that it never filled
        return results[0].is_cpu and results[0].dtype in (torch.int8, torch.uint8)
    if kernel in (aten.avg_pool2d_backward.default, aten.avg_pool3d_backward.default):
        return named(kernel, args, {})["ceil_mode"]  # a window that overhangs gets the divisor of a whole one
    return kernel is aten.fractional_max_pool3d.default  # its samples go to other axes


def _layout(t: torch.Tensor) -> torch.memory_format:
    layouts = torch.contiguous_format, torch.channels_last, torch.channels_last_3d
    return next((layout for layout in layouts if t.is_contiguous(memory_format=layout)), layouts[0])


@functools.cache
def _with_fixed_layouts(kernel: Operator, layouts: tuple[torch.memory_format, ...]) -> Any:
    """`kernel` on contiguous operands, with results in `layouts`.

    Inductor cannot look into it. Some backward kernels ignore strides, and some give other strides than their
    meta kernels foretell.
    """

    def call(*args: Any, **kwargs: Any) -> Any:
        result = kernel(*tree.map_leaves(torch.Tensor.contiguous, args, torch.Tensor), **kwargs)
        remaining = iter(layouts)
        return tree.map_leaves(
            lambda t: t.contiguous(memory_format=next(remaining, torch.contiguous_format)), result, torch.Tensor
        )

    name = "_".join(map(str, (kernel.__name__, *layouts))).replace(".", "_")
    torch.library.define(f"ms_compat::{name}", signature(kernel))
    torch.library.impl(f"ms_compat::{name}", "default", call)
    torch.library.register_fake(f"ms_compat::{name}", call)
    return getattr(torch.ops.ms_compat, name).default


@functools.cache
def _lstm_layer() -> Any:
    """oneDNN's LSTM keeps what its backward pass needs only while torch is taping, which a compiled graph never is."""

    @torch.library.custom_op("ms_compat::lstm_layer", mutates_args=())
    def layer(
        tensors: list[torch.Tensor], reverse: bool, mode: int, width: int, layers: int, has_bias: bool, kept: int
    ) -> list[torch.Tensor]:
        x, *rest = (t.detach().contiguous() for t in tensors)
        with torch.enable_grad():
            return list(aten.mkldnn_rnn_layer(x, *rest, reverse, [], mode, width, layers, has_bias, False, False, True))

    @layer.register_fake
    def _(tensors: list[torch.Tensor], reverse: bool, mode: int, width: int, *rest: Any) -> list[torch.Tensor]:
        x, *_, h, c = tensors
        shapes = (*x.shape[:2], width), h.shape, c.shape
        return [*map(x.new_empty, shapes), x.new_empty(rest[-1], dtype=torch.uint8)]

    return torch.ops.ms_compat.lstm_layer.default
