"""`mutable`."""

from typing import Any

from ms_compat._core import checks, declare, tree
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import api


class _MutableTuple(tuple[Any, ...], tree.Mutable):
    pass


class _MutableList(list[Any], tree.Mutable):
    pass


class _MutableDict(dict[Any, Any], tree.Mutable):
    pass


@api
@declare.no_effect("dynamic_len", "Any length is accepted")
def mutable(input_data: Any, dynamic_len: bool = False) -> Any:
    """Mark a value as a variable of the graph. There, the tensors in such a tuple, list or dict get gradients."""
    if checks.flag("dynamic_len", dynamic_len):
        checks.instance("input_data", input_data, tuple, list)
    _check_variable(input_data)
    for kind, marked in ((tuple, _MutableTuple), (list, _MutableList), (dict, _MutableDict)):
        if isinstance(input_data, kind):
            return marked(input_data)
    return input_data


def _check_variable(value: Any) -> None:
    if isinstance(
        checks.instance("input_data", value, TensorBase, bool, int, float, tuple, list, dict), tuple | list | dict
    ):
        for item in value.values() if isinstance(value, dict) else value:
            _check_variable(item)
