"""The short path from the commonest elementwise calls to their kernels."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import torch

from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.promotion import KEEP_NUMBERS, needs_single
from ms_compat._core.state import state
from ms_compat._core.torch_internals import is_traced

F = TypeVar("F", bound=Callable[..., Any])

_FLOATING = frozenset([torch.float16, torch.bfloat16, torch.float32, torch.float64])
_ARITHMETIC = (torch.add, torch.sub, torch.rsub, torch.mul, torch.div)
_REFUSALS = (RuntimeError, TypeError, ValueError)

_MAX_NUMBERS = 1024
_numbers: dict[float, torch.Tensor] = {}
"""Numbers as float32 tensors. Making one costs torch more than the arithmetic on a small tensor does."""


def shortcut(kernel: Callable[..., torch.Tensor]) -> Callable[[F], F]:
    """Skip the body for the call that nearly every program makes, where the body would only call `kernel`.

    That is a floating tensor, alone or with a second operand that has its type or is a number that needs no wider one.
    On small tensors the frames saved cost as much as the kernel. A call that fails goes to the body after all, for its
    message.
    """

    def decorate(body: F) -> F:
        binary = operator_shortcut(kernel)(body)

        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not kwargs and args and isinstance(x := args[0], TensorBase):
                if len(args) == 2:
                    return binary(x, args[1])
                if len(args) == 1 and state.precision is None and (a := x._t).dtype in _FLOATING:
                    try:
                        return wrap(kernel(a))
                    except _REFUSALS:
                        pass
            return body(*args, **kwargs)

        return cast(F, call)

    return decorate


def operator_shortcut(kernel: Callable[..., torch.Tensor]) -> Callable[[F], F]:
    """`shortcut` for a method such as `__add__`, whose arguments are always a Tensor and one more."""
    reuses_numbers, keeps_numbers = kernel in _ARITHMETIC, kernel in KEEP_NUMBERS

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(x: TensorBase, other: Any) -> Any:
            if state.precision is None and (dtype := (a := x._t).dtype) in _FLOATING:
                try:
                    if isinstance(other, TensorBase):
                        if (b := other._t).dtype is dtype:
                            return wrap(kernel(a, b))
                    elif type(other) is float or type(other) is int:
                        if dtype is torch.float32:
                            return wrap(kernel(a, _reused(other) if reuses_numbers else other))
                        if keeps_numbers or not needs_single(other, dtype):
                            return wrap(kernel(a, other))
                except _REFUSALS:
                    pass
            return body(x, other)

        return cast(F, call)

    return decorate


def _reused(number: float) -> torch.Tensor | float:
    """A kernel on any device takes a CPU scalar as it takes a number. The key 0 could not tell 0.0 from -0.0."""
    if not number or is_traced():
        return number
    if (t := _numbers.get(number)) is None:
        if torch.is_inference_mode_enabled():
            return number
        if len(_numbers) >= _MAX_NUMBERS:
            _numbers.clear()
        t = _numbers[number] = torch.tensor(number, dtype=torch.float32, device="cpu")
    return t
