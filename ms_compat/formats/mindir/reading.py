"""Reading a MindIR file of any release."""

from __future__ import annotations

import collections
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from google.protobuf import message

from ms_compat.formats.kinds import is_mindir
from ms_compat.formats.mindir import attributes, schema
from ms_compat.formats.mindir.attributes import text
from ms_compat.formats.mindir.model import Graph, Model, Node, Special, Type, Value, Weight
from ms_compat.formats.stored import Contents, Stored, read_spans

_ENCRYPTED = tuple(bytes([first, 0x5E, 0x3A, 0x7F]) for first in (0xD8, 0xD9, 0xDA))


def parse(file: BinaryIO) -> Any:
    """The file as a `ModelProto`."""
    file.seek(0)
    if (head := file.read(512)).startswith(_ENCRYPTED):
        raise ValueError("it is encrypted. Load it with MindSpore and its key, and export it again without one")
    if head.startswith(b"version https://git-lfs"):
        raise ValueError("it is only a pointer of Git LFS. Run `git lfs pull`")
    if not is_mindir(head) or os.fstat(file.fileno()).st_size > schema.MAX_BYTES:
        raise ValueError("it is no MindIR file" if head else "it is empty")
    file.seek(0)
    try:
        proto = schema.ModelProto.FromString(file.read())
    except (message.DecodeError, UnicodeDecodeError):
        raise ValueError("it is damaged or cut short") from None
    if not proto.HasField("graph"):
        raise ValueError("it is damaged or cut short: it holds no graph")
    if proto.HasField("little_endian") and not proto.little_endian:
        raise ValueError("it was written on a big-endian machine")
    return proto


def index(file: BinaryIO) -> Contents:
    """The Parameters, by their names."""
    return [(weight.name, weight.value) for weight in _weights(parse(file).graph, Path(file.name)).values()]


def read(file: BinaryIO) -> Model:
    proto = parse(file)
    primitives = {text(entry.name): (entry, _settings(entry.attribute)) for entry in proto.primitives}
    constants: dict[str, Value] = {}
    main, *functions = (_graph(graph, primitives, constants) for graph in (proto.graph, *proto.functions))
    return Model(main, functions, constants, _weights(proto.graph, Path(file.name)), text(proto.model_version))


def _graph(graph: Any, primitives: dict[str, Any], constants: dict[str, Value]) -> Graph:
    inputs, nodes = {text(value.name): _type(value) for value in graph.input}, []
    if len(graph.output) != 1 or len(inputs) != len(graph.input) or any(len(node.output) != 1 for node in graph.node):
        raise ValueError(f"it is damaged: the graph {text(graph.name)!r} has the wrong number of inputs or outputs")
    for node in graph.node:
        if node.op_type != "Constant":
            nodes.append(_node(node, primitives))
        elif (name := text(node.output[0])) in constants or not node.attribute:
            raise ValueError(f"it is damaged: the constant {name!r} does not have exactly one value")
        else:
            constants[name] = attributes.decode(node.attribute[0])
    return Graph(text(graph.name), inputs, nodes, text(graph.output[0].name))


def _node(proto: Any, primitives: dict[str, Any]) -> Node:
    node = Node(text(proto.output[0]), text(proto.op_type), list(map(text, proto.input)), scope=text(proto.domain))
    node.type = next((attributes.decode_type(x) for x in proto.attribute if _is_type(x)), None)
    if not node.operator.startswith(schema.REFERENCE):
        node.settings = _settings([x for x in proto.attribute if not _is_type(x)])
    elif (name := node.operator.removeprefix(schema.REFERENCE)) in primitives:
        entry, node.settings = primitives[name]
        node.operator, node.settings_are_inputs = text(entry.op_type), entry.prim_type == schema.SETTINGS_ARE_INPUTS
    else:
        node.operator, node.is_call = name, True
    return node


def _is_type(attribute: Any) -> bool:
    """Whether an attribute of a node describes its result. In the oldest files, a setting may be called "shape" too."""
    described = text(attribute.ref_attr_name)
    return described.startswith("shape:") if described else attribute.name == "shape"


def _settings(listed: Any) -> dict[str, Value]:
    return {text(attribute.name): attributes.decode(attribute) for attribute in listed}


def _type(value: Any) -> Type:
    if "Monad" in text(value.denotation):
        return Special.TOKEN
    return (
        attributes.tensor_type(value.tensor[0]) if len(value.tensor) == 1 else attributes.decode_type(value.attr_info)
    )


def _weights(graph: Any, path: Path) -> dict[str, Weight]:
    if graph.map_parameter:
        raise ValueError(f"{text(graph.map_parameter[0].name)!r} is a MapParameter, which is not supported")
    weights, outside = {}, _Outside(path.resolve().parent)
    for tensor in graph.parameter:
        value = outside.stored(tensor) if tensor.HasField("external_data") else attributes.stored(tensor)
        key = text(tensor.name)
        weights[key] = Weight(key.split(":", 1)[-1], value)
    if len({weight.name for weight in weights.values()}) != len(graph.parameter):
        raise ValueError("it is damaged: two of its Parameters have one name")
    return weights


class _Outside:
    """The files beside a large model that hold its weights."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._claimed: collections.Counter[Path] = collections.Counter()

    def stored(self, tensor: Any) -> Stored:
        where = tensor.external_data
        path, span = self._confined(text(where.location)), range(where.offset, where.offset + max(where.length, 0))
        self._claimed[path] += len(span)  # or else a small file could fill any memory, by naming one place often
        if span.start < 0 or max(span.stop, self._claimed[path]) > path.stat().st_size:
            raise ValueError(f"{path} is cut short, or is not the file of its weights")

        def chunks() -> Iterator[bytes]:
            with path.open("rb") as file:
                yield from read_spans(file, [span])

        return attributes.stored(tensor, (len(span), chunks))

    def _confined(self, location: str) -> Path:
        path = Path(os.path.realpath(self._folder / location.replace("\\", "/").replace("\0", "?")))
        if not path.is_relative_to(self._folder):
            raise ValueError(f"it keeps weights in {location!r}, which is outside its folder")
        if not os.path.isfile(path):
            raise ValueError(f"it keeps weights in {location!r}, but there is no such file in {self._folder}")
        return path
