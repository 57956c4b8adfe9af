"""The private names under `mindspore.dataset.vision`."""
