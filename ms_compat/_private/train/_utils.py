"""`mindspore.train._utils`."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ms_compat._checkparam import check_value_type
from ms_compat._core import checks
from ms_compat._core.cuts import Cut
from ms_compat._core.errors import api
from ms_compat.communication.management import get_process_group_ranks
from ms_compat.formats import strategy
from ms_compat.nn import Cell

__all__ = ["_make_directory", "check_value_type", "get_parameter_redundancy", "remove_param_redundancy"]

Copies = dict[str, tuple[tuple[int, ...], ...]]
"""For each Parameter and each piece of it, the ranks that hold that piece."""


@api
def _make_directory(path: str, arg_name: str = "path") -> str:
    """The real path of a folder, which is made, for its owner alone, if it is not there."""
    if not checks.instance(arg_name, path, str).strip():
        raise ValueError(f"'{arg_name}' must not be empty.")
    os.makedirs(real := os.path.realpath(path), 0o700, exist_ok=True)
    return real


@api
def get_parameter_redundancy(
    layout_obj: Cell | str | Mapping[str, Sequence[Any]], initial_rank: int | None = None
) -> Copies:
    """From a Cell that every rank holds whole, a strategy file, or each Parameter's device matrix and tensor map."""
    if isinstance(layout_obj, Cell):
        everyone = (tuple(get_process_group_ranks()),)
        return dict.fromkeys(sorted(parameter.name for parameter in layout_obj.get_parameters()), everyone)
    if isinstance(layout_obj, str):
        layouts = strategy.layouts_in(strategy.load(Path(layout_obj)))
        cuts = {name: strategy.cut_of(name, layout) for name, layout in layouts.items()}
    elif any(any(layout[5:6]) for layout in layout_obj.values()):
        raise NotImplementedError("ms_compat does not support a 'layout_obj' that names a group of the optimizer.")
    else:
        cuts = {name: Cut.of(x[0], [[entry] for entry in x[1]]) for name, x in layout_obj.items()}
    return {name: _holders(cuts[name], initial_rank or 0) for name in sorted(cuts)}


def _holders(cut: Cut, first: int) -> tuple[tuple[int, ...], ...]:
    holders = defaultdict(list)
    for rank in range(cut.ranks):
        holders[cut.part(rank)].append(first + rank)
    return tuple(map(tuple, holders.values()))


@api
def remove_param_redundancy(param_redundancy_dict: Copies, keep_redundancy: int = 1) -> dict[int, set[str]]:
    """The Parameters that each rank saves. Those with the same holders are dealt out among them in turn."""
    shared, shares = defaultdict(list), defaultdict(set)
    for name, pieces in param_redundancy_dict.items():
        for ranks in pieces:
            shared[ranks].append(name)
    for copy in range(checks.integer("keep_redundancy", keep_redundancy, at_least=1)):
        for ranks, names in shared.items():
            for turn, name in enumerate(names):
                shares[ranks[(turn + copy) % len(ranks)]].add(name)
    return dict(shares)
