"""`mindspore.ops.function.random_func`."""

from typing import Any

from ms_compat._core.rng import _get_graph_seed as _get_seed
from ms_compat.ops.primitive import Primitive

__all__ = ["_get_seed", "_set_prim_op_user_data"]


def _set_prim_op_user_data(prim: Primitive, key: str, value: Any) -> Primitive:
    return prim.add_prim_attr(key, value)
