"""One model over several processes, as under `semi_auto_parallel`.

A Parameter holds its process's piece, as a plain tensor. Inside the forward network each operator sees whole shapes,
through `Spread` tensors. Only what `_kernels` and `_functions` list runs on pieces, and all else gathers first, so a
strategy changes where the work is done and never its result. DTensor moves the pieces.
"""

from ms_compat._split._gradients import marked, total_over_pieces
from ms_compat._split._mesh import forget_meshes
from ms_compat._split._network import as_network, call_network, is_network, rehearse
from ms_compat._split._strategies import call_with_strategy, with_own_gradient
from ms_compat._split._weights import cut_of, follow, layouts, load, may_be_piece, refuse_pieces, whole_values

__all__ = [
    "as_network",
    "call_network",
    "call_with_strategy",
    "cut_of",
    "follow",
    "forget_meshes",
    "is_network",
    "layouts",
    "load",
    "marked",
    "may_be_piece",
    "refuse_pieces",
    "rehearse",
    "total_over_pieces",
    "whole_values",
    "with_own_gradient",
]
