"""The base of the operator classes, and what users need to write their own."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from ms_compat._core.state import state
from ms_compat.autodiff import constexpr as constexpr
from ms_compat.autodiff._custom import call_with_bprop

F = TypeVar("F", bound=Callable[..., Any])

_COMPILER_ATTRS = ("primitive_target", "side_effect_io", "side_effect_mem", "fusion", "recompute")


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("ms_compat.")


class Primitive:
    """An operator as an object: its settings go to the constructor, and its operands to the call.

    A user's subclass computes in `__call__`, and may define `bprop(self, *inputs, out, dout)` for its gradient.
    """

    __primitive_flag__ = True

    def __init__(self, name: str | None = None) -> None:
        self.name = name or type(self).__name__

    def __init_subclass__(cls) -> None:
        if not _is_ours(cls):
            cls.__call__ = _honouring_bprop(inspect.getattr_static(cls, "__call__"))  # type: ignore[method-assign]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"The primitive {self.name!r} has no kernel in ms_compat. Define its '__call__'.")

    @property
    def attrs(self) -> dict[str, Any]:
        """The settings."""
        return {key: value for key, value in vars(self).items() if key != "name" and not key.startswith("_")}

    def add_prim_attr(self, name: str, value: Any) -> Primitive:
        """Set an attribute. The settings that an operator's constructor has checked cannot change."""
        if _is_ours(type(self)) and name not in _COMPILER_ATTRS:
            raise NotImplementedError(f"For {self.name!r}, ms_compat cannot set {name!r}. Pass it to the constructor.")
        setattr(self, name, value)
        return self

    def init_prim_io_names(self, inputs: list[str], outputs: list[str]) -> None:
        """Record the names of the operands and results."""
        self._io_names = inputs, outputs

    def recompute(self, mode: bool = True) -> Primitive:
        """A hint for the compiler. To save memory here, call `recompute` on a Cell."""
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.attrs.items())
        return f"Prim[{self.name}]<{settings}>" if settings else f"Prim[{self.name}]"


class PrimitiveWithInfer(Primitive):
    """The base for users' operators. One with no `__call__` of its own computes in `infer_value`."""

    def infer_value(self, *args: Any) -> Any:
        return None

    def __call__(self, *args: Any) -> Any:
        value = self.infer_value(*args)
        return super().__call__(*args) if value is None else value


PrimitiveWithCheck = PrimitiveWithInfer


def _honouring_bprop(method: Any) -> Any:
    def __call__(self: Primitive, *args: Any, **kwargs: Any) -> Any:
        forward, bprop = method.__get__(self, type(self)), getattr(self, "bprop", None)
        if bprop is None or (state.tape is None and not state.taylor):
            return forward(*args, **kwargs)
        return call_with_bprop(forward, bprop, args, kwargs)

    return __call__


def prim_attr_register(init: F) -> F:
    """Decorates the `__init__` of a Primitive: it names the operator, and makes each argument an attribute."""
    signature = inspect.signature(init)

    @functools.wraps(init)
    def __init__(self: Primitive, *args: Any, **kwargs: Any) -> None:
        Primitive.__init__(self)
        bound = signature.bind(self, *args, **kwargs)
        bound.apply_defaults()
        vars(self).update(list(bound.arguments.items())[1:])
        init(self, *args, **kwargs)

    return __init__  # type: ignore[return-value]


class _BpropGetters:
    def register(self, primitive: type[Primitive]) -> Callable[[F], F]:
        """Decorates a function that takes an instance of a user's `primitive`, and returns its `bprop`."""
        if _is_ours(primitive):
            raise NotImplementedError(f"ms_compat cannot change the gradient of {primitive.__name__}. Subclass it.")

        def add(getter: F) -> F:
            primitive.bprop = property(getter)  # type: ignore[attr-defined]
            return getter

        return add


bprop_getters = _BpropGetters()
