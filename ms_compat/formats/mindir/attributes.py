"""The values of attributes and tensors, to and from their messages.

Until 1.8 a sequence was stored flat, and `ref_attr_name` spelled out its structure, as in
"scalar:Tuple[Tuple[value1,value2,],],". Since then attributes nest.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ms_compat.formats.mindir import schema
from ms_compat.formats.mindir.model import Special, TensorType, Type, Value
from ms_compat.formats.stored import Stored

_MAX_AXES = _MAX_DEPTH = 32
_MAX_ELEMENTS = 1 << 48
_TYPE_NUMBERS = {dtype: number for number, dtype in schema.DTYPES.items()}
_NUMBERS: dict[type, str] = {bool: "bool", int: "int64", float: "float32"}
_SEQUENCES = {schema.TUPLE: tuple, schema.LIST: list}


def text(field: str | bytes) -> str:
    """protobuf hands over bytes if a string is not UTF-8."""
    return field if isinstance(field, str) else field.decode(errors="replace")


def decode(attribute: Any) -> Value:
    if attribute.type in _SEQUENCES:
        return _SEQUENCES[attribute.type](map(decode, attribute.values))
    family, _, structure = text(attribute.ref_attr_name).partition(":")
    if attribute.type in (schema.MEMORY_TOKEN, schema.IO_TOKEN) or family == "Monad":
        return Special.TOKEN
    if attribute.type == schema.NONE or family == "none":
        return None
    items = iter(_items(attribute))
    return _nested(structure, items) if "[" in structure else next(items, Special.OPAQUE)


def _items(attribute: Any) -> list[Value]:
    """An item of a sequence is in the repeated field of its type, and any other in the single one."""
    kind = attribute.type
    if kind in schema.INTEGERS or kind == schema.BOOL:
        return [bool(i) if kind == schema.BOOL else i for i in attribute.ints or [attribute.i]]
    if kind == schema.FLOAT:  # the shortest number that is stored so, which is 0.1 and not 0.10000000149
        return [float(str(np.float32(f))) for f in attribute.floats or [attribute.f]]
    if kind == schema.DOUBLE:
        return list(attribute.doubles or [attribute.d])
    if kind == schema.STRING:
        return [text(s) for s in attribute.strings or [attribute.s]]
    tensors = attribute.tensors or [attribute.t] * attribute.HasField("t")
    return [
        stored(t) if t.dims or t.HasField("raw_data") else schema.DTYPES.get(t.data_type, Special.OPAQUE)
        for t in tensors
    ]


def _nested(structure: str, items: Iterator[Any]) -> Any:
    open_sequences: list[list[Any]] = [[]]
    for word in re.findall(r"\w*\[|\]|\w+", structure):
        if word.endswith("["):
            open_sequences.append([])
        elif word != "]":
            open_sequences[-1].append(next(items, Special.OPAQUE))
        elif len(open_sequences) > 1:
            closed = tuple(open_sequences.pop())
            open_sequences[-1].append(closed)
        if len(open_sequences) > _MAX_DEPTH:
            raise ValueError(f"it is damaged: a value is nested more than {_MAX_DEPTH} deep")
    return open_sequences[0][0] if open_sequences[0] else Special.OPAQUE


def decode_type(attribute: Any) -> Type:
    """From the attribute that describes a value, in place of holding it."""
    if attribute.type in _SEQUENCES:
        return tuple(map(decode_type, attribute.values))
    if attribute.type in (schema.MEMORY_TOKEN, schema.IO_TOKEN):
        return Special.TOKEN
    if "[" in (structure := text(attribute.ref_attr_name)) or len(attribute.tensors) != 1:
        return None
    return tensor_type(attribute.tensors[0]) if attribute.type == schema.TENSORS or "shape" in structure else None


def tensor_type(tensor: Any) -> TensorType | None:
    return (
        TensorType(schema.DTYPES[tensor.data_type], tuple(tensor.dims)) if tensor.data_type in schema.DTYPES else None
    )


def stored(tensor: Any, outside: tuple[int, Callable[[], Iterator[bytes]]] | None = None) -> Stored:
    """`outside` has the number of bytes and their source, if the message does not hold them."""
    name, shape = text(tensor.name), tuple(tensor.dims[: _MAX_AXES + 1])
    if tensor.compression_type or tensor.quant_params:
        raise ValueError(f"{name!r} is quantized or compressed for MindSpore Lite. Use the file that was converted")
    if tensor.data_type not in schema.DTYPES:
        raise ValueError(f"{name!r} has the unsupported type {tensor.data_type}")
    size, chunks = outside or (len(tensor.raw_data), lambda: iter([tensor.raw_data]))
    value = Stored(schema.DTYPES[tensor.data_type], shape, chunks)
    is_possible = len(shape) <= _MAX_AXES and min(shape, default=0) >= 0
    if not is_possible or np.prod([n or 1 for n in shape], dtype=object) > _MAX_ELEMENTS or value.nbytes != size:
        raise ValueError(f"the data of {name!r} does not match its shape {shape} and type {value.dtype}")
    return value


def encode(value: Value, attribute: Any, is_item: bool = False) -> None:
    if isinstance(value, tuple | list):
        attribute.type = schema.TUPLE if isinstance(value, tuple) else schema.LIST
        for item in value:
            encode(item, attribute.values.add(), is_item=True)
    elif value is None or value is Special.TOKEN:
        attribute.type = schema.NONE if value is None else schema.MEMORY_TOKEN
    elif isinstance(value, Stored | np.dtype):
        attribute.type, tensor = schema.TENSORS, attribute.tensors.add(name="value0")
        if isinstance(value, Stored):
            describe(value, tensor)
            tensor.raw_data = b"".join(value.chunks())
        else:
            tensor.data_type = _TYPE_NUMBERS[value]
    else:
        attribute.type, single, repeated = {
            bool: (schema.BOOL, "i", "ints"),
            int: (schema.INT64, "i", "ints"),
            float: (schema.FLOAT, "f", "floats"),
            str: (schema.STRING, "s", "strings"),
        }[type(value)]
        value = value.encode() if isinstance(value, str) else int(value) if isinstance(value, bool) else value
        if is_item:
            getattr(attribute, repeated).append(value)
        else:
            setattr(attribute, single, value)


def encode_type(declared: Type, attribute: Any) -> None:
    if isinstance(declared, tuple):
        attribute.type = schema.TUPLE
        for item in declared:
            encode_type(item, attribute.values.add())
    elif isinstance(declared, TensorType):
        attribute.type = schema.TENSORS
        describe(declared, attribute.tensors.add())
    elif isinstance(declared, type):
        attribute.type = schema.SCALAR
        describe(TensorType(np.dtype(_NUMBERS[declared]), (0,)), attribute.tensors.add())
    else:
        encode(declared, attribute)


def describe(value: Stored | TensorType, tensor: Any) -> None:
    tensor.data_type = _TYPE_NUMBERS[value.dtype]
    tensor.dims.extend(value.shape)
