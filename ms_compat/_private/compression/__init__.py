"""Of `mindspore.compression`, which went to Golden Stick, what the layers of `nn` take their settings from."""
