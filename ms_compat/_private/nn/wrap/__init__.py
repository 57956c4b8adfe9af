"""The private names under `mindspore.nn.wrap`."""
