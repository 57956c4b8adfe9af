"""`mindspore.compression.common`."""

from ms_compat.common.dtype import QuantDtype

__all__ = ["QuantDtype"]
