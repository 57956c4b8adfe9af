"""How the axes of a tensor map to a grid of devices."""

from __future__ import annotations

import copy
import dataclasses
import math
from collections.abc import Callable
from typing import Any

from ms_compat import _split
from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._core.state import state

_WHOLE, _INTERLEAVED = "None", "interleaved_parallel"


class Layout:
    """A grid of devices with named axes. Called with a name for each axis of a tensor, it says how to split that.

    An axis of the tensor may have several names in a tuple, or "None" to stay whole.
    """

    _tensor_map: tuple[int | tuple[int, ...], ...] | None = None
    """For each axis of the tensor, those of the grid, counted from the last. -1 is none."""

    @api
    def __init__(
        self, device_matrix: tuple[int, ...], alias_name: tuple[str, ...], rank_list: list[int] | None = None
    ) -> None:
        self._device_shape = checks.instance("device_matrix", device_matrix, tuple)
        self._alias_name = checks.instance("alias_name", alias_name, tuple)
        if len(device_matrix) != len(alias_name):
            raise ValueError(f"'alias_name' must name each axis of {device_matrix}, but got {alias_name}.")
        size = math.prod(checks.instance("device_matrix", length, int, bool) for length in device_matrix)
        names = {checks.instance("alias_name", name, str) for name in alias_name} - {"", _WHOLE}
        if len(names) < len(alias_name):
            raise ValueError(f"'alias_name' must have distinct names other than '' and 'None', but got {alias_name}.")
        if _INTERLEAVED in alias_name[:-1]:
            raise ValueError(f"{_INTERLEAVED!r} must come last in 'alias_name', but got {alias_name}.")
        self._rank_list = list(range(size)) if rank_list is None else checks.instance("rank_list", rank_list, list)
        if len([checks.instance("rank_list", rank, int) for rank in self._rank_list]) != size:
            raise ValueError(f"'rank_list' must have {size} ranks, but got {rank_list}.")

    @api
    def __call__(self, *tensor_map: str | tuple[str, ...]) -> Layout:
        """A copy that has this map. As in MindSpore, this layout keeps the map too."""
        unused = list(self._alias_name)

        def axis(name: str) -> int:
            if name == _WHOLE:
                return -1
            if name not in unused:
                raise ValueError(f"'tensor_map' may use each of {self._alias_name} once, but got {tensor_map}.")
            unused.remove(name)
            return self._alias_name[::-1].index(name)

        self._tensor_map = tuple(tuple(map(axis, x)) if isinstance(x, tuple) else axis(x) for x in tensor_map)
        return copy.deepcopy(self)

    @api
    def to_dict(self) -> dict[str, Any]:
        if self._tensor_map is None:
            raise ValueError("the layout has no tensor map. Call it with one first.")
        return {
            "device_matrix": self._device_shape,
            "tensor_map": self._tensor_map,
            "interleaved_parallel": _INTERLEAVED in self._alias_name,
            "alias_name": self._alias_name,
            "rank_list": self._rank_list,
        }

    def _pieces(self) -> list[int]:
        """Into how many pieces each axis of the tensor is cut."""
        lengths = (*self._device_shape[::-1], 1)
        groups = (x if isinstance(x, tuple) else (x,) for x in self.to_dict()["tensor_map"])
        return [math.prod(lengths[axis] for axis in group) for group in groups]


@dataclasses.dataclass
class _Sharded:
    function: Callable[..., Any]
    in_strategy: Any
    out_strategy: Any

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not state.in_network:
            return self.function(*args, **kwargs)
        return _split.call_with_strategy(self, self.function, *args, **kwargs)


@api
@declare.no_effect("device level", "They guide a search for strategies, and there is none")
def shard(
    fn: Any,
    in_strategy: Any,
    out_strategy: Any = None,
    parameter_plan: Any = None,
    device: str = "Ascend",
    level: int = 0,
) -> Any:
    """`Cell.shard`, for a function too."""
    checks.instance("in_strategy", in_strategy, tuple)
    if hasattr(fn, "parameters_and_names"):
        return fn.shard(in_strategy, out_strategy, parameter_plan)
    checks.unsupported("parameter_plan", parameter_plan)
    return _Sharded(fn, in_strategy, out_strategy)
