"""Elementwise arithmetic, comparisons, casts and the making of tensors."""

from __future__ import annotations

import math
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, exact, floating, promoting, widened
from ms_compat.prim._program import Spec, Specs, results
from ms_compat.prim._value import Call, Value, fill

promoting("add")(lambda _, x, y, alpha=1: x + alpha * y)
promoting("sub")(lambda _, x, y, alpha=1: x - alpha * y)
promoting("rsub")(lambda _, x, y, alpha=1: y - alpha * x)
promoting("mul")(lambda _, x, y: x * y)
promoting("neg")(lambda _, x: -x)
floating("reciprocal")(lambda _, x: 1 / x)
floating("addcmul")(lambda _, x, y, z, value=1: x + value * y * z)
floating("addcdiv")(lambda _, x, y, z, value=1: x + value * y / z)
floating("lerp")(lambda _, x, y, weight: x + weight * (y - x))
floating("pow")(lambda _, x, y: p.pow_p(x, y))
floating("abs")(lambda _, x: p.abs_p(x))
floating("sign sgn")(lambda _, x: p.sign(x))
floating("sqrt")(lambda _, x: p.sqrt_p(x))
floating("rsqrt")(lambda _, x: p.rsqrt_p(x))
floating("exp")(lambda _, x: p.exp_p(x))
floating("exp2")(lambda _, x: p.pow_p(2, x))
floating("expm1")(lambda _, x: p.expm1_p(x))
floating("log")(lambda _, x: p.log_p(x))
floating("log2")(lambda _, x: p.log_p(x) / math.log(2))
floating("log10")(lambda _, x: p.log_p(x) / math.log(10))
floating("log1p")(lambda _, x: p.log1p_p(x))
floating("sin")(lambda _, x: p.sin_p(x))
floating("cos")(lambda _, x: p.cos_p(x))
floating("tan")(lambda _, x: p.sin_p(x) / p.cos_p(x))
floating("asin")(lambda _, x: p.asin_p(x))
floating("acos")(lambda _, x: p.acos_p(x))
floating("atan")(lambda _, x: p.atan_p(x))
floating("deg2rad")(lambda _, x: x * (math.pi / 180))
floating("rad2deg")(lambda _, x: x * (180 / math.pi))
floating("sinh")(lambda _, x: (p.expm1_p(x) - p.expm1_p(-x)) * 0.5)
floating("cosh")(lambda _, x: (p.exp_p(x) + p.exp_p(-x)) * 0.5)
floating("tanh")(lambda _, x: p.tanh_p(x))
floating("asinh")(lambda _, x: p.asinh_p(x))
floating("acosh")(lambda _, x: p.acosh_p(x))
floating("atanh")(lambda _, x: (p.log1p_p(x) - p.log1p_p(-x)) * 0.5)
floating("erf")(lambda _, x: p.erf_p(x))
floating("erfc")(lambda _, x: p.erfc_p(x))
floating("remainder")(lambda _, x, y: p.remainder_p(x, y))
floating("fmod")(lambda _, x, y: p.fmod_p(x, y))
floating("fmax")(lambda _, x, y: p.select_p(p.select_p(p.ne_p(y, y), True, x >= y), x, y))
floating("fmin")(lambda _, x, y: p.select_p(p.select_p(p.ne_p(y, y), True, x <= y), x, y))
floating("maximum")(lambda _, x, y: p.max_p(x, y))
floating("minimum")(lambda _, x, y: -p.max_p(-x, -y))
exact("detach")(lambda _, x: p.stop_gradient_p(x))


def off_the_path(site: Site, spec: Specs, *args: Any, **options: Any) -> list[Value] | None:
    """The results of the operator itself, placed where no tangent reaches it. None if it is there already."""
    if all(x.node.target is p.stop_gradient_p for x in args if isinstance(x, Value) and x.number is None):
        return None
    cut = [p.stop_gradient_p(x) if isinstance(x, Value) else x for x in args]
    return [Value(node) for node in results(Call(site.operator, *cut, **options).emit(site.program, spec))]


@exact("floor ceil trunc round floor_divide")
def _steps(site: Site, *args: Any, **options: Any) -> list[Value] | None:
    """No primitive rounds."""
    return off_the_path(site, Spec(site.shape, site.dtype), *args, **options)


floating("div")(lambda _, x, y: x / y)


@exact("div.Tensor_mode div.Scalar_mode")
def _rounded_div(site: Site, x: Any, y: Any, rounding_mode: str | None) -> Any:
    if rounding_mode is not None:
        return _steps(site, x, y, rounding_mode=rounding_mode)
    x, y = (v.to(widened(site.dtype)) if isinstance(v, Value) else v for v in (x, y))
    return x / y


@exact("nan_to_num")
def _nan_to_num(site: Site, x: Value, nan: Any = None, posinf: Any = None, neginf: Any = None) -> Value:
    if not x.dtype.is_floating_point:
        return x
    largest = torch.finfo(x.dtype).max
    x = p.select_p(p.ne_p(x, x), nan or 0, x)
    x = p.select_p(p.eq_p(x, math.inf), largest if posinf is None else posinf, x)
    return p.select_p(p.eq_p(x, -math.inf), -largest if neginf is None else neginf, x)


