"""Derivatives of any order along a curve: `jet` and `derivative`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap, wrap_all
from ms_compat._core.errors import api
from ms_compat._core.state import override
from ms_compat._graph import graph_form
from ms_compat.autodiff._grad import Function
from ms_compat.autodiff._jit import compiled_for_each_call
from ms_compat.autodiff._products import jvp
from ms_compat.autodiff._series import NoTaylorRule, Series, Terms, leave_taylor_mode
from ms_compat.autodiff._tape import TENSORS
from ms_compat.common.tensor import Tensor


@compiled_for_each_call
@api
def jet(fn: Function, primals: Any, series: Any) -> tuple[Any, Any]:
    """The output and its derivatives, where row `k - 1` of each of `series` is derivative number `k` of an input."""
    if isinstance(primals, tuple) != isinstance(series, tuple):
        raise TypeError("'primals' and 'series' must both be Tensors or both be tuples.")
    values, rows = _floating("primals", primals), _floating("series", series)
    if len(values) != len(rows):
        raise ValueError(f"'series' must hold {len(values)} tensors, one for each input, but got {len(rows)}.")
    inputs = []
    for value, given in zip(values, rows, strict=True):
        given = given[None] if given.shape == value.shape else given
        inputs.append([value, *checks.shape_is("series", given, (*given.shape[:1], *value.shape)).to(value.dtype)])
    if len(orders := {len(terms) - 1 for terms in inputs}) > 1 or 0 in orders:
        raise ValueError(f"each of 'series' must have the same number of rows, at least 1, but got {sorted(orders)}.")
    return _expand(fn, inputs, lambda terms: torch.stack(terms[1:]))


@compiled_for_each_call
@api
def derivative(fn: Function, primals: Any, order: int) -> tuple[Any, Any]:
    """The output, and its derivative number `order` as all inputs grow together."""
    checks.integer("order", checks.instance("order", order, int), at_least=1)
    inputs = [[t, torch.ones_like(t), *[torch.zeros_like(t)] * (order - 1)] for t in _floating("primals", primals)]
    return _expand(fn, inputs, lambda terms: terms[-1])


def _floating(name: str, given: Any) -> list[torch.Tensor]:
    ts = [checks.instance(name, x, Tensor)._t for x in (given if isinstance(given, tuple) else (given,))]
    return [t if t.is_floating_point() else t.float() for t in ts]


def _expand(fn: Function, inputs: list[Terms], pick: Callable[[Terms], torch.Tensor]) -> tuple[Any, Any]:
    """The value and the picked derivatives: two tensors, or for several outputs, two lists."""
    fn = graph_form(fn)
    leave_taylor_mode()
    try:
        outputs = _by_rules(fn, inputs)
    except NoTaylorRule:
        outputs = _by_nested_jvp(fn, inputs)
    values, derivatives = [wrap(terms[0]) for terms in outputs], [wrap(pick(terms)) for terms in outputs]
    return (values[0], derivatives[0]) if len(outputs) == 1 else (values, derivatives)


def _by_rules(fn: Function, inputs: list[Terms]) -> list[Terms]:
    with override(taylor=True):
        outputs = map(unwrap_exact, tree.leaves(fn(*wrap_all(map(Series.of, inputs))), TENSORS))
    return [t.terms if isinstance(t, Series) else [t, *[torch.zeros_like(t)] * (len(inputs[0]) - 1)] for t in outputs]


def _by_nested_jvp(fn: Function, inputs: list[Terms]) -> list[Terms]:
    """Right for any function, at a cost that grows exponentially in the order."""

    def along_curve(time: Tensor, order: int) -> list[list[Tensor]]:
        """Each output's derivatives up to `order`, the lowest first."""
        if order == 0:
            points = (sum(t * (time._t**k / math.factorial(k)).to(t.dtype) for k, t in enumerate(x)) for x in inputs)
            return [tree.leaves(fn(*wrap_all(points)), TensorBase)]  # type: ignore[arg-type]

        def highest_and_all(time: Tensor) -> tuple[list[Tensor], list[list[Tensor]]]:
            lower = along_curve(time, order - 1)
            return lower[-1], lower

        _, slopes, lower = jvp(highest_and_all, time, wrap(torch.ones_like(time._t)), has_aux=True)
        return [*lower, slopes]

    start = wrap(inputs[0][0].new_zeros((), dtype=torch.float64))
    return [[y._t for y in terms] for terms in zip(*along_curve(start, len(inputs[0]) - 1), strict=True)]
