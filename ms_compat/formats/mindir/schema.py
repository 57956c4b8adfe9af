"""The messages of a MindIR file, with the names that MindSpore gives their fields, since libraries use those.

protobuf keeps the fields that are left out here, and writes them back.
"""

from typing import Any

import ml_dtypes
import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto

_MESSAGES = {
    "ModelProto": """1 ir_version string, 2 producer_name string, 3 producer_version string, 4 domain string,
        5 model_version string, 6 doc_string string, 7 graph GraphProto, 8 functions GraphProto[],
        10 little_endian bool, 12 primitives PrimitiveProto[], 13 mind_ir_version int64""",
    "GraphProto": """1 node NodeProto[], 2 name string, 3 parameter TensorProto[], 4 doc_string string,
        5 input ValueInfoProto[], 6 output ValueInfoProto[], 8 attribute AttributeProto[],
        10 map_parameter MapTensorProto[]""",
    "NodeProto": """1 input string[], 2 output string[], 3 name string, 4 op_type string,
        5 attribute AttributeProto[], 6 doc_string string, 7 domain string, 8 node_attr AttributeProto[],
        9 primal_attr AttributeProto[]""",
    "PrimitiveProto": """1 name string, 2 op_type string, 3 attribute AttributeProto[], 4 instance_name string,
        5 prim_type int32""",
    "ValueInfoProto": """1 name string, 2 tensor TensorProto[], 3 doc_string string, 4 denotation string,
        5 attr_info AttributeProto""",
    "AttributeProto": """1 name string, 2 f float, 3 i int64, 4 d double, 5 s bytes, 6 t TensorProto,
        8 floats float[], 9 doubles double[], 10 ints int64[], 11 strings bytes[], 12 tensors TensorProto[],
        14 doc_string string, 15 ref_attr_name string, 16 type int32, 17 values AttributeProto[]""",
    "TensorProto": """1 dims int64[], 2 data_type int32, 7 name string, 8 doc_string string, 9 raw_data bytes,
        12 external_data ExternalDataProto, 13 ref_key string, 16 compression_type int32,
        17 quant_params QuantParamProto[]""",
    "ExternalDataProto": "1 location string, 2 offset int64, 3 length int64",
    "QuantParamProto": "1 quant_algo_name string, 2 attribute AttributeProto[]",
    "MapTensorProto": "1 name string",
}


def _classes() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="ms_compat/mindir.proto")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, field_name, kind in map(str.split, fields.split(",")):
            label = _Field.LABEL_REPEATED if kind.endswith("[]") else _Field.LABEL_OPTIONAL
            field = message.field.add(number=int(number), name=field_name, label=label)
            if (kind := kind.removesuffix("[]")) in _MESSAGES:
                field.type, field.type_name = _Field.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClassesForFiles([file.name], pool)


_CLASSES = _classes()  # protobuf 4 crashes once any of them has been collected
ModelProto, GraphProto = _CLASSES["ModelProto"], _CLASSES["GraphProto"]

DTYPES: dict[int, np.dtype] = {
    number: np.dtype(kind)
    for number, kind in {
        17: "float64", 1: "float32", 2: "uint8", 3: "int8", 4: "uint16", 5: "int16", 6: "int32", 7: "int64", 9: "bool",
        10: "float16", 11: "float64", 12: "uint32", 13: "uint64", 14: "complex64", 15: "complex128",
        16: ml_dtypes.bfloat16,
    }.items()
}  # fmt: skip
"""By `TensorProto.data_type`."""

# The values of `AttributeProto.type`.
FLOAT, INT64, STRING, BOOL, DOUBLE, TENSOR, TENSORS, TUPLE, LIST, NONE = 1, 7, 8, 9, 11, 17, 19, 20, 21, 25
MEMORY_TOKEN, IO_TOKEN, SCALAR = 23, 24, 39
INTEGERS = 2, 3, 4, 5, 6, INT64, 12, 13

SETTINGS_ARE_INPUTS = 2
"""The value of `PrimitiveProto.prim_type` for an operator whose last inputs are the arguments of its constructor."""

REFERENCE = "REF::"
"""It begins an `op_type` that names an entry of the model's primitives, a graph, or a value that is a function."""

MAX_BYTES = (2 << 30) - 1
"""protobuf's limit for one message."""
