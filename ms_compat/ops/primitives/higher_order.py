"""Primitives that take functions."""

import functools
from collections.abc import Callable
from typing import Any

from ms_compat._core import declare
from ms_compat._core.errors import summarize
from ms_compat.autodiff._custom import intercept
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["HookBackward", "InsertGradientOf", "Partial"]


class Partial(Primitive):
    """Bind the first arguments of a function."""

    __call__ = staticmethod(functools.partial)


class InsertGradientOf(Primitive):
    """The identity, whose gradient goes through `f`. If that returns None, the gradient is kept."""

    def __init__(self, f: Callable[[Any], Any]) -> None:
        super().__init__()
        self.f = f

    def __call__(self, x: Any) -> Any:
        return intercept(x, lambda gradients: self.f(gradients[0] if isinstance(x, Tensor) else gradients))


@declare.no_effect("cell_id", "It is a key for MindSpore's runtime")
class HookBackward(Primitive):
    """The identity on any number of inputs. `hook_fn` gets a tuple of their gradients, and may return others."""

    def __init__(self, hook_fn: Callable[[tuple[Tensor, ...]], Any], cell_id: str = "") -> None:
        super().__init__()
        if not callable(hook_fn):
            raise TypeError(f"For 'HookBackward', 'hook_fn' must be a function, but got {summarize(hook_fn)}.")
        self._hook_fn = hook_fn
        self.cell_id = cell_id

    def __call__(self, *inputs: Any) -> Any:
        return intercept(inputs[0] if len(inputs) == 1 else inputs, self._hook_fn)
