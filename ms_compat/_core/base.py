"""The boundary between MindSpore tensors and torch tensors."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core.slot import DrawnOnFirstRead, Recipe
from ms_compat._core.state import open_tapes, settings, state
from ms_compat._core.torch_internals import is_wrapped

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class TensorBase:
    """What the layers below `common` know of a Tensor: it holds a torch tensor."""

    __slots__ = ("__dict__", "__weakref__", "_t")

    _t: torch.Tensor

    _form: torch.Tensor
    """A tensor with the shape and the type of `_t`. Reading it draws nothing."""

    _recipe: Recipe | None = None
    """The values, if they have not been drawn yet."""

    # These belong to `aliasing`.
    _origin: tuple[TensorBase, Any, int] | None = None
    """The tensor and index that gave this one, so that `a[i][j] = v` reaches `a`; and the length of that chain."""
    _root: TensorBase | None = None
    """The tensor that this is a view of."""
    _is_cut = False
    """Whether no gradient passes from this view to its root."""
    _views: list[weakref.ref[TensorBase]] | None = None
    _views_limit = 16
    """The length at which `_views` is rid of the dead."""
    _is_written_in_parts = False

    _gradient_hooks: dict[int, Any] | None = None
    """What `register_hook` was given while this tensor was off the tape."""

    _is_member = False
    """Whether a Cell holds this tensor as an attribute."""

    _is_assigned = False
    """Whether `_t` was replaced where MindSpore writes in place. A graph that holds this as a constant sees that."""

    _has_sparse_gradient = False
    """Whether an operator has read this table whose gradient is a RowTensor in MindSpore."""

    _is_cached = False
    """Whether these keys have been written to a paged cache, which makes attention to them that of a prompt."""

    _is_placeholder = False
    """Whether this only describes a tensor, so that reading `_t` raises."""


TensorBase._form = vars(TensorBase)["_t"]


class ParameterBase(TensorBase):
    """A tensor that owns a `torch.nn.Parameter`. What `_t` hands out decides what is taped."""

    __slots__ = ()

    _p: torch.Tensor = DrawnOnFirstRead()  # type: ignore[assignment]
    _is_member = True
    requires_grad: bool

    # These belong to `_split`.
    _layout: Any = None
    """Which piece `_p` is, once a split model has used this Parameter."""
    _leader: weakref.ref[ParameterBase] | None = None
    """The Parameter that this is a clone of, if that had no layout then."""

    @property
    def _form(self) -> torch.Tensor:  # type: ignore[override]
        if (recipe := self._recipe) is not None:
            return recipe.form
        if self._layout is not None and state.in_network:
            return self._p.new_empty(self._layout.shape, device="meta")
        return self._p if state.tape is None else self._t  # under `vmap`, that lacks an axis

    def _hand_out(self, as_stored: bool = False) -> torch.Tensor:
        if settings.splits and not as_stored:
            return splitting.handed_out(self)
        tape = state.tape
        if tape is not None:
            stand_in = tape.get(id(self))
            if stand_in is not None:
                return stand_in
            if state.live:
                return self._p
        elif open_tapes:
            return self._for_another_thread()
        return self._p.detach()

    _t = property(_hand_out)

    def _for_another_thread(self) -> torch.Tensor:
        """This thread may be the helper of any that is taking a gradient, so it gets a value on all their tapes."""
        innermost = {tape.thread: tape for tape in list(open_tapes.values()) if id(self) in tape}
        value = self._p.detach()
        for tape in innermost.values():
            stand_in = tape[id(self)]
            if is_wrapped(stand_in):
                tape.missed = True
            else:
                value = value + (stand_in - stand_in.detach())
        return value


class splitting:
    """What `_split` does for a Parameter. It fills this in."""

    handed_out: Callable[[ParameterBase], torch.Tensor]
    to_store: Callable[[ParameterBase, torch.Tensor | None], torch.Tensor]
    """Its piece of a value that the network writes to it. With no value, all that the network may write to."""


class NotATensor(TypeError):
    """Raised by `unwrap`. `errors.api` works out which argument held `value`."""

    def __init__(self, value: object) -> None:
        super().__init__(f"expected a Tensor, but got {type(value).__name__}.")
        self.value = value


_new = object.__new__
_tensor_class: type[Tensor]


def register_tensor_class(cls: type[Tensor]) -> None:
    """Tell `wrap` what to build."""
    global _tensor_class
    _tensor_class = cls


def wrap(t: torch.Tensor) -> Tensor:
    x = _new(_tensor_class)
    x._t = t
    if (made := state.made) is not None:
        made.append(weakref.ref(x))
    return x


def rebind(x: TensorBase, t: torch.Tensor) -> None:
    """Make `x` hold `t`. As after `wrap`, a gradient transform can then find `x` to take it off the tape."""
    x._t = t
    if (made := state.made) is not None:
        made.append(weakref.ref(x))


def wrap_all(ts: Iterable[torch.Tensor]) -> tuple[Tensor, ...]:
    return tuple([wrap(t) for t in ts])


def unwrap_exact(x: object) -> torch.Tensor:
    """The torch tensor in `x`, in its own type."""
    if isinstance(x, TensorBase):
        return x._t
    if isinstance(x, torch.Tensor):
        return x
    raise NotATensor(x)


def form_of(x: object) -> torch.Tensor:
    """`unwrap_exact`, for its shape and type alone."""
    return x._form if isinstance(x, TensorBase) else unwrap_exact(x)


def unwrap(x: object) -> torch.Tensor:
    """The torch tensor in `x`, as an operator sees it.

    Under `Cell.to_float`, eager MindSpore casts every floating operand. A graph casts only Parameters, the
    Cell's other tensors, and its inputs on entry. As there, an operand on another device is fetched.
    """
    t = x._t if isinstance(x, TensorBase) else unwrap_exact(x)
    if settings.several_devices and (place := state.device) is not None and not t.is_meta:
        t = t.to(place)
    precision = state.precision
    if precision is None or not t.is_floating_point():
        return t
    return t.to(precision) if not state.graph or state.amp_strategy or getattr(x, "_is_member", False) else t


def unwrap_optional(x: object) -> torch.Tensor | None:
    return None if x is None else unwrap(x)


def to_torch(x: TensorBase) -> torch.Tensor:
    """The torch tensor in `x`, without a copy. For a Parameter, its `torch.nn.Parameter`, or that on the tape."""
    if isinstance(x, ParameterBase) and state.tape is None:
        return x._p
    if not isinstance(x, TensorBase):
        raise TypeError(f"For 'to_torch', 'x' must be a Tensor, but got {type(x).__name__}.")
    return x._t


def from_torch(t: torch.Tensor) -> Tensor:
    """A Tensor over `t`, without a copy and without leaving torch's tape."""
    if not isinstance(t, torch.Tensor):
        raise TypeError(f"For 'from_torch', 't' must be a torch.Tensor, but got {type(t).__name__}.")
    return wrap(t)
