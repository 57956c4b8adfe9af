"""The private names under `mindspore.dataset.core`."""
