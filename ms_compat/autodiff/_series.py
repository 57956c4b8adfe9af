"""Tensors that carry all their derivatives with respect to one variable, up to some order.

Each rule here costs a number of kernels that is at most quadratic in the order.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat._core import tree
from ms_compat._core.state import state

Terms = list[torch.Tensor]
"""A value, and then its first, second and further derivatives."""


class NoTaylorRule(BaseException):
    """The function does something that has no rule here. It is no Exception, so that users' code does not catch it."""


def leave_taylor_mode() -> None:
    if state.taylor:
        raise NoTaylorRule


class Series(torch.Tensor):
    terms: Terms

    @staticmethod
    def of(terms: Terms) -> Series:
        series = terms[0].as_subclass(Series)
        series.terms = terms
        return series

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        name, kwargs = getattr(function, "__name__", ""), kwargs or {}
        if name == "__setitem__" or (name.endswith("_") and not name.endswith("__")):
            raise NoTaylorRule
        plain_args, plain_kwargs = tree.map_leaves(lambda x: x.terms[0], (args, kwargs), cls)
        value = function(*plain_args, **plain_kwargs)
        if name in _CONSTANT or not any(
            t.is_floating_point() or t.is_complex() for t in tree.leaves(value, torch.Tensor)
        ):
            return value
        length = len(tree.leaves((args, kwargs), cls)[0].terms)
        if name in _LINEAR_IN_FIRST and isinstance(value, torch.Tensor):
            orders = (tree.map_leaves(functools.partial(_term, k), args[0], torch.Tensor) for k in range(1, length))
            return cls.of([value, *(function(first, *plain_args[1:], **plain_kwargs) for first in orders)])
        if function in _RULES and not kwargs:
            return cls.of([value, *_RULES[function](*(_terms(arg, length) for arg in args))[1:]])
        raise NoTaylorRule


def _term(order: int, t: torch.Tensor) -> torch.Tensor:
    return t.terms[order] if isinstance(t, Series) else torch.zeros_like(t)


def _terms(x: Any, length: int) -> Any:
    """A constant has derivatives of 0."""
    return x.terms if isinstance(x, Series) else [x, *[0] * (length - 1)]


def _leibniz(u: Terms, v: Terms, order: int, times: Callable[..., Any] = torch.mul, first: int = 0) -> Any:
    """Derivative number `order` of a product, from the term of `u` numbered `first` on."""
    pairs = ((k, u[k], v[order - k]) for k in range(first, order + 1))
    return sum(float(math.comb(order, k)) * times(a, b) for k, a, b in pairs if not _is_zero(a) and not _is_zero(b))


def _is_zero(term: Any) -> bool:
    return type(term) is int and term == 0


def _product(u: Terms, v: Terms, times: Callable[..., Any] = torch.mul) -> Terms:
    value = times(u[0], v[0])
    return [torch.zeros_like(value) + _leibniz(u, v, order, times) for order in range(len(u))]


def _sum(u: Terms, v: Terms, sign: int = 1) -> Terms:
    zeros = torch.zeros_like(u[0] + v[0])
    return [zeros + a + sign * b for a, b in zip(u, v, strict=True)]


def _quotient(u: Terms, v: Terms) -> Terms:
    w = [u[0] / v[0]]
    for order in range(1, len(u)):
        w.append((torch.zeros_like(w[0]) + u[order] - _leibniz(v, w, order, first=1)) / v[0])
    return w


def _solve(value: torch.Tensor, slope: Callable[[Terms, int], Any], x: Terms) -> Terms:
    """The terms of `y`, where `y' = h * x'`, and `slope(y, k)` finds term `k` of `h` from those of `y` up to `k`."""
    y, h = [value], []
    for order in range(len(x) - 1):
        h.append(slope(y, order))
        y.append(_leibniz(h, x[1:], order))
    return y


def _sine_and_cosine(x: Terms) -> tuple[Terms, Terms]:
    sine, cosine = [torch.sin(x[0])], [torch.cos(x[0])]
    for order in range(len(x) - 1):
        sine.append(_leibniz(cosine, x[1:], order))
        cosine.append(-_leibniz(sine, x[1:], order))
    return sine, cosine


def _log(x: Terms) -> Terms:
    return [torch.log(x[0]), *_quotient(x[1:], x[:-1])]


def _power(x: Terms, exponent: Any) -> Terms:
    power = exponent[0]
    if isinstance(power, torch.Tensor) or not _is_zero(exponent[1]) or not isinstance(x[1], torch.Tensor):
        raise NoTaylorRule
    if float(power).is_integer() and power >= 1:  # by squaring, which also holds at 0
        half = _power(x, [power // 2, 0]) if power > 1 else None
        even = None if half is None else _product(half, half)
        return x if even is None else _product(even, x) if power % 2 else even
    return _solve(x[0] ** power, lambda y, k: power * y[k], _log(x))


_CONSTANT = {"detach", "zeros_like", "ones_like", "full_like", "new_zeros", "new_ones"}
_LINEAR_IN_FIRST = {
    "__getitem__", "cat", "clone", "contiguous", "cumsum", "expand", "flatten", "flip", "gather", "index_select",
    "mean", "movedim", "neg", "permute", "reshape", "squeeze", "stack", "sum", "tile", "to", "transpose", "unsqueeze",
}  # fmt: skip
_RULES: dict[Any, Callable[..., Terms]] = {
    torch.add: _sum,
    torch.sub: lambda u, v: _sum(u, v, -1),
    torch.rsub: lambda u, v: _sum(v, u, -1),
    torch.mul: _product,
    torch.square: lambda x: _product(x, x),
    torch.div: _quotient,
    torch.pow: _power,
    torch.sqrt: lambda x: _power(x, [0.5, 0]),
    torch.matmul: lambda u, v: _product(u, v, torch.matmul),
    F.linear: lambda x, w, b: _product(x, w, F.linear) if b[0] is None else _sum(_product(x, w, F.linear), b),
    torch.exp: lambda x: _solve(torch.exp(x[0]), lambda y, k: y[k], x),
    torch.log: _log,
    torch.sin: lambda x: _sine_and_cosine(x)[0],
    torch.cos: lambda x: _sine_and_cosine(x)[1],
    torch.tan: lambda x: _solve(torch.tan(x[0]), lambda y, k: int(k == 0) + _leibniz(y, y, k), x),
    torch.tanh: lambda x: _solve(torch.tanh(x[0]), lambda y, k: int(k == 0) - _leibniz(y, y, k), x),
    torch.sigmoid: lambda x: _solve(torch.sigmoid(x[0]), lambda y, k: y[k] - _leibniz(y, y, k), x),
}
