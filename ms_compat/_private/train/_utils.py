"""`mindspore.train._utils`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ms_compat._checkparam import check_value_type
from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.communication.management import get_process_group_ranks
from ms_compat.nn import Cell

__all__ = ["check_value_type", "get_parameter_redundancy", "remove_param_redundancy"]

Copies = dict[str, tuple[tuple[int, ...], ...]]
"""For each Parameter and each piece of it, the ranks that hold that piece."""


@api
def get_parameter_redundancy(layout_obj: Cell | Mapping[str, Sequence[Any]], initial_rank: int | None = None) -> Copies:
    """From a Cell that every rank holds whole, or from each Parameter's device matrix and tensor map."""
    if isinstance(layout_obj, Cell):
        everyone = (tuple(get_process_group_ranks()),)
        return dict.fromkeys(sorted(parameter.name for parameter in layout_obj.get_parameters()), everyone)
    if isinstance(layout_obj, str) or any(layout[5:6] not in ((), [], ("",), [""]) for layout in layout_obj.values()):
        raise NotImplementedError("ms_compat does not support a 'layout_obj' that is a file or splits the optimizer.")
    return {name: _holders(*layout_obj[name][:2], initial_rank or 0) for name in sorted(layout_obj)}


def _holders(device_matrix: Sequence[int], tensor_map: Sequence[int], first: int) -> tuple[tuple[int, ...], ...]:
    ranks = first + np.arange(np.prod(device_matrix)).reshape(device_matrix)
    cut = [ranks.ndim - 1 - axis for axis in sorted(tensor_map) if axis != -1]
    pieces = np.moveaxis(ranks, cut, range(len(cut)))
    return tuple(map(tuple, pieces.reshape(np.prod(pieces.shape[: len(cut)], dtype=int), -1).tolist()))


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
