"""The private names under `mindspore.common`."""
