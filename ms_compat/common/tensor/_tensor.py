"""How a Tensor is made, described and copied."""

from __future__ import annotations

import copy
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.utils.hooks import RemovableHandle

from ms_compat._core import aliasing, arrays, changes, checks, declare, placement, slot, tree
from ms_compat._core.aliasing import wrap_copy, wrap_view
from ms_compat._core.base import (
    ParameterBase,
    TensorBase,
    rebind,
    register_tensor_class,
    unwrap,
    unwrap_exact,
    wrap,
)
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api, summarize
from ms_compat._core.integer_tape import differentiable
from ms_compat._core.old_calls import renamed
from ms_compat._core.state import state
from ms_compat.common.symbol import Symbol
from ms_compat.common.tensor import _undrawn
from ms_compat.common.tensor._methods import Methods
from ms_compat.common.tensor._printing import tensor_repr


@declare.no_effect("const_arg internal", "They are for MindSpore's compiler")
@declare.refused(
    "Strings, and computing with a Tensor whose shape has unknown lengths, which only describes an input (TypeError)"
)
class Tensor(Methods):
    """An array of numbers with MindSpore's interface, over a torch tensor.

    It is made from `input_data`, which is copied, or from `shape`, `dtype` and an Initializer in `init`.
    """

    __slots__ = ()

    init: Callable[[np.ndarray], Any] | None = None
    const_arg = False

    @api
    def __init__(
        self,
        input_data: Any = None,
        dtype: Type | None = None,
        shape: Ints | None = None,
        init: Callable[[np.ndarray], Any] | None = None,
        const_arg: bool = False,
        device: str | None = None,
        *,
        internal: bool = False,
    ) -> None:
        if device is not None:
            with placement.on(device):
                Tensor.__init__(self, input_data, dtype, shape, init, const_arg)
            return
        if const_arg is not False:
            self.set_const_arg(const_arg)
        if input_data is None and init is None and dtype is not None and (lengths := _unknown_lengths(shape)):
            self.__class__ = Placeholder
            vars(self).update(_shape=lengths, _dtype=checks.instance("dtype", dtype, Type))
        elif shape is not None or init is not None:
            if input_data is not None or shape is None or dtype is None:
                raise ValueError("give either 'input_data', or both 'shape' and 'dtype' with an optional 'init'.")
            if _unknown_lengths(shape):
                raise ValueError(f"'shape' must have no unknown length when there is an 'init', but got {shape}.")
            values = checks.integers("shape", shape, at_least=0), checks.instance("dtype", dtype, Type), init
            if type(self) is Tensor and (recipe := _undrawn.recipe_for(*values)) is not None:
                self.__class__, self._recipe = Undrawn, recipe
            else:
                self._t = _undrawn.filled(*values)
            self.init = init
        elif isinstance(input_data, TensorBase | torch.Tensor):
            t = unwrap_exact(input_data)
            shares = isinstance(input_data, torch.Tensor) or changes.tensor_of_a_tensor_is_a_view.holds
            t = t.to(state.device, torch_dtype(dtype, t.dtype))
            aliasing.become(self, (wrap_view if shares else wrap_copy)(t, input_data))
        else:
            self._t = arrays.from_data(input_data, None if dtype is None else torch_dtype(dtype))

    @staticmethod
    @api
    def from_numpy(array: np.ndarray) -> Tensor:
        """A Tensor that shares memory with `array`, if that is contiguous and the device is the CPU."""
        return wrap(arrays.from_numpy(checks.instance("array", array, np.ndarray), copy=False))

    @property
    def has_init(self) -> bool:
        """Whether this came from an initializer and `init_data` has not been called."""
        return self.init is not None

    def value(self) -> Tensor:
        return self

    @api
    def set_const_arg(self, const_arg: bool = True) -> Tensor:
        """Tell MindSpore's compiler that this argument never changes."""
        self.const_arg = checks.flag("const_arg", const_arg)
        return self

    @api
    def set_dtype(self, dtype: Type) -> Type:
        """Convert this tensor to `dtype`."""
        target = torch_dtype(dtype)
        if self._recipe is not None:
            self._recipe = self._recipe.to(target, self._recipe.device)
        elif self._t.dtype is not target:
            self.assign_value(wrap(self._t.to(target)))
        return self.dtype

    @api
    def init_data(self, slice_index: None = None, shape: None = None, opt_shard_group: None = None) -> Tensor:
        """This tensor, whole. Its values were settled when it was made."""
        for name, value in {"slice_index": slice_index, "shape": shape, "opt_shard_group": opt_shard_group}.items():
            checks.unsupported(name, value)
        self.init = None
        return self

    to_tensor = init_data

    @api
    def assign_value(self, value: Tensor) -> Tensor:
        """Take the values, shape and type of `value`."""
        aliasing.replace(self, unwrap_exact(value))
        return self

    @renamed(hook_fn="hook")
    @api
    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
        """Call `hook` with this tensor's gradient. A tensor that it returns replaces that gradient."""
        if not callable(hook):
            raise TypeError(f"'hook' must be callable, but got {summarize(hook)}.")

        def on_torch_tensor(gradient: torch.Tensor) -> torch.Tensor | None:
            result = None if gradient is None else hook(wrap(gradient))
            return None if result is None else unwrap_exact(result)

        if not isinstance(self, ParameterBase) and (taped := differentiable(self._t)).requires_grad:
            return taped.register_hook(on_torch_tensor)
        self._gradient_hooks = self._gradient_hooks or OrderedDict()
        handle = RemovableHandle(self._gradient_hooks)
        self._gradient_hooks[handle.id] = on_torch_tensor
        return handle

    def copy(self) -> Tensor:
        """A tensor with the same values in memory of its own."""
        return wrap(unwrap(self).clone())

    clone = copy

    def __str__(self) -> str:
        return repr(self) if self.is_meta else str(self.asnumpy())

    def __repr__(self) -> str:
        return tensor_repr(self._t.detach())

    def __format__(self, spec: str) -> str:
        return format(self._number("be formatted with a spec"), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # As an array, a view leaves the rest of its storage behind, and any device can load it.
        array = self.asnumpy()
        return _rebuild, (type(self), array), self._attributes() or None

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        values = self._t.clone()
        twin = memo[id(self)] = object.__new__(type(self))
        rebind(twin, values)
        vars(twin).update(copy.deepcopy(self._attributes(), memo))
        return twin

    def _attributes(self) -> dict[str, Any]:
        """What the user has set on this tensor."""
        return {name: value for name, value in vars(self).items() if name not in vars(TensorBase)}

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        """torch's own functions take a Tensor, and return torch tensors."""
        args, kwargs = tree.map_leaves(unwrap_exact, (args, kwargs or {}), TensorBase)
        return function(*args, **kwargs)


register_tensor_class(Tensor)


class Undrawn(Tensor):
    """What `Tensor` makes of an initializer. It becomes a plain Tensor when its values are first read or replaced."""

    __slots__ = ()

    @classmethod
    def of(cls, recipe: slot.Recipe, init: Callable[[np.ndarray], Any] | None) -> Tensor:
        x = object.__new__(cls)
        x._recipe, x.init = recipe, init
        return x

    @property
    def _t(self) -> torch.Tensor:
        with slot.DRAWING:
            if self._recipe is not None:
                self._t = self._recipe.draw()
        return self._t

    @_t.setter
    def _t(self, t: torch.Tensor) -> None:
        vars(TensorBase)["_t"].__set__(self, t)
        self.__class__ = Tensor  # type: ignore[assignment]
        del self._recipe

    @property
    def _form(self) -> torch.Tensor:  # type: ignore[override]
        return self._t if (recipe := self._recipe) is None else recipe.form


class Placeholder(Tensor):
    """What `Tensor` makes of a shape with unknown lengths, for `Cell.set_inputs`. It has no values."""

    __slots__ = ()

    _is_placeholder = True
    _shape: tuple[int, ...]
    _dtype: Type

    @property
    def _t(self) -> torch.Tensor:  # type: ignore[override]
        raise TypeError(f"a Tensor of shape {self._shape} only describes an input, and has no values.")

    _form = _t
    shape = property(lambda self: self._shape)
    dtype = property(lambda self: self._dtype)
    ndim = property(lambda self: len(self._shape))
    size = property(lambda self: 0)

    def __repr__(self) -> str:
        return f"Tensor(shape={list(self._shape)}, dtype={self._dtype}, value=\n)"

    __str__ = __repr__

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Placeholder,), vars(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        return self


def _unknown_lengths(shape: Any) -> tuple[int, ...] | None:
    """`shape` with -1 for each unknown length, if it has any. An unknown number of axes is `(-2,)`."""
    if not isinstance(shape, tuple | list):
        return (-2,) if shape is None else None
    lengths = tuple(-1 if length is None or isinstance(length, Symbol) else length for length in shape)
    return lengths if -1 in lengths else None


@declare.no_effect("const_arg internal", "They are for MindSpore's compiler")
def tensor(
    input_data: Any = None,
    dtype: Type | None = None,
    shape: Ints | None = None,
    init: Callable[[np.ndarray], Any] | None = None,
    const_arg: bool = False,
    device: str | None = None,
    *,
    internal: bool = False,
) -> Tensor:
    """Function form of `Tensor`."""
    return Tensor(input_data, dtype, shape, init, const_arg, device)


def _rebuild(cls: type[Tensor], array: np.ndarray) -> Tensor:
    x = object.__new__(cls)
    x._t = arrays.from_numpy(array, copy=True)
    return x
