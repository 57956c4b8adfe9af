"""Reading an optimizer's `params`: a flat list, or groups with settings of their own."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import summarize
from ms_compat.common.parameter import Parameter

_GROUP_KEYS = ("params", "lr", "weight_decay", "grad_centralization")


@dataclasses.dataclass(frozen=True, eq=False)
class Group:
    """Settings that override the optimizer's own, where they are not None."""

    number: int
    lr: Any = None
    weight_decay: Any = None
    grad_centralization: bool = False


def read_params(params: Any) -> tuple[list[Parameter], list[Group] | None, bool]:
    """The Parameters in the order of their gradients, the group of each if any, and whether that order was given."""
    entries = listed("params", params)
    if not any(isinstance(entry, dict) for entry in entries):
        return [checks.instance("params", entry, Parameter) for entry in entries], None, False

    order = None
    members: dict[str, tuple[Parameter, Group]] = {}
    for number, entry in enumerate(entries):
        if "order_params" in checks.instance("params", entry, dict):
            if len(entry) > 1:
                raise ValueError(f"'order_params' must be alone in its group, but got the keys {list(entry)}.")
            order = [parameter.name for parameter in listed("order_params", entry["order_params"])]
            continue
        if "params" not in entry or not entry.keys() <= set(_GROUP_KEYS):
            raise KeyError(f"A group needs 'params' and may have {_GROUP_KEYS[1:]}, but got the keys {list(entry)}.")
        centralize = checks.flag("grad_centralization", entry.get("grad_centralization", False))
        group = Group(number, entry.get("lr"), entry.get("weight_decay"), centralize)
        for parameter in listed("params", entry["params"]):
            if checks.instance("params", parameter, Parameter).name in members:
                raise RuntimeError(f"The Parameter {parameter.name!r} is in more than one group.")
            members[parameter.name] = parameter, group
    if order is not None and sorted(order) != sorted(members):
        raise ValueError(
            f"'order_params' and the groups must hold the same Parameters, not {set(order) ^ set(members)}."
        )
    ordered = [members[name] for name in order or members]
    return [parameter for parameter, _ in ordered], [group for _, group in ordered], order is not None


def listed(name: str, values: Any) -> list[Any]:
    if values is not None and (isinstance(values, Parameter) or not isinstance(values, Iterable)):
        raise TypeError(f"'{name}' must be a list, but got {summarize(values)}.")
    if not (items := list(values or ())):
        raise ValueError(f"'{name}' must not be empty, but got {summarize(values)}.")
    return items
