"""Layer forms of the gradient transforms."""

from collections.abc import Callable
from typing import Any

from ms_compat import autodiff
from ms_compat.nn.cell import Cell


class _Product(Cell):
    def __init__(self, fn: Callable[..., Any]) -> None:
        super().__init__()
        self.fn = fn


class Jvp(_Product):
    """Called with the inputs of `fn` and then their tangents, it returns the output and its tangent."""

    def construct(self, *args: Any) -> tuple[Any, ...]:
        return autodiff.jvp(self.fn, args[:-1], args[-1])


class Vjp(_Product):
    """Called with the inputs of `fn` and then the output's cotangent, it returns the output and the gradients."""

    def construct(self, *args: Any) -> tuple[Any, Any]:
        output, pullback = autodiff.vjp(self.fn, *args[:-1])
        gradients = pullback(args[-1])
        return output, gradients[0] if len(gradients) == 1 else gradients
