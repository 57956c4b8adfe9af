"""The private names under `mindspore.dataset.text`."""
