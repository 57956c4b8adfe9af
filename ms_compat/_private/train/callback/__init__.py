"""The private names under `mindspore.train.callback`."""
