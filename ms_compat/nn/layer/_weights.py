"""The starting values that Dense and the convolutions share."""

from __future__ import annotations

import math
from typing import Any

from ms_compat._core import changes, checks
from ms_compat._core.dtypes import Type
from ms_compat.common.initializer import HeUniform, Init, Uniform, initializer
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor


def fan_in_inits(weight_init: Init | None, bias_init: Init | None, fan_in: int) -> tuple[Init, Init]:
    """Fill in torch's default, uniform within 1/sqrt(fan_in), for each that is None."""
    weight, bias = HeUniform(math.sqrt(5)), Uniform(1 / math.sqrt(fan_in))
    return weight if weight_init is None else weight_init, bias if bias_init is None else bias_init


def default_inits(
    weight_init: Init | None, bias_init: Init | None, fan_in: int, has_bias: bool = True
) -> tuple[Init, Any]:
    """Fill in the release's default for each that is None."""
    if changes.fan_in_initialization.holds_here(weight_init is None or (bias_init is None and has_bias)):
        weight, bias = fan_in_inits(weight_init, bias_init, fan_in)
        return weight, bias if has_bias else bias_init
    return "normal" if weight_init is None else weight_init, "zeros" if bias_init is None else bias_init


def new_parameter(name: str, init: Init, shape: tuple[int, ...], dtype: Type, requires_grad: bool = True) -> Parameter:
    if isinstance(init, Tensor):
        checks.shape_is(f"{name}_init", init._form, shape)
    return Parameter(initializer(init, shape, dtype), name, requires_grad)
