"""`mindspore.dataset.vision.transforms`."""

from ms_compat.dataset.transforms import PyTensorOperation

__all__ = ["PyTensorOperation"]
