"""Writing a MindIR file in the form of MindSpore 2.0. A later release turns its settings into inputs as it loads it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ms_compat.formats.mindir import attributes, schema
from ms_compat.formats.mindir.model import Graph, Model, TensorType, Type

MAX_INSIDE_BYTES = 1 << 30
"""Past this, MindSpore keeps the weights outside the file."""
_ALIGNMENT = 64


def write(model: Model, path: Path, edit: Callable[[Any], object] | None = None) -> list[Path]:
    """Write STEM.mindir, or if the weights are large, STEM_variables/data_0 and then STEM_graph.mindir.

    `edit` may change the `ModelProto` before the weights go in. Returns the files.
    """
    proto = schema.ModelProto(ir_version="0.1.1", producer_name="MindSpore", model_version=model.release)
    proto.little_endian, proto.mind_ir_version = True, 1
    _encode(model, proto)
    if edit is not None:
        edit(proto)
    if sum(weight.value.nbytes for weight in model.weights.values()) <= MAX_INSIDE_BYTES:
        for tensor in proto.graph.parameter:
            tensor.raw_data = b"".join(model.weights[tensor.name].value.chunks())
        paths = [path]
    else:
        paths = [_write_outside(model, proto, path.parent, f"{path.stem}_variables/data_0")]
        paths.append(path.with_stem(f"{path.stem}_graph"))
    paths[-1].write_bytes(proto.SerializeToString())
    return paths


def _write_outside(model: Model, proto: Any, folder: Path, location: str) -> Path:
    (path := folder / location).parent.mkdir()
    with path.open("wb") as file:
        file.write(b"\1".ljust(_ALIGNMENT, b"\0"))  # the first byte says little-endian
        for tensor in proto.graph.parameter:
            value, where = model.weights[tensor.name].value, tensor.external_data
            where.location, where.offset, where.length = location, file.tell(), value.nbytes
            file.writelines(value.chunks())
            file.write(bytes(-value.nbytes % _ALIGNMENT))
    return path


def _encode(model: Model, proto: Any) -> None:
    for key, weight in model.weights.items():
        attributes.describe(weight.value, proto.graph.parameter.add(name=key, ref_key=weight.name))
    for name, value in model.constants.items():
        node = proto.graph.node.add(output=[name], name=name, op_type="Constant")
        attributes.encode(value, node.attribute.add(name="value"))
    _encode_graph(model.main, proto.graph, proto.primitives)
    for function in model.functions:
        _encode_graph(function, proto.functions.add(), proto.primitives)


def _encode_graph(graph: Graph, proto: Any, primitives: Any) -> None:
    proto.name = graph.name
    for name, declared in graph.inputs.items():
        _declare(declared, proto.input.add(name=name))
    _declare(graph.output_type, proto.output.add(name=graph.output))
    for node in graph.nodes:
        name = node.operator
        if not node.is_call:
            entry = primitives.add(name=(name := f"{node.operator}:{len(primitives)}"), op_type=node.operator)
            for setting, value in node.settings.items():
                attributes.encode(value, entry.attribute.add(name=setting))
        written = proto.node.add(input=node.inputs, output=[node.output], name=node.output, domain=node.scope)
        written.op_type = schema.REFERENCE + name
        if node.type is not None:
            attributes.encode_type(node.type, written.attribute.add(name="shape"))


def _declare(declared: Type, value: Any) -> None:
    if isinstance(declared, TensorType):
        attributes.describe(declared, value.tensor.add())
    elif declared is not None:
        attributes.encode_type(declared, value.attr_info)
