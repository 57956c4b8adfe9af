"""The protobuf messages of a MindIR file."""

from ms_compat.formats.mindir.schema import GraphProto, ModelProto

__all__ = ["GraphProto", "ModelProto"]
