"""The forms that most rules take."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ms_compat.prim._program import Spec
from ms_compat.prim._value import Value

Rule = Callable[..., Any]


def same(x: Value, *others: Value, **attrs: Any) -> Spec:
    """The shape rule of operands that must be alike."""
    if any(other.spec != x.spec for other in others):
        raise AssertionError(f"Operands must be alike, but are {', '.join(str(v.spec) for v in (x, *others))}.")
    return x.spec


def with_length(shape: Sequence[int], axis: int, length: int) -> tuple[int, ...]:
    return (*shape[:axis], length, *shape[axis + 1 :])


def partials(*terms: Rule) -> Rule:
    """A tangent rule from a term for each operand, which takes `(dot, result, *operands)`."""

    def tangent(dots: Sequence[Value | None], *values: Value, **attrs: Any) -> Value:
        pairs = zip(terms, dots, strict=True)
        return functools.reduce(operator.add, [term(dot, *values, **attrs) for term, dot in pairs if dot is not None])

    return tangent


def itself(dots: Sequence[Value | None], result: Value | list[Value], *operands: Value, **attrs: Any) -> Any:
    """The tangent rule of a primitive that is linear in all its floating operands together."""
    op: Any = result[0].node.args[0] if isinstance(result, list) else result.node
    pairs = zip(dots, operands, strict=True)
    return op.target(*(dot or (x.full(0) if x.dtype.is_floating_point else x) for dot, x in pairs), **attrs)


def jointly(*pullbacks: Rule | None) -> Rule:
    """A transpose rule from a function of `(bar, *operands)` for each operand that may be linear."""

    def transpose(bar: Any, linear: Sequence[bool], *operands: Value, **attrs: Any) -> list[Value | None] | None:
        if any(flag and pullback is None for pullback, flag in zip(pullbacks, linear, strict=True)):
            return None
        pairs = zip(pullbacks, linear, strict=True)
        return [pullback(bar, *operands, **attrs) if flag and pullback else None for pullback, flag in pairs]

    return transpose


def separately(*pullbacks: Rule) -> Rule:
    """Like `jointly`, for a product, which is linear in one operand at a time."""
    transpose = jointly(*pullbacks)
    return lambda bar, linear, *operands, **attrs: None if all(linear) else transpose(bar, linear, *operands, **attrs)
