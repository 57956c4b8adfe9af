"""The names under `mindspore.dataset` that libraries use to tell what kind of pipeline they were given."""

from ms_compat.dataset._base import Dataset
from ms_compat.dataset._image_files import ImageFileDataset
from ms_compat.dataset._packed_images import PackedDataset
from ms_compat.dataset._text_files import CSVDataset, TextFileDataset

__all__ = ["TextBaseDataset", "VisionBaseDataset"]


class _Domain(type):
    """A source of images or of text has one domain. Any other data set, and any stage of a pipeline, has both."""

    def __instancecheck__(cls, instance: object) -> bool:
        if cls is VisionBaseDataset and isinstance(instance, TextFileDataset):
            return isinstance(instance, CSVDataset)
        if cls is TextBaseDataset and isinstance(instance, ImageFileDataset | PackedDataset):
            return False
        return isinstance(instance, Dataset)


class VisionBaseDataset(metaclass=_Domain):
    """For `isinstance`."""


class TextBaseDataset(metaclass=_Domain):
    """For `isinstance`."""
