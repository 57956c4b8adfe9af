"""The private names under `mindspore.ops._grad_experimental`."""
