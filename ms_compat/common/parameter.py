"""Parameter and ParameterTuple."""

from __future__ import annotations

import contextlib
import copy
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

from ms_compat import _split
from ms_compat._core import aliasing, changes, checks, declare, parallel, placement
from ms_compat._core.base import ParameterBase, wrap
from ms_compat._core.dtypes import int32, is_inexact
from ms_compat._core.errors import api, summarize
from ms_compat._core.slot import Recipe, ordinary
from ms_compat._core.state import settings, state
from ms_compat.common.initializer import Init, initializer
from ms_compat.common.tensor import Tensor
from ms_compat.common.tensor._tensor import Undrawn
from ms_compat.common.tensor._undrawn import recipe_of

_UNNAMED = "Parameter"
_serial_numbers = itertools.count(1)


@declare.no_effect("storage_format", "It is a layout of Ascend's memory")
@declare.no_effect("device", "In MindSpore it only offloads the Parameter between uses")
class Parameter(ParameterBase, Tensor):
    """A named tensor that a Cell keeps and an optimizer updates."""

    __slots__ = ()

    # For MindSpore's parallel machinery and its embedding cache. They are kept, and change no result.
    cache_enable = False
    cache_shape: Sequence[int] = ()
    comm_fusion = 1
    inited_param = None
    init_in_server = False
    is_init = False
    is_param_ps = False
    key = -1
    layerwise_parallel: bool
    parallel_optimizer: bool
    parallel_optimizer_comm_recompute = False
    pipeline_stages: tuple[int, ...] = ()
    requires_aggr = True
    sliced = False
    unique: Any = False

    _is_borrowed = False
    """Whether `_p` is a parameter or a buffer of a torch Module inside a Cell."""
    _places: tuple[tuple[dict[str, Any], str], ...] = ()
    """The registry and the key of each place where such a Module reads `_p`."""
    _lent: torch.Tensor | None = None
    """What those places hold instead, while a transform has this Parameter as a target."""
    _renamer: Callable[[], None] | None = None
    """What gives this Parameter its name, if its container has put that off."""

    _accumulator: Parameter | None = None
    """The clone to which MindSpore's compiler adds the gradient of each micro-batch. It goes by the clone's name."""
    _deferred: Callable[[np.ndarray], Any] | None = None
    """Its initializer, if it was made under `no_init_parameters`."""

    @api
    def __init__(
        self,
        default_input: Tensor | np.ndarray | list[Any] | float,
        name: str | None = None,
        requires_grad: bool = True,
        layerwise_parallel: bool = False,
        parallel_optimizer: bool = True,
        storage_format: str = "",
        device: str | None = None,
    ) -> None:
        checks.instance("default_input", default_input, Tensor, np.ndarray, list, int, float)
        checks.one_of("device", device, (None, "CPU", "Remote"))
        if (recipe := recipe_of(default_input)) is not None:
            self._recipe = recipe
        elif not isinstance(default_input, Tensor):
            self._take(Tensor(default_input, int32 if isinstance(default_input, int) else None)._t)
        elif default_input._recipe is not None:
            self._recipe = default_input._recipe
        elif default_input.has_init and not isinstance(default_input, Parameter):
            self._take(default_input._t)  # fresh from an initializer, so there is no need for a copy
        else:
            self._take(default_input._t.detach().to(state.device, copy=True, memory_format=torch.contiguous_format))
        if isinstance(default_input, Tensor) and not isinstance(default_input, Parameter) and default_input.has_init:
            if state.defers_init:
                self._deferred = default_input.init
            default_input.init_data()
        self.name = name
        self.requires_grad = requires_grad
        self.layerwise_parallel = checks.flag("layerwise_parallel", layerwise_parallel)
        self.parallel_optimizer = checks.flag("parallel_optimizer", parallel_optimizer)

    def _take(self, values: torch.Tensor) -> None:
        self._p = torch.nn.Parameter(ordinary(values), requires_grad=False)

    @classmethod
    def _later(cls, recipe: Recipe, name: str) -> Parameter:
        return cls(Undrawn.of(recipe, None), name)

    @classmethod
    def _around(cls, values: Tensor, name: str) -> Parameter:
        """A Parameter that takes over the memory of `values`."""
        parameter = cls(0.0, name)
        parameter._p = torch.nn.Parameter(values._t, requires_grad=is_inexact(values._t.dtype))
        return parameter

    @classmethod
    def _borrowing(cls, tensor: torch.Tensor, name: str) -> Parameter:
        parameter = cls(0.0, name, requires_grad=False)
        parameter._p, parameter._is_borrowed = tensor, True
        return parameter

    @contextlib.contextmanager
    def _lending(self, stand_in: torch.Tensor) -> Iterator[None]:
        """Have the torch Modules that read `_p` read `stand_in`, as `torch.func.functional_call` would."""
        outer, held = self._lent, self._p if self._lent is None else self._lent
        if outer is not None and id(self) not in (state.tape or ()):
            raise RuntimeError(f"Two threads cannot both take a gradient of {self.name!r}, a weight of a torch Module.")
        places = [(registry, key) for registry, key in self._places if key in registry and registry[key] is held]
        if self._is_borrowed and not places:
            raise RuntimeError(f"A torch Module has replaced its weight {self.name!r}. List the Parameters again.")
        if stand_in.requires_grad and not isinstance(self._p, torch.nn.Parameter):
            places = []  # a buffer has no gradient, and torch's kernels refuse one that asks for it
        self._lent = stand_in if places else outer
        for registry, key in places:
            registry[key] = stand_in
        try:
            yield
        finally:
            self._lent = outer
            for registry, key in places:
                if registry[key] is stand_in:
                    registry[key] = held

    @property
    def name(self) -> str:
        self._await_name()
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        self._await_name()
        if name is not None and not isinstance(name, str):
            raise ValueError(f"For 'Parameter', 'name' must be a str or None, but got {summarize(name)}.")
        suffix = f"#{next(_serial_numbers)}" if not name and changes.numbers_unnamed_parameters.holds else ""
        self._name = (name or "").strip() or _UNNAMED + suffix

    def _await_name(self) -> None:
        if (renamer := self._renamer) is not None:
            del self._renamer
            renamer()

    @property
    def _is_unnamed(self) -> bool:
        return self.name.partition("#")[0] == _UNNAMED

    @property
    def requires_grad(self) -> bool:
        # torch refuses the flag on integers, so theirs is kept here.
        return self._p.requires_grad if self._recipe is None and is_inexact(self._p.dtype) else self._requires_grad

    @requires_grad.setter
    @api
    def requires_grad(self, value: bool) -> None:
        self._requires_grad = checks.flag("requires_grad", value)
        if self._recipe is None:
            self._p.requires_grad_(value and is_inexact(self._p.dtype))

    @property
    def init(self) -> Callable[[np.ndarray], Any] | None:
        return None if self._recipe is None else self._deferred

    @init.setter
    def init(self, value: Callable[[np.ndarray], Any] | None) -> None:
        self._deferred = value

    @property
    def init_mode(self) -> Tensor | None:
        """While `has_init` holds, a Tensor with the values that this Parameter will have."""
        return None if self._recipe is None or self.init is None else Undrawn.of(self._recipe, self.init)

    @init_mode.setter
    def init_mode(self, value: Tensor | None) -> None:
        if value is None:
            self._deferred = None
        elif self.has_init:
            self.set_data(value)

    @property
    def data(self) -> Parameter:
        return self

    @data.setter
    def data(self, value: Tensor) -> None:
        self.assign_value(value)

    def value(self) -> Tensor:
        """The present value, which later updates leave alone."""
        return wrap(self._t.clone())

    @api
    def set_data(self, data: Tensor | float, slice_shape: bool = False) -> Parameter:
        """Take the values of `data`, in this Parameter's type."""
        checks.instance("data", data, Tensor, int, float, bool)
        may_cut = settings.splits and not state.in_network and (slice_shape or self._layout is not None)
        if may_cut and isinstance(data, Tensor) and _split.load(self, data):
            return self
        dtype = self._form.dtype
        if isinstance(data, float) and not is_inexact(dtype):
            raise TypeError(f"'data' must not be a float, since {self.name!r} has type {self.dtype}.")
        new = data if isinstance(data, Tensor) else Tensor(data, self.dtype)
        if not slice_shape and new.shape != self.shape and not changes.set_data_takes_any_shape:
            checks.shape_is("data", new._form, self.shape)
        is_wider = new.dtype is not self.dtype and torch.promote_types(new._form.dtype, dtype) is not dtype
        if is_wider and not changes.set_data_narrows:
            raise TypeError(f"'data' must fit in {self.dtype}, the type of {self.name!r}, but got {summarize(data)}.")
        self._replace_values(new)
        return self

    def _replace_values(self, new: Tensor) -> None:
        """Take the values of `new`, in this Parameter's type. If neither has been drawn, neither is."""
        if new._recipe is not None and not new.is_meta and aliasing.is_never_drawn(self):
            self._recipe = new._recipe.to(self._form.dtype, placement.of(self))
            if not new.has_init:
                self._deferred = None
        else:
            aliasing.replace(self, new._t.to(self._form.dtype))

    def assign_value(self, value: Tensor) -> Parameter:
        trainable = self.requires_grad
        super().assign_value(value)
        self.requires_grad = trainable
        return self

    @api
    def add_pipeline_stage(self, stage: int) -> None:
        self.pipeline_stages += (checks.integer("stage", stage, at_least=0),)

    @declare.no_effect("init_in_server", "There is no parameter server")
    def set_param_ps(self, init_in_server: bool = False) -> None:
        """Mark this Parameter for a parameter server. Without one it stays where it is."""

    @declare.no_effect("set_sliced", "A split model is cut at its first call")
    def init_data(self, layout: None = None, set_sliced: bool = False) -> Parameter:  # type: ignore[override]
        """This Parameter, whose values were settled when it was made."""
        checks.unsupported("layout", layout)
        self.init_mode = None
        return self

    def clone(self, init: Init = "same") -> Parameter:
        """A Parameter like this one, with its values or with those of `init`."""
        with placement.at(placement.of(self)):
            values = self if isinstance(init, str) and init == "same" else initializer(init, self.shape, self.dtype)
            twin = Parameter(values, self.name, self.requires_grad, self.layerwise_parallel, self.parallel_optimizer)
        if twin.dtype is not self.dtype:
            twin.set_dtype(self.dtype)
        if parallel.world_size() > 1:
            _split.follow(twin, self)
        return twin

    def copy(self) -> Parameter:
        """`clone`, with the same values."""
        return self.clone()

    def __repr__(self) -> str:
        return (
            f"Parameter (name={self.name}, shape={self.shape}, dtype={self.dtype}, requires_grad={self.requires_grad})"
        )

    __str__ = __repr__

    def __reduce__(self) -> tuple[Any, ...]:
        self._await_name()
        values = self._p  # a recipe cannot be pickled
        return object.__new__, (type(self),), {**self._own_attributes(), "_p": values}

    def _own_attributes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_accumulator", "_clones", "_leader")}

    def __copy__(self) -> Parameter:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        self._await_name()
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(self._own_attributes(), memo))
        return twin


class ParameterTuple(tuple[Parameter, ...]):
    """A tuple of Parameters with distinct names."""

    def __new__(cls, iterable: Iterable[Parameter]) -> ParameterTuple:
        parameters = super().__new__(cls, iterable)
        by_name: dict[str, Parameter] = {}
        for item in parameters:
            if not isinstance(item, Parameter):
                raise TypeError(f"For 'ParameterTuple', each item must be a Parameter, but got {summarize(item)}.")
            if by_name.setdefault(item.name, item) is not item:
                raise ValueError(f"For 'ParameterTuple', two Parameters are named {item.name!r}. Rename one of them.")
        return parameters

    def clone(self, prefix: str, init: Init = "same") -> ParameterTuple:
        """Clones of the Parameters, each named `prefix.name`."""
        clones = [parameter.clone(init) for parameter in self]
        for parameter, clone in zip(self, clones, strict=True):
            clone.name = f"{prefix}.{clone.name}"
            if prefix == "accu_grads" and parallel.is_automatic():
                parameter._accumulator = clone
        return ParameterTuple(clones)
