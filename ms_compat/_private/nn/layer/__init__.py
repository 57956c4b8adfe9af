"""The private names under `mindspore.nn.layer`."""
