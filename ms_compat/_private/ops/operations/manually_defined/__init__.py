"""The private names under `mindspore.ops.operations.manually_defined`."""

from ms_compat._private.ops.operations.manually_defined import ops_def

__all__ = ["ops_def"]
