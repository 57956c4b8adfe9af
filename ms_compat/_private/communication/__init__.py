"""The private names under `mindspore.communication`."""
