"""Which tensors share memory, and how the contents of a tensor change."""

from ms_compat._core.aliasing._graph_views import GraphView, view_in_graphs
from ms_compat._core.aliasing._in_place import augment, overwrite, write_through
from ms_compat._core.aliasing._items import apart_from, by_value, set_item
from ms_compat._core.aliasing._origins import is_copied_part, note_origin, stand_in
from ms_compat._core.aliasing._views import (
    become,
    wrap_copy,
    wrap_detached,
    wrap_part,
    wrap_reinterpreted,
    wrap_reshaped,
    wrap_same,
    wrap_view,
)
from ms_compat._core.aliasing._writes import (
    as_if_in_place,
    assign,
    is_never_drawn,
    relocate,
    replace,
    storage,
    storages,
)

__all__ = [
    "GraphView",
    "apart_from",
    "as_if_in_place",
    "assign",
    "augment",
    "become",
    "by_value",
    "is_copied_part",
    "is_never_drawn",
    "note_origin",
    "overwrite",
    "relocate",
    "replace",
    "set_item",
    "stand_in",
    "storage",
    "storages",
    "view_in_graphs",
    "wrap_copy",
    "wrap_detached",
    "wrap_part",
    "wrap_reinterpreted",
    "wrap_reshaped",
    "wrap_same",
    "wrap_view",
    "write_through",
]
