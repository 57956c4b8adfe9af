"""What users register for a Primitive, by its class or its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ms_compat import log
from ms_compat._core import changes, naming

F = TypeVar("F", bound=Callable[..., Any])


class Registry(dict[type | str, Callable[..., Any]]):
    def register(self, prim: type | str) -> Callable[[F], F]:
        def add(fn: F) -> F:
            self[prim] = fn
            return fn

        return add

    def get(self, prim_obj: Any, default: Any = None) -> Any:
        """The entry for an instance of a Primitive, or for a name."""
        keys = [prim_obj] if isinstance(prim_obj, str) else [*type(prim_obj).__mro__, getattr(prim_obj, "name", "")]
        return next((self[key] for key in keys if key in self), default)


class _Gradients(Registry):
    def register(self, prim: type | str) -> Callable[[F], F]:
        from ms_compat.ops import primitives

        kind: Any = vars(primitives).get(prim) if isinstance(prim, str) else prim
        if isinstance(kind, type) and naming.is_ours(kind):
            if kind.__name__ not in _WITHOUT_GRADIENTS and not changes.registered_bprops_replace_built_in:
                log.warning(f"{kind.__name__} keeps its built-in gradient, as it does from MindSpore 2.0 on.")
                return lambda fn: fn
            kind._honour_bprop()  # type: ignore[attr-defined]
        return super().register(prim)


_WITHOUT_GRADIENTS = ("Custom", "PyFunc")

bprop_getters = _Gradients()
"""Functions that take a Primitive, and return its `bprop`."""
bprops = _Gradients()
vm_impl_registry = Registry()
"""Functions that take a Primitive, and return a Python version of it for debugging."""


def get_bprop_fn(prim: Any) -> Callable[..., Any] | None:
    """The `bprop` that was registered for `prim`."""
    getter = bprop_getters.get(prim)
    return bprops.get(prim) if getter is None else getter(prim)


def get_vm_impl_fn(prim: Any) -> Callable[..., Any] | None:
    getter = vm_impl_registry.get(prim)
    return None if getter is None else getter(prim)
