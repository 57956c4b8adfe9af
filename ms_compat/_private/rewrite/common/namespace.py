"""`mindspore.rewrite.common.namespace`."""

from ms_compat.rewrite._parse import opaque_cells

__all__ = ["_subtree_black_list"]

_subtree_black_list = opaque_cells
