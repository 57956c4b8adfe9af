"""From a node of a MindIR file to the operator class that does its work.

A name from the file only picks among the classes listed here. None of them opens a file or runs code that it is given.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ms_compat import ops
from ms_compat._core import dtypes, left_out, naming
from ms_compat._core.base import wrap
from ms_compat.common.tensor import Tensor
from ms_compat.formats.mindir.model import Node, Special, TensorType
from ms_compat.mint import auto_generate
from ms_compat.ops import _gradients, primitives
from ms_compat.ops.primitive import Primitive
from ms_compat.train._mindir import irregular, python_values
from ms_compat.train._mindir.settings import from_attributes, from_number, is_choice

Kernel = Callable[..., Any]

COMPUTED = object()
"""Stands for an input whose value is not known at load."""

_POSITIONAL = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD


class Lacking(Exception):
    """We have no such operator, or refuse these settings."""


def _is_plain(kind: type) -> bool:
    """Whether an operator only computes. Those of `_stores` reach what the process holds elsewhere."""
    family = naming.own_name(kind.__module__).removeprefix(f"{primitives.__package__}.").partition(".")[0]
    return family in ("effects", "overflow_status", "variants") or (family.startswith("_") and family != "_stores")


@functools.cache
def _classes() -> dict[str, type[Primitive]]:
    listed = {
        name: kind
        for name, kind in vars(primitives).items()
        if isinstance(kind, type) and _is_plain(kind) and not left_out.reason(kind)
    }
    others = ops.Assert, ops.Print, primitives.TensorToTuple
    return listed | _gradients.CLASSES | {kind.__name__: kind for kind in others}


def kernel(node: Node, settings: dict[str, Any], inputs: Sequence[Any]) -> Kernel:
    """A function of the node's inputs. `inputs` has the value of each, or `COMPUTED`."""
    if node.operator in python_values.TABLE:
        return python_values.TABLE[node.operator]
    if any(value is Special.OPAQUE for value in inputs):
        raise Lacking("it takes an object of MindSpore's compiler")
    name = irregular.RENAMED.get(node.operator, node.operator)
    newer, older = auto_generate.CLASSES.get(name), _classes().get(name)
    kind = irregular.CLASSES.get(name) or ((newer or older) if node.settings_are_inputs else (older or newer))
    if kind is None:
        raise Lacking
    try:
        if node.settings_are_inputs:
            call = _with_settings_as_inputs(name, kind, inputs)
        else:
            call = _with_choices(name, kind(**from_attributes(name, _names(kind.__init__)[1:], settings)))
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise Lacking(str(error).removeprefix(f"For {name!r}, ").rstrip(".")) from None
    return _in_declared_type(node, call)


@functools.cache
def _names(function: Kernel) -> list[str]:
    if function is Primitive.__init__:
        return ["self"]
    return [name for name, found in inspect.signature(function).parameters.items() if found.kind in _POSITIONAL]


def _with_settings_as_inputs(name: str, kind: type[Primitive], inputs: Sequence[Any]) -> Kernel:
    settings = irregular.SETTINGS.get(name, _names(kind.__init__)[1:])
    count = len(inputs) - len(settings)
    if count < 0:
        raise ValueError(f"it has only {len(inputs)} inputs")

    def construct(values: Sequence[Any]) -> Kernel:
        return _with_choices(name, kind(**from_attributes(name, settings, dict(zip(settings, values, strict=True)))))

    if any(value is COMPUTED for value in inputs[count:]):
        return lambda *values: construct(values[count:])(*values[:count])
    call = construct(inputs[count:])
    return lambda *values: call(*values[:count])


def _with_choices(name: str, primitive: Primitive) -> Kernel:
    """An operand that is a choice, such as a type, may come as its number."""
    operands = [operand for operand in _names(type(primitive).__call__) if operand != "self"]
    if not any(is_choice(name, operand) for operand in operands):
        return primitive
    return lambda *values: primitive(
        *map(functools.partial(from_number, name), operands, values), *values[len(operands) :]
    )


def _in_declared_type(node: Node, call: Kernel) -> Kernel:
    """What comes of integers may depend on the mode, or on the device. The file says what it was for the compiler."""
    if not isinstance(node.type, TensorType):
        return call
    declared = dtypes.torch_dtype(dtypes.from_numpy_dtype(node.type.dtype))

    def exact(*inputs: Any) -> Any:
        result = call(*inputs)
        return wrap(result._t.to(declared)) if isinstance(result, Tensor) and result._t.dtype != declared else result

    def true_division(*inputs: Any) -> Any:
        is_whole = [isinstance(x, Tensor) and not dtypes.is_inexact(x._t.dtype) for x in inputs]
        return call(*(wrap(x._t.to(declared)) if whole else x for x, whole in zip(inputs, is_whole, strict=True)))

    is_division = node.operator in ("Div", "Divs", "RealDiv")
    if dtypes.is_inexact(declared):
        return true_division if is_division else call
    return functools.partial(ops.div, rounding_mode="trunc") if is_division else exact