@promoting("clamp clamp_min")
def clamp(site: Site | None, x: Value, low: Any = None, high: Any = None) -> Value:
    """At a bound, the slope is 1."""
    x = x if low is None else p.select_p(x < low, low, x)
    return x if high is None else p.select_p(x > high, high, x)


promoting("clamp_max")(lambda site, x, high: clamp(site, x, None, high))


@exact("where")
def _where(site: Site, condition: Value, x: Value, y: Value) -> Value:
    return p.select_p(condition.to(torch.bool), x.to(site.dtype), y.to(site.dtype))


@exact("masked_fill")
def _masked_fill(site: Site, x: Value, mask: Value, value: Any) -> Value:
    return p.select_p(mask, value.to(x.dtype) if isinstance(value, Value) else value, x)


def _comparable(*operands: Any) -> list[Any]:
    """In the type that torch compares them in. An integer type may be too narrow for a number."""
    samples = [torch.empty((0,) * min(x.ndim, 1), dtype=x.dtype) if isinstance(x, Value) else x for x in operands]
    dtype = torch.result_type(*samples)
    dtype = dtype if dtype.is_floating_point or isinstance(operands[1], Value) else torch.int64
    return [x.to(dtype) if isinstance(x, Value) else x for x in operands]


exact("eq")(lambda _, x, y: p.eq_p(*_comparable(x, y)))
exact("ne")(lambda _, x, y: p.ne_p(*_comparable(x, y)))
exact("gt")(lambda _, x, y: p.gt_p(*_comparable(x, y)))
exact("ge")(lambda _, x, y: p.ge_p(*_comparable(x, y)))
exact("lt")(lambda _, x, y: p.gt_p(*_comparable(x, y)[::-1]))
exact("le")(lambda _, x, y: p.ge_p(*_comparable(x, y)[::-1]))
exact("isnan")(lambda _, x: p.ne_p(x, x))
exact("logical_not")(lambda _, x: p.eq_p(x, 0))
exact("logical_and")(lambda _, x, y: p.select_p(x.to(torch.bool), y.to(torch.bool), False))
exact("logical_or")(lambda _, x, y: p.select_p(x.to(torch.bool), True, y.to(torch.bool)))
exact("bitwise_not")(lambda site, x: p.eq_p(x, 0) if site.dtype is torch.bool else None)
exact("bitwise_and.Tensor")(lambda site, x, y: p.select_p(x, y, False) if site.dtype is torch.bool else None)
exact("bitwise_or.Tensor")(lambda site, x, y: p.select_p(x, True, y) if site.dtype is torch.bool else None)


def _is_here(site: Site, options: dict[str, Any]) -> bool:
    """Primitives are dense, and on one device."""
    return options.get("device") in (None, site.program.device) and options.get("layout") in (None, torch.strided)


def _filled(site: Site, value: Any, **options: Any) -> Value | None:
    if isinstance(value, Value):
        return value.broadcast(site.shape)
    return fill(site.program, value, Spec(site.shape, site.dtype)) if _is_here(site, options) else None


exact("to.dtype")(lambda _, x, dtype: x)
exact("_to_copy")(lambda site, x, **options: x if _is_here(site, options) else None)
exact("copy")(lambda site, x, source, non_blocking=False: source.broadcast(site.shape))
exact("zero zeros zeros_like new_zeros")(lambda site, *_, **options: _filled(site, 0, **options))
exact("empty empty_like new_empty")(lambda site, *_, **options: _filled(site, 0, **options))
exact("ones ones_like new_ones")(lambda site, *_, **options: _filled(site, 1, **options))
exact("fill full full_like new_full scalar_tensor")(lambda site, *args, **options: _filled(site, args[-1], **options))


@exact("arange eye linspace")
def _computed_once(site: Site, *args: Any, **options: Any) -> Value | None:
    if any(isinstance(arg, Value) for arg in args):
        return None
    return Value(site.program.constant(site.operator(*args, **options)))


def _uniform(site: Site, low: float, high: float, **options: Any) -> Value | None:
    like = _filled(site, 0, **options)
    return like and p.uniform_random_p(like, low=low, high=high)


exact("uniform")(lambda site, x, low=0.0, high=1.0, generator=None: _uniform(site, low, high))
exact("rand rand_like")(lambda site, _, **options: _uniform(site, 0.0, 1.0, **options))
exact("bernoulli.p")(lambda _, x, chance=0.5, generator=None: p.bernoulli_p(x.full(0), p=chance))


@exact("randn_like")
def _randn_like(site: Site, x: Value, **options: Any) -> Value:
    """The noise does not depend on `x`."""
    call = Call(aten.randn.default, site.shape, dtype=site.dtype, device=options.get("device") or site.program.device)
    return Value(call.emit(site.program, Spec(site.shape, site.dtype)))


@exact("native_dropout")
def _dropout(site: Site, x: Value, chance: float, train: bool | None) -> list[Value]:
    keep = 1.0 if train is False else 1 - chance
    mask = p.bernoulli_p(x.full(0), p=keep)
    return [x * mask * (1 / keep if keep else 0), mask]
