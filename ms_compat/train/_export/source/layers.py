"""MindSpore's layers as those of `torch.nn`. What a layer was seen to do decides, so every setting counts."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat.nn.layer import dropping
from ms_compat.train._export.source.calls import Call, Member, Node, Value
from ms_compat.train._export.source.idioms import REQUIRED, SIGNATURES
from ms_compat.train._export.source.members import Members, is_ours
from ms_compat.train._export.source.specs import Argument, Spec
from ms_compat.train._export.source.text import literal

_PLAIN = "ReLU ReLU6 SiLU Mish SELU ELU GELU Hardswish Hardsigmoid LeakyReLU Softmax LogSoftmax Dropout Sigmoid Tanh"
_CLASSES = {name.lower(): name for name in _PLAIN.split()} | {
    f"{kind}{rank}d".lower(): f"{kind}{rank}d"
    for kind in ("Conv", "ConvTranspose", "MaxPool", "AvgPool", "AdaptiveAvgPool")
    for rank in (1, 2, 3)
}
_CLASSES |= {"linear": "Linear", "layernorm": "LayerNorm", "groupnorm": "GroupNorm", "prelu": "PReLU"}

HELPERS = {
    "pad_same": '''
def pad_same(x, kernel_size, stride, dilation, value=0.0):
    """Pad so that each length becomes ceil(length / stride). An odd cell goes after the data."""
    pads = []
    for size, kernel, step, spacing in zip(x.shape[2:], kernel_size, stride, dilation, strict=True):
        total = max((size - 1) // step * step + (kernel - 1) * spacing + 1 - size, 0)
        pads = [total // 2, total - total // 2, *pads]
    return F.pad(x, pads, value=value)
''',
    "Conv2dSame": """
class Conv2dSame(nn.Conv2d):
    def forward(self, x):
        return super().forward(pad_same(x, self.kernel_size, self.stride, self.dilation))
""",
    "FlatBatchNorm": '''
class FlatBatchNorm(nn.BatchNorm1d):
    """For images. Where an axis has length 1, nn.BatchNorm2d can give wrong gradients on a CPU."""

    def forward(self, x):
        return super().forward(x.flatten(2)).unflatten(2, x.shape[2:])
''',
    "MaxPool2dSame": """
class MaxPool2dSame(nn.MaxPool2d):
    def forward(self, x):
        return super().forward(pad_same(x, [self.kernel_size] * 2, [self.stride] * 2, (1, 1), -torch.inf))
""",
}


@dataclasses.dataclass
class Layer:
    spec: Spec
    names: dict[str, str] = dataclasses.field(default_factory=dict)
    """torch's name for each tensor of the Cell."""
    shapes: dict[str, tuple[int, ...]] = dataclasses.field(default_factory=dict)
    """Those that are not the Cell's, by torch's names."""


def layer_for(calls: Sequence[Call], members: Members) -> Layer | None:
    """The layer that does what one Cell did in all its `calls`, if torch has one."""
    cell = calls[0].cell
    if cell is members.network or not is_ours(getattr(type(cell), "construct", None)):
        return None
    if not all(_is_chain(call) for call in calls):
        return None
    if isinstance(cell, dropping.Dropout | dropping.DropoutExt) and not any(call.nodes for call in calls):
        return Layer(Spec("nn.Dropout", (Argument("p", "0.0", is_positional=True),)))
    if all([node.target for node in call.nodes] == ["F.dropout"] * call.training for call in calls):
        calls = [call for call in calls if call.training] or calls
    elif any(node.target == "F.dropout" for call in calls for node in call.nodes):
        return None
    first, *others = (_recognized(call, members) for call in calls)
    if first is None or any(other != first for other in others) or len(members.used(cell)) != len(first.names):
        return None
    weights = [members.held(cell)[name] for name, torchs in first.names.items() if torchs in ("weight", "bias")]
    trains = {t.requires_grad for t in weights}
    if len(trains) > 1 or any(t.dtype is not torch.float32 for t in weights):
        return None
    if trains == {False}:
        first.spec = dataclasses.replace(first.spec, tail=".requires_grad_(False)")
    return first


def _is_chain(call: Call) -> bool:
    """Whether one tensor goes through each Node in turn."""
    if len(call.arguments) != 1 or list(call.arguments) != call.declared[:1]:
        return False
    (x,) = call.arguments.values()
    for node in call.nodes:
        if not isinstance(node.target, str) or node.operands != [x]:
            return False
        x = node.result
    return call.result is x and (isinstance(x, Value) or not call.nodes)


