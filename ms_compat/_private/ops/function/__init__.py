"""The private names under `mindspore.ops.function`."""
