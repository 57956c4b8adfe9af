"""The table of rules.

A rule takes the `Site`, and then the operator's arguments as ATen orders them, with a Value for each tensor. It
returns a Value or a list of them, or None to leave the operator as it is. Results are cast to the types that the
operator gave, and reshaped to its shapes, so a rule need not track either.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import torch
from torch import fx

from ms_compat._core.aten import Operator
from ms_compat._core.dtypes import is_inexact
from ms_compat.prim._program import Program, Spec, operands, present, results, type_name
from ms_compat.prim._value import Value

F = TypeVar("F", bound=Callable[..., Any])


class Site(NamedTuple):
    """The operator that is being lowered, with the shape and type of its first result."""

    operator: Any
    program: Program
    shape: tuple[int, ...]
    dtype: torch.dtype


class _Entry(NamedTuple):
    rule: Callable[..., Any]
    promotes: bool
    floating_only: bool


_RULES: dict[str, _Entry] = {}


def _table(promotes: bool, floating_only: bool) -> Callable[[str], Callable[[F], F]]:
    def named(names: str) -> Callable[[F], F]:
        def add(rule: F) -> F:
            _RULES.update(dict.fromkeys(names.split(), _Entry(rule, promotes, floating_only)))
            return rule

        return add

    return named


exact = _table(promotes=False, floating_only=False)
"""Decorates the rule of the named operators, such as "add" or, for one overload, "max.dim"."""

promoting = _table(promotes=True, floating_only=False)
"""Also casts each operand to the type of the result, or to float32 for half precision, as torch's kernels do."""

floating = _table(promotes=True, floating_only=True)
"""Like `promoting`, and leaves the operator alone if its result is not floating."""


def widened(dtype: torch.dtype) -> torch.dtype:
    return torch.promote_types(dtype, torch.float32) if dtype.is_floating_point else dtype


def _entry(op: fx.Node) -> _Entry | None:
    if not isinstance(op.target, Operator):
        return None
    return _RULES.get(op.target.__name__) or _RULES.get(type_name(op.target))


def has_rule(op: fx.Node) -> bool:
    return _entry(op) is not None


def lower(program: Program, op: fx.Node, args: Any, kwargs: Any) -> list[fx.Node | None] | None:
    """If `op` has a rule, append its primitives and return their results. The arguments are nodes of `program`."""
    if (entry := _entry(op)) is None:
        return None
    site = Site(op.target, program, *present(op)[0].meta["spec"])
    if any(node.meta["spec"].dtype.is_complex for node in (*operands(op), *present(op))):
        return None
    if entry.floating_only and not is_inexact(site.dtype):
        return None

    def operand(node: fx.Node) -> Any:
        return Value(node).to(widened(site.dtype)) if entry.promotes else Value(node)

    args, kwargs = fx.map_arg((args, kwargs), operand)
    given = entry.rule(site, *args, **kwargs)
    if given is None:
        return None
    values = list(given) if isinstance(given, list | tuple) else [given]
    values += [None] * (len(results(op)) - len(values))  # a rule may leave out by-products that nothing uses
    pairs = list(zip(results(op), values, strict=True))
    if any(old is not None and new is None and (old.users or old in op.graph.pinned) for old, new in pairs):  # type: ignore[attr-defined]
        return None
    return [old and new and _fitted(new, old.meta["spec"]).node for old, new in pairs]


def _fitted(value: Value, spec: Spec) -> Value:
    assert value.size == math.prod(spec.shape), f"a rule gave {value.spec} for {spec}"
    return value.to(spec.dtype).reshape(spec.shape)
