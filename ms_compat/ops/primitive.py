"""The base of the operator classes, and what users need to write their own."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from typing_extensions import Self

from ms_compat import _split
from ms_compat._core import checks, declare, naming, parallel
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat._core.state import settings, state
from ms_compat.autodiff import constexpr as constexpr
from ms_compat.autodiff._custom import call_with_bprop
from ms_compat.ops._registries import get_bprop_fn

F = TypeVar("F", bound=Callable[..., Any])

_KERNEL_ATTRS = (
    "axis", "cast_type", "data_format", "dst_type", "format", "groups", "keep_dims", "pad_list", "pad_mode",
    "transpose_x1", "transpose_x2",
)  # fmt: skip
"""Other names under which MindSpore's kernels read their settings."""


@declare.no_effect("use_locking", "Updates take no lock")
class Primitive:
    """An operator as an object: its settings go to the constructor, and its operands to the call.

    A user's subclass computes in `__call__`, and may define `bprop(self, *inputs, out, dout)` for its gradient.
    """

    __primitive_flag__ = True

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]
    _hints: frozenset[str] = frozenset()

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        self._arguments = args, kwargs
        return self

    def __init__(self, name: str | None = None) -> None:
        self.name = name or type(self).__name__

    def __init_subclass__(cls) -> None:
        if not naming.is_ours(cls):
            cls._honour_bprop()

    @classmethod
    def _honour_bprop(cls) -> None:
        cls.__call__ = _honouring_bprop(inspect.getattr_static(cls, "__call__"))  # type: ignore[method-assign]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"The primitive {self.name!r} has no kernel in ms_compat. Define its '__call__'.")

    def _users_bprop(self) -> Callable[..., Any] | None:
        return getattr(self, "bprop", None) or get_bprop_fn(self)

    @property
    def attrs(self) -> dict[str, Any]:
        """The settings."""
        return {key: value for key, value in vars(self).items() if key != "name" and not key.startswith("_")}

    def get_attr_dict(self) -> dict[str, Any]:
        return self.attrs

    @declare.refused(
        "A setting that one of our operators does not take in its constructor. Any other name is only kept"
    )
    def add_prim_attr(self, name: str, value: Any) -> Primitive:
        """Set an attribute. If that is an argument of the constructor, the operator is set up again with it."""
        if naming.is_ours(type(self)) and name not in self._hints:
            given = inspect.signature(type(self).__init__).bind(self, *self._arguments[0], **self._arguments[1])
            if name in given.signature.parameters:
                given.arguments[name] = value
                self._arguments = given.args[1:], given.kwargs
                type(self).__init__(*given.args, **given.kwargs)
                return self
            if (name in vars(self) or name in _KERNEL_ATTRS) and vars(self).get(name) != value:
                raise NotImplementedError(f"For {self.name!r}, ms_compat cannot set {name!r}. Use the constructor.")
            self._hints = self._hints | {name}
        # Libraries set `grad_scale` when they are imported, before there is a group of processes.
        counts = name == "grad_scale" or (name == "in_strategy" and parallel.world_size() > 1)
        if counts and "_is_split" not in vars(type(self)):
            kind: Any = type(self)
            kind.__call__, kind._is_split = _honouring_strategy(inspect.getattr_static(kind, "__call__")), True
        setattr(self, name, value)
        return self

    def del_prim_attr(self, name: str) -> Primitive:
        """Remove an attribute that `add_prim_attr` added."""
        if name in self._hints or not naming.is_ours(type(self)):
            vars(self).pop(name, None)
        elif name in vars(self):
            raise NotImplementedError(f"For {self.name!r}, ms_compat cannot delete the setting {name!r}.")
        return self

    def init_prim_io_names(self, inputs: list[str], outputs: list[str]) -> None:
        """Record the names of the operands and results."""
        self._io_names = inputs, outputs

    # Hints for MindSpore's compiler and its parallel machinery. They are kept as attributes, and change no result.

    @api
    def recompute(self, mode: bool = True) -> Primitive:
        """To save memory here, call `recompute` on a Cell."""
        checks.flag("mode", mode)
        return self

    @api
    def shard(
        self, in_strategy: tuple[Any, ...] | None = None, out_strategy: tuple[Any, ...] | None = None
    ) -> Primitive:
        """Say how a split model is to cut the operands, and the results."""
        if in_strategy is None and out_strategy is not None:
            raise ValueError("'in_strategy' must be given if 'out_strategy' is.")
        for name, strategy in (("in_strategy", in_strategy), ("out_strategy", out_strategy)):
            if strategy is not None:
                self.add_prim_attr(name, checks.instance(name, strategy, tuple))
        return self

    def set_device(self, device_target: str) -> Primitive:
        return self.add_prim_attr("primitive_target", device_target)

    def set_stage(self, stage: int) -> Primitive:
        return self.add_prim_attr("stage", stage)

    def place(self, role: str, rank_id: int) -> None:
        self.add_prim_attr("ms_role", role).add_prim_attr("rank_id", rank_id)

    def set_prim_instance_name(self, instance_name: str) -> Primitive:
        return self.add_prim_attr("instance_name", instance_name)

    def set_const_prim(self, is_const: bool, /) -> None:
        self.add_prim_attr("_is_const", is_const)

    def set_const_input_indexes(self, indexes: list[int], /) -> None:
        self.add_prim_attr("_const_inputs", indexes)

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.attrs.items())
        return f"Prim[{self.name}]<{settings}>" if settings else f"Prim[{self.name}]"


class PrimitiveWithInfer(Primitive):
    """The base for users' operators. One with no `__call__` of its own computes in `infer_value`."""

    @declare.no_effect("args", "No value is inferred, unless a subclass does that")
    def infer_value(self, *args: Any) -> Any:
        return None

    def __call__(self, *args: Any) -> Any:
        value = self.infer_value(*args)
        return super().__call__(*args) if value is None else value


PrimitiveWithCheck = PrimitiveWithInfer


def _honouring_strategy(method: Any) -> Any:
    """`grad_scale` marks the `ExpandDims` of a hand-written global norm, whose input MindSpore adds up over pieces."""

    def __call__(self: Primitive, *args: Any, **kwargs: Any) -> Any:
        forward = method.__get__(self, type(self))
        if state.in_network and "in_strategy" in vars(self):
            return _split.call_with_strategy(self, forward, *args, **kwargs)
        if settings.splits and vars(self).get("grad_scale"):
            return wrap(*_split.total_over_pieces([forward(*args, **kwargs)._t]))
        return forward(*args, **kwargs)

    return __call__


def _honouring_bprop(method: Any) -> Any:
    def __call__(self: Primitive, *args: Any, **kwargs: Any) -> Any:
        forward = method.__get__(self, type(self))
        if (state.tape is None and not state.taylor) or (bprop := self._users_bprop()) is None:
            return forward(*args, **kwargs)
        return call_with_bprop(forward, bprop, args, kwargs)

    return __call__


def prim_attr_register(fn: F) -> F:
    """Decorates the `__init__` of a Primitive: it names the operator, and makes each argument an attribute."""
    signature = inspect.signature(fn)

    @functools.wraps(fn)
    def __init__(self: Primitive, *args: Any, **kwargs: Any) -> None:
        Primitive.__init__(self)
        bound = signature.bind(self, *args, **kwargs)
        bound.apply_defaults()
        vars(self).update(list(bound.arguments.items())[1:])
        fn(self, *args, **kwargs)

    return __init__  # type: ignore[return-value]


prim_arg_register = prim_attr_register
