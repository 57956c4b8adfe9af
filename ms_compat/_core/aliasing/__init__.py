"""Which tensors share memory, and how the contents of a tensor change."""

from ms_compat._core.aliasing._views import wrap_copy, wrap_reshaped, wrap_same
from ms_compat._core.aliasing._writes import (
    as_if_in_place,
    assign,
    is_never_drawn,
    may_write_in_place,
    relocate,
    replace,
    storage,
    storages,
)

__all__ = [
    "as_if_in_place",
    "assign",
    "is_never_drawn",
    "may_write_in_place",
    "relocate",
    "replace",
    "storage",
    "storages",
    "wrap_copy",
    "wrap_reshaped",
    "wrap_same",
]