def _recognized(call: Call, members: Members) -> Layer | None:
    nodes, is_same = call.nodes, str(getattr(call.cell, "pad_mode", "")).lower() == "same"
    match [node.target for node in nodes]:
        case []:
            return Layer(Spec("nn.Identity"))
        case ["F.pad", "F.conv2d" | "F.max_pool2d"] if is_same:
            return _same(nodes[1])
        case ["F.conv2d" | "F.max_pool2d"] if is_same and nodes[0].kwargs["stride"] != 1 and nodes[0].kwargs["padding"]:
            return _same(nodes[0]) or _of_function(nodes[0])
        case [".unsqueeze", "F.conv2d", ".squeeze"] if call.cell not in members.read_from_above:
            return _over_sequences(nodes[1]) if nodes[0].args[1:] == nodes[2].args[1:] == (2,) else None
        case ["F.pad"] if (len(pads := nodes[0].kwargs["pad"]), nodes[0].kwargs["value"]) == (4, 0):
            sizes = {"padding": pads[0] if len(set(pads)) == 1 else pads}
            return _layer("nn.ZeroPad2d", sizes, {}, {}) if nodes[0].kwargs["mode"] == "constant" else None
        case ["F.batch_norm"]:
            return _batch_norm(nodes[0], call)
        case [".__getitem__"] if isinstance(table := nodes[0].args[0], Member) and table.held.ndim == 2:
            sizes = dict(zip(("num_embeddings", "embedding_dim"), table.held.shape, strict=True))
            is_lookup = isinstance(nodes[0].args[1], Value)
            return _layer("nn.Embedding", sizes, {"weight": table}, {}) if is_lookup else None
        case [".reshape" | ".flatten"] if _flattens(nodes[0]):
            return Layer(Spec("nn.Flatten"))
        case [_] if len(nodes[0].args) == 1:
            return _of_function(nodes[0])
    return None


def _flattens(node: Node) -> bool:
    return len(node.result.shape) == 2 and node.result.shape[:1] == node.operands[0].shape[:1]


def _of_function(node: Node) -> Layer | None:
    name = _CLASSES.get(str(node.target).rpartition(".")[2].replace("_", ""))
    options, sizes = dict(node.kwargs), {}
    if name is None or (options and node.target not in SIGNATURES) or options.get("dtype") is not None:
        return None
    shape = tuple(options["weight"].held.shape) if isinstance(options.get("weight"), Member) else ()
    defaults = dict(SIGNATURES.get(str(node.target), {}))
    if "weight" in options and not shape:
        return None
    if name.startswith("Conv"):
        channels = shape[1] * options["groups"], shape[0]
        sizes = dict(zip(("in_channels", "out_channels"), channels[:: -1 if "Transpose" in name else 1], strict=True))
        sizes["kernel_size"] = shape[2] if len(set(shape[2:])) == 1 else shape[2:]
    elif name == "Linear":
        sizes = {"in_features": shape[1], "out_features": shape[0]}
    elif name == "GroupNorm":
        sizes = {"num_groups": options.pop("num_groups"), "num_channels": shape[0]}
    elif name in ("LayerNorm", "PReLU"):
        options.pop("normalized_shape", None)
        sizes = {"normalized_shape" if name == "LayerNorm" else "num_parameters": shape if shape[1:] else shape[0]}
    if name == "GroupNorm" and options["bias"] is None:
        return None
    return _layer(f"nn.{name}", sizes, options, defaults)


def _same(node: Node) -> Layer | None:
    layer = _of_function(dataclasses.replace(node, kwargs=node.kwargs | {"padding": 0}))
    is_square = all(isinstance(node.kwargs.get(name), int) for name in ("kernel_size", "stride"))
    is_plain_pool = is_square and node.kwargs["dilation"] == 1 and not node.kwargs["ceil_mode"]
    if layer is None or not (node.target == "F.conv2d" or is_plain_pool):
        return None
    return dataclasses.replace(layer, spec=dataclasses.replace(layer.spec, head=f"{layer.spec.head[3:]}Same"))


def _over_sequences(node: Node) -> Layer | None:
    if not isinstance(weight := node.kwargs["weight"], Member):
        return None
    options = {name: x[1] if isinstance(x, tuple) else x for name, x in node.kwargs.items()}
    options["weight"] = Member(weight.path, weight.held.squeeze(2))
    if layer := _of_function(dataclasses.replace(node, target="F.conv1d", kwargs=options)):
        layer.shapes["weight"] = tuple(options["weight"].held.shape)
    return layer


def _batch_norm(node: Node, call: Call) -> Layer | None:
    options, shape = dict(node.kwargs), node.operands[0].shape
    if options.pop("training") != call.training:
        return None
    if (operator := getattr(call.cell, "bn_train", None)) is not None:  # the one for evaluation has no momentum
        options["momentum"] = round(operator.momentum, 12)
    head = f"nn.BatchNorm{max(len(shape) - 2, 1)}d"
    return _layer(head, {"num_features": shape[1]}, options, SIGNATURES["F.batch_norm"])


def _layer(head: str, sizes: dict[str, Any], options: dict[str, Any], defaults: dict[str, Any]) -> Layer:
    arguments = [Argument(name, literal(size), is_positional=True) for name, size in sizes.items()]
    for name, value in options.items():
        if name not in ("bias", "training") and not tree.holds(value, Member):
            default = defaults.get(name, REQUIRED)
            is_required = default is REQUIRED
            arguments.append(Argument(name, literal(value), is_required, None if is_required else literal(default)))
    if "bias" in options:
        arguments.append(Argument("bias", literal(options["bias"] is not None), default="True"))
    names = {x.path[-1][1]: name for name, x in options.items() if isinstance(x, Member)}
    return Layer(Spec(head, tuple(arguments)), names)
