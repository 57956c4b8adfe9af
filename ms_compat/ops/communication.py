"""`mindspore.ops.communication`: `mint.distributed`, where some collectives can be told to return new tensors."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.communication import _groups, _in_place, _objects, comm_func
from ms_compat.communication._groups import *  # noqa: F403
from ms_compat.communication._in_place import *  # noqa: F403
from ms_compat.communication._in_place import all_to_all_v_c as all_to_all_v_c
from ms_compat.communication._objects import *  # noqa: F403

__all__ = [*_groups.__all__, *_in_place.__all__, *_objects.__all__, "all_to_all_v_c", "set_comm_ops_inplace"]

_switchable: list[str] = []
_returning: set[str] = set()


@api
def set_comm_ops_inplace(is_enable: bool, func_list: list[str] | None = None) -> None:
    """With False, the named functions return what `comm_func` does. None names all that can."""
    names = _switchable if func_list is None else [checks.one_of("func_list", name, _switchable) for name in func_list]
    (_returning.difference_update if checks.flag("is_enable", is_enable) else _returning.update)(names)


def _switched(in_place: Callable[..., Any], returning: Callable[..., Any], skipped: int = 0) -> Any:
    """`returning` takes the arguments of `in_place`, but for the first `skipped`."""
    signature = inspect.signature(in_place)
    _switchable.append(in_place.__name__)

    @functools.wraps(in_place)
    def call(*args: Any, **kwargs: Any) -> Any:
        if in_place.__name__ not in _returning:
            return in_place(*args, **kwargs)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return returning(*bound.args[skipped:])

    return call


all_reduce = _switched(_in_place.all_reduce, comm_func.all_reduce)
all_gather_into_tensor = _switched(_in_place.all_gather_into_tensor, comm_func.all_gather_into_tensor, 1)
reduce_scatter_tensor = _switched(_in_place.reduce_scatter_tensor, comm_func.reduce_scatter_tensor, 1)
all_to_all = _switched(_in_place.all_to_all, comm_func.all_to_all_with_output_shape)
all_to_all_single = _switched(_in_place.all_to_all_single, comm_func.all_to_all_single_with_output_shape)
recv = _switched(_in_place.recv, comm_func.recv)
irecv = _switched(_in_place.irecv, comm_func.irecv)
