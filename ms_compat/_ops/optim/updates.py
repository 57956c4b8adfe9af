"""Applying an optimizer's rule to variables, whole or row by row. No gradient passes through an update."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import aliasing, checks
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._ops.optim import _update_rules as rules
from ms_compat._ops.optim._update_rules import Values

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__: list[str] = []

Rule = Callable[..., Values]
Variables = Sequence[TensorBase]

_ADA_FACTOR_VARIABLES = ("param", "exp_avg", "exp_avg_sq_row", "exp_avg_sq_col", "exp_avg_sq")
_ADA_FACTOR_SETTINGS = (
    "epsilon",
    "epsilon",
    "clip_threshold",
    "beta1",
    "beta2",
    "weight_decay",
    "learning_rate",
    "norm",
)


def whole(rule: Rule, variables: Variables, grad: TensorBase, *settings: Operand, **flags: bool) -> tuple[Tensor, ...]:
    """Update every element. Returns the new values, and anything else that `rule` gives."""
    old, g, numbers = _operands(rule, variables, grad, settings)
    return _store(variables, rule(*old, checks.shape_is("grad", g, old[0].shape), *numbers, **flags))


def rows_in_turn(
    rule: Rule,
    variables: Variables,
    grad: TensorBase,
    indices: TensorBase,
    *settings: Operand,
    lenient: bool = False,
    **flags: bool,
) -> tuple[Tensor, ...]:
    """Update the rows at `indices`, twice if listed twice. An index out of range raises, unless `lenient`."""
    values, g, numbers = _operands(rule, variables, grad, settings)
    rows = _rows(indices, g, values[0])
    inside = (rows >= 0) & (rows < len(values[0]))
    if not lenient and not inside.all():
        raise ValueError(f"'indices' must be in [0, {len(values[0])}), but got {int(rows[~inside][0])}.")
    g, (rows, order) = g[inside], rows[inside].sort(stable=True)
    turns = torch.arange(len(rows), device=rows.device) - torch.searchsorted(rows, rows)
    values = tuple(value.clone() for value in values)
    for turn in turns.unique():
        due = turns == turn
        _step_rows(rule, values, rows[due], g[order[due]], numbers, flags)
    return _store(variables, values)


def summed_rows(
    rule: Rule, variables: Variables, grad: TensorBase, indices: TensorBase, *settings: Operand, **flags: bool
) -> tuple[Tensor, ...]:
    """Update each row at `indices` once, by the sum of its gradients. An index out of range is passed over."""
    values, g, numbers = _operands(rule, variables, grad, settings)
    values = tuple(value.clone() for value in values)
    _step_rows(rule, values, *_summed(indices, g, values[0]), numbers, flags)
    return _store(variables, values)


def scattered_rows(
    rule: Rule, variables: Variables, grad: TensorBase, indices: TensorBase, *settings: Operand, **flags: bool
) -> tuple[Tensor, ...]:
    """Like `summed_rows`, but the other rows take a step too, with a gradient of 0."""
    old, g, numbers = _operands(rule, variables, grad, settings)
    g = torch.zeros_like(old[0]).index_copy(0, *_summed(indices, g, old[0]))
    return _store(variables, rule(*old, g, *numbers, **flags))


def lars(
    weight: TensorBase, gradient: TensorBase, epsilon: float, trust: float, clip: bool, **settings: Operand
) -> Tensor:
    """The decayed gradient, scaled by the ratio of the weights' norm to its own. The norms come squared."""
    w = _read("weight", weight)
    g = checks.shape_is("gradient", unwrap_exact(gradient).detach().to(w.dtype), w.shape)
    w_squares, g_squares, decay, lr = (_scalar(name, value, w) for name, value in settings.items())
    ratio = trust * w_squares.sqrt() / (g_squares.sqrt() + decay * w_squares.sqrt() + epsilon)
    return wrap((((ratio / lr).clamp(0, 1) if clip else ratio) * (g + decay * w)).to(unwrap_exact(weight).dtype))


