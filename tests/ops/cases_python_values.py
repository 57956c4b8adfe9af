"""Operators on Python's own values."""

from mindspore.ops import functional as F

from tests.oracle import scenario

_ARITHMETIC = ["add", "sub", "mul", "div", "floordiv", "mod", "pow", "eq", "ge", "gt", "le", "lt"]
_BY_POSITION = """
    bool_and bool_eq bool_not bool_or dict_getitem in_dict is_ is_not is_sequence_shape_unknown isconstant
    is_sequence_value_unknown list_equal list_getitem list_len list_setitem not_in_dict row_tensor_add scalar_ne
    scalar_uadd scalar_usub shape_mul string_concat string_eq switch tail tensor_slice tuple_div tuple_equal
    tuple_getitem tuple_len tuple_reversed tuple_setitem typeof
"""

SIGNATURES = dict.fromkeys(
    [f"ops.{name}" for name in [*_BY_POSITION.split(), *(f"scalar_{name}" for name in _ARITHMETIC)]],
    "In MindSpore it is an instance of a Primitive, which takes its inputs by position.",
)


@scenario()
def numbers():
    return [getattr(F, f"scalar_{name}")(7, 2) for name in _ARITHMETIC], F.scalar_uadd(3), F.scalar_usub(3)
