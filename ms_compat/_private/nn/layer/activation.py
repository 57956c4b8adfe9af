"""`mindspore.nn.layer.activation`."""

from ms_compat.nn.layer.activation import _BY_NAME

__all__ = ["_activation"]

_activation = _BY_NAME