def ada_factor(
    param: TensorBase,
    averages: Variables,
    gradient: TensorBase,
    settings: Sequence[Operand],
    scale: bool,
    smooth: bool,
    decay: bool,
) -> Tensor:
    """One step of Adafactor. Weights of two or more axes track their squared gradient by rows and by columns."""
    variables = dict(zip(_ADA_FACTOR_VARIABLES, (param, *averages), strict=True))
    w = _read("param", param)
    numbers = zip(_ADA_FACTOR_SETTINGS, settings, strict=True)
    floor, least_rms, clip, beta1, beta2, weight_decay, lr, norm = (_scalar(*item, w) for item in numbers)
    g = rules.over_norm(checks.shape_is("gradient", unwrap_exact(gradient).detach().to(w.dtype), w.shape), norm)
    new: dict[str, torch.Tensor] = {}

    def track(name: str, value: torch.Tensor, keep: torch.Tensor) -> torch.Tensor:
        new[name] = torch.lerp(
            value, checks.shape_is(name, _read(name, variables[name]).to(w.dtype), value.shape), keep
        )
        return new[name]

    squares = g * g + floor
    if w.ndim < 2:
        variance = track("exp_avg_sq", squares, beta2)
    else:
        rows, columns = (
            track("exp_avg_sq_row", squares.mean(-1), beta2),
            track("exp_avg_sq_col", squares.mean(-2), beta2),
        )
        variance = (rows / rows.mean(-1, keepdim=True)).unsqueeze(-1) * columns.unsqueeze(-2)
    lr = lr * torch.maximum(_rms(w), least_rms) if scale else lr
    step = g / variance.sqrt().clamp_min(1e-30)
    step = lr * step / (_rms(step) / clip).clamp_min(1)
    step = track("exp_avg", step, beta1) if smooth else step
    new["param"] = w - step - weight_decay * lr * w if decay else w - step
    return _store([variables[name] for name in new], tuple(new.values()))[-1]


def _rms(t: torch.Tensor) -> torch.Tensor:
    return t.square().mean().sqrt()


def _read(name: str, variable: TensorBase) -> torch.Tensor:
    """Half types are updated in float32."""
    t = unwrap_exact(variable).detach()
    return (t if is_inexact(t.dtype) else checks.floating(name, t)).to(torch.promote_types(t.dtype, torch.float32))


def _scalar(name: str, value: Any, like: torch.Tensor) -> torch.Tensor:
    t = as_type(value._t if isinstance(value, TensorBase) else operand(value), like.dtype, like.device)
    if t.numel() != 1:
        raise ValueError(f"'{name}' must be one number, but got shape {tuple(t.shape)}.")
    return t.detach().reshape(())


def _operands(
    rule: Rule, variables: Variables, grad: TensorBase, settings: Sequence[Operand]
) -> tuple[Values, torch.Tensor, Values]:
    """The variables, the gradient and the settings, in one type."""
    names = rule.__code__.co_varnames
    first = _read(names[0], variables[0])
    others = zip(names[1:], variables[1:], strict=False)
    values = first, *(checks.shape_is(name, _read(name, x), first.shape).to(first.dtype) for name, x in others)
    numbers = zip(names[len(variables) + 1 :], settings, strict=False)
    return values, unwrap_exact(grad).detach().to(first.dtype), tuple(_scalar(*item, first) for item in numbers)


def _rows(indices: TensorBase, grad: torch.Tensor, var: torch.Tensor) -> torch.Tensor:
    rows = checks.rank("indices", checks.indices("indices", unwrap_exact(indices)), 1)
    if not var.ndim:
        raise ValueError("'var' must have at least one axis, but got a scalar.")
    checks.shape_is("grad", grad, (len(rows), *var.shape[1:]))
    return rows


def _summed(indices: TensorBase, grad: torch.Tensor, var: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The distinct rows that exist, and the gradient of each."""
    rows = _rows(indices, grad, var)
    inside = (rows >= 0) & (rows < len(var))
    rows, places = rows[inside].unique(return_inverse=True)
    return rows, grad.new_zeros(len(rows), *var.shape[1:]).index_add(0, places, grad[inside])


def _step_rows(
    rule: Rule, values: Values, rows: torch.Tensor, grad: torch.Tensor, numbers: Values, flags: dict[str, bool]
) -> None:
    for value, new in zip(values, rule(*(value[rows] for value in values), grad, *numbers, **flags), strict=True):
        value[rows] = new


def _store(variables: Variables, values: Values) -> tuple[Tensor, ...]:
    dtypes = [unwrap_exact(variable).dtype for variable in variables]
    for variable, value in zip(variables, values, strict=False):
        aliasing.assign(variable, value)
    dtypes += dtypes[:1] * (len(values) - len(dtypes))
    return tuple(wrap(value.to(dtype)) for value, dtype in zip(values, dtypes, strict=True))
