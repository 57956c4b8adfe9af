"""The private names under `mindspore.train.summary`."""
