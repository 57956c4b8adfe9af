"""From the calls that our operators make to those that a PyTorch developer would write."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat import nn
from ms_compat._core import tree
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._ops.indexing import gathering
from ms_compat._ops.nn import _window, batch_normalization
from ms_compat.train._export.errors import Refusal
from ms_compat.train._export.source.calls import Call, Member, Node, Value

REQUIRED = object()

_WINDOW = {"kernel_size": REQUIRED, "stride": None, "padding": 0}
_CONVOLUTION = {"weight": REQUIRED, "bias": None, "stride": 1, "padding": 0, "dilation": 1, "groups": 1}
_AFFINE = {"weight": None, "bias": None}
SIGNATURES: dict[str, dict[str, Any]] = {
    **{f"F.conv{rank}d": _CONVOLUTION for rank in (1, 2, 3)},
    **{f"F.conv_transpose{rank}d": {**_CONVOLUTION, "output_padding": 0} for rank in (1, 2, 3)},
    **{f"F.max_pool{rank}d": {**_WINDOW, "dilation": 1, "ceil_mode": False} for rank in (1, 2, 3)},
    **{
        f"F.avg_pool{rank}d": {**_WINDOW, "ceil_mode": False, "count_include_pad": True, "divisor_override": None}
        for rank in (1, 2, 3)
    },
    **{f"F.adaptive_avg_pool{rank}d": {"output_size": REQUIRED} for rank in (1, 2, 3)},
    **{f"F.{name}": {"inplace": False} for name in ("relu", "relu6", "silu", "mish", "selu", "hardswish")},
    "F.hardsigmoid": {"inplace": False},
    "F.elu": {"alpha": 1.0, "inplace": False},
    "F.leaky_relu": {"negative_slope": 0.01, "inplace": False},
    "F.gelu": {"approximate": "none"},
    "F.softmax": {"dim": None, "dtype": None},
    "F.log_softmax": {"dim": None, "dtype": None},
    "F.dropout": {"p": REQUIRED, "training": True},
    "F.linear": {"weight": REQUIRED, "bias": None},
    "F.prelu": {"weight": REQUIRED},
    "F.pad": {"pad": REQUIRED, "mode": "constant", "value": 0},
    "F.layer_norm": {"normalized_shape": REQUIRED, **_AFFINE, "eps": 1e-5},
    "F.group_norm": {"num_groups": REQUIRED, **_AFFINE, "eps": 1e-5},
    "F.batch_norm": {
        **dict.fromkeys(("running_mean", "running_var"), REQUIRED),
        **_AFFINE,
        "training": False,
        "momentum": 0.1,
        "eps": 1e-5,
    },
    **{f".{name}": {"dim": None, "keepdim": False, "dtype": None} for name in ("sum", "mean", "amax", "amin")},
    "F.interpolate": {
        **dict.fromkeys(("size", "scale_factor")),
        "mode": "nearest",
        "align_corners": None,
        "recompute_scale_factor": None,
        "antialias": False,
    },
}
"""The parameters after the first, and their defaults. A Node of one of these has them all as keywords."""

_NAMESPACES = {"torch": torch, "F": F, "torch.linalg": torch.linalg, "torch.special": torch.special}
_NAMESPACES["torch.fft"] = torch.fft
_SIZES = ("kernel_size", "stride", "padding", "dilation", "output_padding", "output_size")
_AS_METHODS = {"permute", "reshape", "transpose", "unsqueeze", "squeeze", "flatten", "split", "chunk", "unbind"}
_AS_METHODS |= {"add", "sub", "mul", "div", "true_divide", "matmul", "bmm", "mm", "pow", "neg", "square"}
_AS_METHODS |= {"eq", "ne", "lt", "le", "gt", "ge"}
_SPREAD = (".reshape", ".view", ".permute", ".expand", ".repeat")
_TAKE_NUMBERS = (".add", ".sub", ".mul", ".div", ".true_divide", ".pow", ".eq", ".ne", ".lt", ".le", ".gt", ".ge")
_ELEMENTWISE = (nn.ReLU, nn.ReLU6, nn.LeakyReLU, nn.ELU, nn.GELU, nn.FastGelu, nn.SiLU, nn.Sigmoid, nn.Tanh, nn.HSwish)
RECURRENT = ("torch.lstm", "torch.gru", "torch.rnn_tanh", "torch.rnn_relu")
_LITERALS = ("torch.tensor", "torch.as_tensor", "torch.scalar_tensor", "torch.full", ".new_full", ".new_tensor")
_FLOAT32_BY_DEFAULT = ("torch.ones", "torch.zeros", "torch.empty", "torch.rand", "torch.randn")
_CASTS = {torch.float32: ".float", torch.float16: ".half", torch.int64: ".long", torch.bool: ".bool"}


def name_of(func: Any) -> str:
    """The public name of a torch function, as a Node has it."""
    name = getattr(func, "__name__", "")
    if name == "__get__":
        return f":{func.__self__.__name__}"
    if not name.startswith("_") or (name.endswith("__") and name != "__set__"):
        for prefix, namespace in _NAMESPACES.items():
            short = name.removeprefix(f"{prefix.removeprefix('torch.')}_").replace("log_sigmoid", "logsigmoid")
            if getattr(namespace, short, None) is func:
                return f"{prefix}.{short}"
        if "Tensor" in getattr(func, "__qualname__", "") and hasattr(torch.Tensor, name):
            return f".{name}"
        if hasattr(F, name) and getattr(func, "__module__", "") == F.__name__:
            return f"F.{name}"
    raise Refusal(f"it needs {name!r}, which is no public function of torch")


def simplify(call: Call, has_writes: bool) -> None:
    """Rewrite the Nodes of `call`, and drop those that nothing needs. `has_writes` is about the whole network."""
    makers: dict[Value, Node] = {}
    same: dict[Value, Any] = {}
    nodes = []
    for node in call.nodes:
        node.args, node.kwargs = tree.map_leaves(lambda x: same.get(x, x), (node.args, node.kwargs), Value)
        if isinstance(node.target, str):
            node = _with_axes_tidied(_with_neighbours(_respelt(node), makers))
        elif isinstance(call.cell, nn.Dense) and type(node.target.held) in _ELEMENTWISE:  # which needs no matrix
            maker = makers.get(node.args[0])
            if maker is not None and maker.target == ".reshape":
                node.args, node.result.shape = maker.args[:1], maker.args[0].shape
        if _changes_nothing(node, has_writes):
            same[node.result] = node.args[0]
            if isinstance(source := node.args[0], Value) and source in makers:
                source.name = node.result.name or source.name
        else:
            nodes.append(node)
            makers.update(dict.fromkeys(tree.leaves(node.result, Value), node))
    call.result = tree.map_leaves(lambda x: same.get(x, x), call.result, Value)
    needed, call.nodes = set(tree.leaves(call.result, Value)), []
    for node in reversed(nodes):
        if node.has_effect or not needed.isdisjoint(tree.leaves(node.result, Value)):
            needed.update(node.operands)
            call.nodes.append(node)
    call.nodes.reverse()
    for node in call.nodes:
        node.has_effect |= has_writes  # so that it keeps its place


def writes(node: Node) -> bool:
    """Other than a random draw into a new tensor."""
    is_draw = node.target in (".bernoulli_", ".normal_", ".uniform_")
    return (
        isinstance(node.target, str)
        and (node.target.endswith("_") or "out" in node.kwargs)
        and (node.has_effect and not is_draw)
    )


def _respelt(node: Node) -> Node:
    args: Any = node.args
    target, kwargs = str(node.target), node.kwargs
    short = target.rpartition(".")[2]
    if target == "torch.convolution":
        *settings, is_transposed, extra, groups = args
        target = f"F.conv{'_transpose' * is_transposed}{len(extra)}d"
        args = (*settings, groups, *[extra] * is_transposed)
    elif target.startswith("F.conv_transpose") or short.startswith("conv_transpose"):  # which have another order
        names = ("weight", "bias", "stride", "padding", "output_padding", "groups", "dilation")
        target, args, kwargs = f"F.{short}", args[:1], dict(zip(names, args[1:], strict=False)) | kwargs
    elif target == "torch.constant_pad_nd" and not kwargs:
        target, args = "F.pad", (args[0], args[1], "constant", *args[2:])
    elif target in (f"torch.{short}", f".{short}") and f"F.{short}" in SIGNATURES and short != "batch_norm":
        target = f"F.{short}"
    elif target == f"torch.{short}" and (short in _AS_METHODS or f".{short}" in SIGNATURES):
        target = f".{short}" if args and isinstance(args[0], Value | Member) else target
    if target in SIGNATURES and args:
        signature = SIGNATURES[target]
        kwargs = signature | dict(zip(signature, args[1:], strict=False)) | kwargs
        args, kwargs = args[:1], {name: _tidy(name, x) for name, x in kwargs.items() if name != "return_indices"}
        if target == "F.pad" and kwargs["mode"] == "constant":
            kwargs["pad"] = _without_spare_axes(kwargs["pad"])
    elif target in _SPREAD and len(args) == 2 and isinstance(args[1], tuple | list) and args[1]:
        args = (args[0], *args[1])
    elif target in RECURRENT and len(args) == 9:  # the seventh tells cuDNN to keep what a backward pass needs
        args = (*args[:6], True, *args[7:])
    elif target == ".to" and isinstance(node.result, Value):
        dtype = node.result.dtype
        target, args, kwargs = (_CASTS[dtype], args[:1], {}) if dtype in _CASTS else (".to", (args[0], dtype), {})
    elif target in _FLOAT32_BY_DEFAULT and kwargs.get("dtype") is torch.float32:
        kwargs = kwargs | {"dtype": None}
    elif target in ("torch.cat", "torch.stack") and len(args) == 2:
        args, kwargs = (list(args[0]),), kwargs | {"dim": args[1]}
    return dataclasses.replace(node, target=target, args=args, kwargs=kwargs)


def _without_spare_axes(pads: Sequence[int]) -> tuple[int, ...]:
    return _without_spare_axes(pads[:-2]) if len(pads) > 4 and not any(pads[-2:]) else tuple(pads)


def _tidy(name: str, value: Any) -> Any:
    if name in (*_SIZES, "dim") and isinstance(value, tuple | list):
        return value[0] if len(value) == 1 or (name != "dim" and len(set(value)) == 1) else tuple(value)
    if name in ("momentum", "p"):  # which come from a subtraction
        return round(value, 12)
    return 0 if name == "value" and value is None else value


def _with_neighbours(node: Node, makers: dict[Value, Node]) -> Node:
    """What can be said more simply, given where the operands come from."""
    first: Any = node.args[0] if node.args else None
    maker = makers.get(first) if isinstance(first, Value) else None
    if node.target == ".reshape" and maker is not None and maker.target == ".reshape":
        node.args = (maker.args[0], *node.args[1:])
    elif node.target in _TAKE_NUMBERS and len(node.args) == 2:
        for place in (1, 0):
            other, number = node.args[1 - place], _number(node.args[place], makers)
            if number is not None and isinstance(other, Value) and other.dtype is node.args[place].dtype:
                node.args = (other, number) if place else (number, other)
                break
    elif node.target == "torch.where" and len(node.args) == 3 and node.result.dtype is torch.float32:
        numbers = [_number(x, makers) for x in node.args[1:]]
        node.args = (first, *(x if n is None else float(n) for x, n in zip(node.args[1:], numbers, strict=True)))
    elif node.target == ".float" and maker and maker.target in _LITERALS and maker.result.dtype is torch.float64:
        return dataclasses.replace(maker, kwargs=maker.kwargs | {"dtype": torch.float32}, result=node.result)
    return node


def _with_axes_tidied(node: Node) -> Node:
    if not node.args or not isinstance(first := node.args[0], Value | Member):
        return node
    form = first if isinstance(first, Value) else first.held
    rank, kwargs = len(form.shape), node.kwargs
    if node.target == ".transpose" and rank > 1 and len(node.args) == 3:
        if sorted(axis % rank - rank for axis in node.args[1:]) == [-2, -1]:
            node.target, node.args = (":T", (first,)) if rank == 2 else (node.target, (first, -2, -1))
    elif node.target in SIGNATURES and "dim" in kwargs:
        kwargs["dtype"] = None if kwargs["dtype"] is form.dtype else kwargs["dtype"]
        if kwargs["dim"] == tuple(range(rank)) and not kwargs.get("keepdim"):
            kwargs["dim"] = None
        elif rank > 2 and kwargs["dim"] == rank - 1:
            kwargs["dim"] = -1
    return node


def _number(x: Any, makers: dict[Value, Node]) -> int | float | None:
    """The number in a tensor with no axes that was made of one."""
    if not isinstance(x, Value) or x.shape or not x.is_constant or (maker := makers.get(x)) is None:
        return None
    number = maker.args[-1] if maker.target in _LITERALS else 0 if maker.target == ".new_zeros" else None
    if type(number) not in (int, float) or x.dtype is None or x.dtype is torch.bool:
        return None
    return number if x.dtype in (torch.float32, torch.float64) else torch.tensor(number).to(x.dtype).item()


def _changes_nothing(node: Node, has_writes: bool) -> bool:
    if not isinstance(node.result, Value) or not node.args or not isinstance(first := node.args[0], Value | Member):
        return False
    form = first if isinstance(first, Value) else first.held
    if node.target in (".reshape", ".view", ".view_as", ".expand", ".expand_as", ".to", *_CASTS.values()):
        is_same = (tuple(form.shape), form.dtype) == (node.result.shape, node.result.dtype)
        return is_same and not (has_writes and node.target in (".to", *_CASTS.values()))
    if node.target == ".detach":
        return node.result.is_constant or not (form.dtype and is_inexact(form.dtype))
    if node.target == ".__getitem__" and isinstance(index := node.args[1], tuple) and index:
        is_all = all(isinstance(item, slice) for item in index) and tuple(form.shape) == node.result.shape
        return is_all and index[0] == slice(None)  # a slice of the batch may be all of it by chance
    return node.target in (".clone", "torch.clone") and not has_writes and not node.kwargs


# Operators whose bodies take a long way round, for the sake of cases that these leave to them.


def _batch_norm(
    input_x: TensorBase,
    running_mean: TensorBase,
    running_var: TensorBase,
    weight: TensorBase,
    bias: TensorBase,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    data_format: str = "NCHW",
    group: object = None,
) -> Any:
    if group is not None:
        raise Refusal("it normalizes over several processes")
    x = _window.channels_first(unwrap(input_x), data_format)
    tensors = [unwrap_exact(each) for each in (running_mean, running_var, weight, bias)]
    if (training and x.numel() <= x.shape[1]) or any(t.dtype is not torch.float32 for t in tensors):
        return NotImplemented
    mean, var, w, b = tensors
    mean, var = (t if isinstance(t, torch.nn.Parameter) else t.detach() for t in (mean, var))
    y = F.batch_norm(x, mean, var, w, b, training, momentum, eps)
    return wrap(_window.restore_channels(y, data_format))


def _gather(input_params: TensorBase, input_indices: TensorBase, axis: int, batch_dims: int = 0) -> Any:
    t, index = unwrap(input_params), unwrap(input_indices)
    if batch_dims or index.dtype not in (torch.int32, torch.int64) or not isinstance(axis, int):
        return NotImplemented
    whole: Any = (slice(None),) * (axis % t.ndim)
    return wrap(t[(*whole, index)] if whole else t[index])


def _replaceable_in(operator: Any) -> Any:
    """The innermost of its decorators."""
    return inspect.unwrap(operator, stop=lambda wrapper: not hasattr(vars(wrapper)["__wrapped__"], "__wrapped__"))


STAND_INS: dict[Any, Callable[..., Any]] = {
    _replaceable_in(batch_normalization.batch_norm): _batch_norm,
    _replaceable_in(gathering.gather): _gather,
}
