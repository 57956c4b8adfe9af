"""The private names under `mindspore.experimental`."""
