"""The private names under `mindspore.rewrite`."""
