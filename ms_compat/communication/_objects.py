"""Python objects between processes. They travel as pickles, as in MindSpore, so the processes must trust each other."""

from __future__ import annotations

from typing import Any

import torch.distributed as dist

from ms_compat._core import checks, declare
from ms_compat._core.errors import api, summarize
from ms_compat.communication._arguments import GroupName, member, members, peer

__all__ = [
    "all_gather_object",
    "broadcast_object_list",
    "gather_object",
    "recv_object_list",
    "scatter_object_list",
    "send_object_list",
]


def _filled(name: str, objects: Any, length: int | None = None) -> list[Any]:
    if not checks.instance(name, objects, list) or length not in (None, len(objects)):
        raise TypeError(f"'{name}' must be a list of {length or 'one or more'} objects, but got {summarize(objects)}.")
    return objects


@api
def all_gather_object(object_list: list[Any], obj: Any, group: GroupName = None) -> None:
    chosen = members(group)
    dist.all_gather_object(_filled("object_list", object_list, chosen.size()), obj, chosen)


@api
def gather_object(obj: Any, object_gather_list: list[Any] | None = None, dst: int = 0, group: GroupName = None) -> None:
    chosen = members(group)
    is_root = member("dst", dst, chosen) == chosen.rank()
    dist.gather_object(
        obj, _filled("object_gather_list", object_gather_list, chosen.size()) if is_root else None, dst, chosen
    )


@api
@declare.no_effect("device", "As in MindSpore")
def broadcast_object_list(object_list: list[Any], src: int = 0, group: GroupName = None, device: Any = None) -> None:
    chosen = members(group)
    root = member("src", src, chosen)
    dist.broadcast_object_list(_filled("object_list", object_list), group=chosen, group_src=root)


@api
def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: list[Any] | None,
    src: int = 0,
    group: GroupName = None,
) -> None:
    """Each member's object goes to the first place of its output list."""
    chosen = members(group)
    is_root = member("src", src, chosen) == chosen.rank()
    objects = _filled("scatter_object_input_list", scatter_object_input_list, chosen.size()) if is_root else None
    dist.scatter_object_list(_filled("scatter_object_output_list", scatter_object_output_list), objects, src, chosen)


@api
@declare.no_effect("device", "As in MindSpore")
def send_object_list(object_list: list[Any], dst: int, group: GroupName = None, device: Any = None) -> None:
    chosen = members(group)
    dist.send_object_list(_filled("object_list", object_list), peer("dst", dst, chosen), chosen)


@api
@declare.no_effect("device", "As in MindSpore")
def recv_object_list(object_list: list[Any], src: int = 0, group: GroupName = None, device: Any = None) -> int:
    """0, for success."""
    chosen = members(group)
    dist.recv_object_list(_filled("object_list", object_list), peer("src", src, chosen), chosen)
    return 0
