"""Users' own kernels. Those in Python run on NumPy arrays, and the compiled ones can only be declared."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from ms_compat._core import checks, left_out
from ms_compat._core.dtypes import Type, int32
from ms_compat._core.errors import api, summarize
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Custom", "kernel", "ms_kernel"]

Function = Callable[..., Any]

_IN_PYTHON = ("pyfunc", "hybrid")
_COMPILED = ("akg", "tbe", "aicpu", "aot", "julia")


class Custom(Primitive):
    """Calls `func` on NumPy arrays. Its gradient is `bprop(*inputs, out, dout)`.

    `out_shape` and `out_dtype` are values, or functions of the inputs' shapes and types. A tuple of types stands for a
    tuple of results. As in MindSpore, an array that `func` returns keeps its own type and shape.
    """

    @api
    def __init__(
        self,
        func: Function | str,
        out_shape: Any = None,
        out_dtype: Any = None,
        func_type: str = "pyfunc",
        bprop: Function | None = None,
        reg_info: Any = None,
    ) -> None:
        super().__init__("Custom")
        self.func_type = checks.one_of("func_type", func_type, _IN_PYTHON + _COMPILED)
        if not callable(func) and (func_type in _IN_PYTHON or not isinstance(func, str)):
            raise TypeError(f"'func' must be a function, but got {summarize(func)}.")
        if func_type == "hybrid" and not hasattr(func, "ms_kernel_flag"):
            raise TypeError(f"'func' must be decorated with 'kernel' if 'func_type' is 'hybrid', but got {func}.")
        self.func: Any = func
        self.out_shape, self.out_dtype, self.bprop, self.reg_info = out_shape, out_dtype, bprop, reg_info

    def get_bprop(self) -> Function | None:
        return self.bprop

    def _users_bprop(self) -> Function:
        return super()._users_bprop() or _no_bprop

    def __call__(self, *args: Any) -> Any:
        if self.func_type in _COMPILED:
            why = f"torch cannot load a kernel whose 'func_type' is {self.func_type!r}. Give it as a Python function"
            left_out.refuse("Custom", why)
        is_kernel = hasattr(self.func, "ms_kernel_flag")
        dtypes = None if is_kernel and self.out_dtype is None else self._declared_types(args)
        result = self.func(*[_for_python(x, is_kernel) for x in args])
        if dtypes is None:
            return tuple(map(Tensor, result)) if isinstance(result, tuple) else Tensor(result)
        if isinstance(dtypes, Type):
            return _from_python(result, dtypes)
        if not dtypes:
            return Tensor([0], int32)  # MindSpore's placeholder for no result
        results = result if isinstance(result, tuple | list) else (result,)
        if len(results) != len(dtypes):
            raise ValueError(f"For 'Custom', 'func' must return {len(dtypes)} values, but gave {len(results)}.")
        return tuple(map(_from_python, results, dtypes))

    def _declared_types(self, args: tuple[Any, ...]) -> Any:
        shape, dtype = self.out_shape, self.out_dtype
        if callable(shape):
            shape = shape(*[list(getattr(x, "shape", ())) for x in args])
        if callable(dtype) and not isinstance(dtype, Type):
            dtype = dtype(*[x.dtype if isinstance(x, Tensor) else _type_of_constant(x) for x in args])
        for name, value, kinds in ("out_shape", shape, (tuple, list)), ("out_dtype", dtype, (tuple, list, Type)):
            if not isinstance(value, kinds):
                raise TypeError(f"For 'Custom', {name!r} must describe the results, but got {summarize(value)}.")
        return dtype


Custom._honour_bprop()


def _no_bprop(*args: Any) -> Any:
    raise RuntimeError("For 'Custom', a gradient needs the argument 'bprop', but got None.")


def _type_of_constant(x: Any) -> Type | None:
    return Tensor(x).dtype if isinstance(x, int | float) else None


def _for_python(x: Any, keeps_scalars: bool) -> Any:
    if not isinstance(x, Tensor):
        return x
    return x.asnumpy().copy() if x.ndim or keeps_scalars else x.asnumpy().item()


def _from_python(value: Any, dtype: Type) -> Tensor:
    return Tensor(value.copy()) if isinstance(value, np.ndarray) else Tensor(value, dtype)


def _allocate(shape: Any, dtype: Any = "float32", scope: str = "global") -> np.ndarray:
    return np.zeros(shape, dtype)


_NUMPY_INTRINSICS = """
    abs ceil cos exp expm1 float16 float32 float64 floor int8 int16 int32 int64 isfinite isinf isnan log power round
    sign sin sqrt tanh trunc
"""
_INTRINSICS: dict[str, Any] = {
    **{name: getattr(np, name) for name in _NUMPY_INTRINSICS.split()},
    **dict.fromkeys(("allocate", "output_tensor"), _allocate),
    **dict.fromkeys(("serial", "vectorize", "parallel", "reduce"), range),
    **dict.fromkeys(("attr", "block_realize"), lambda *args, **kwargs: contextlib.nullcontext()),
    "atan": np.arctan,
    "atan2": np.arctan2,
    "ceil_div": lambda a, b: -(-a // b),
    "erf": math.erf,
    "grid": lambda extents: itertools.product(*map(range, extents)),
    "rsqrt": lambda x: 1 / np.sqrt(x),
}


@api
def kernel(fn: Function | None = None, reg_info: Any = None, compile_attrs: dict[str, Any] | None = None) -> Any:
    """Decorates a function in MindSpore's language of loops over arrays. It runs as Python, one element at a time."""
    checks.instance("compile_attrs", compile_attrs or {}, dict)
    if fn is None:
        return functools.partial(kernel, reg_info=reg_info, compile_attrs=compile_attrs)

    @functools.wraps(fn)
    def run(*args: Any) -> Any:
        names = {**fn.__globals__, **_INTRINSICS}
        return types.FunctionType(fn.__code__, names, fn.__name__, fn.__defaults__, fn.__closure__)(*args)

    vars(run).update(ms_kernel_flag=True, reg_info=reg_info)
    return run


ms_kernel = kernel
