"""The private names under `mindspore.parallel`."""
