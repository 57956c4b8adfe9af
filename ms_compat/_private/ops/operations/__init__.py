"""The private names under `mindspore.ops.operations`."""
