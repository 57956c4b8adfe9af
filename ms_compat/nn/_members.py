"""How a Cell keeps its Parameters and children, so that MindSpore code and torch see the same ones."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

import torch

from ms_compat._core import device, placement, slot, tree
from ms_compat._core.errors import summarize
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import Fixed

_TORCH_REGISTRIES = ("_parameters", "_modules", "_buffers")


class _TiedParameters(dict[str, Any]):
    """`Module._parameters`. When torch reads an entry, its owner is drawn. When it swaps one, the owner follows."""

    _shown: Mapping[str, torch.Tensor | None] = {}

    def __init__(self, owners: dict[str, Parameter], entries: Any = ()) -> None:
        super().__init__(entries)
        self.owners = owners

    def tie(self, name: str) -> None:
        owner = self.owners[name]
        super().__setitem__(name, owner._p if owner._recipe is None else owner._form)

    @contextlib.contextmanager
    def showing(self, entries: Mapping[str, torch.Tensor | None]) -> Iterator[None]:
        """A block in which torch reads `entries` in place of those of the same names, which are then not drawn."""
        self._shown = entries
        try:
            yield
        finally:
            del self._shown

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in self.owners and value is not None:
            slot.hold(self.owners[name], value)

    def __getitem__(self, name: str) -> Any:
        entry, owner = super().__getitem__(name), self.owners.get(name)
        if entry is None or owner is None:
            return entry
        if name in self._shown:
            return self._shown[name]
        super().__setitem__(name, owner._p)
        return owner._p

    def __iter__(self) -> Iterator[str]:
        return super().__iter__()  # with this, `dict(registry)` goes through `__getitem__`

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def items(self) -> Any:
        return self.copy().items()

    def values(self) -> Any:
        return self.copy().values()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.owners, dict(super().items()))


class _TiedBuffers(dict[str, Any]):
    """`Module._buffers`, likewise. A write may give a Tensor a new torch tensor, so reads look at the owners first."""

    def __init__(self, owners: dict[str, Tensor], entries: Any = ()) -> None:
        super().__init__(entries)
        self.owners = owners

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in self.owners and value is not None:
            self.owners[name]._t = value

    def __getitem__(self, name: str) -> Any:
        return self.owners[name]._t if name in self.owners else super().__getitem__(name)

    def items(self) -> Any:
        self.update({name: owner._t for name, owner in self.owners.items()})
        return super().items()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.owners, dict(self))


class _Children(MutableMapping[str, Any]):
    """`Cell._cells`, through which users' code replaces layers."""

    def __init__(self, cell: Members) -> None:
        self._cell = cell

    def __getitem__(self, name: str) -> Any:
        return self._cell._modules[name]

    def __setitem__(self, name: str, child: Any) -> None:
        self._cell._welcome(child)
        self._cell._set_child(name, child)

    def __delitem__(self, name: str) -> None:
        delattr(self._cell, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._cell._modules)

    def __len__(self) -> int:
        return len(self._cell._modules)


def join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def forget(name: str, *registries: dict[str, Any]) -> None:
    for registry in registries:
        registry.pop(name, None)


class Members(torch.nn.Module):
    """The attribute rules of a Cell.

    Members are in the instance's `__dict__` as well as in torch's registries. That makes them quick to read, and
    lets them take names that Module uses for methods, such as `modules` or `eval`.
    """

    _moved_to: torch.device | None = None
    """The device that `to` has moved this Cell to, if that is not the program's. It is the default during a call."""

    def __init__(self, auto_prefix: bool) -> None:
        super().__init__()
        self._params: dict[str, Parameter] = {}
        self._parameters: dict[str, Any] = _TiedParameters(self._params)
        self._buffers: _TiedBuffers = _TiedBuffers({})
        self._auto_prefix = auto_prefix
        self._unnamed_count = 0

    @property
    def _cells(self) -> _Children:
        return _Children(self)

    def parameters_and_names(self, name_prefix: str = "", expand: bool = True) -> Iterator[tuple[str, Parameter]]:
        raise NotImplementedError

    def _name_parameters(self, child: torch.nn.Module, prefix: str) -> None:
        raise NotImplementedError

    def _welcome(self, child: torch.nn.Module | None) -> None:
        """A torch Module begins in training and a Cell in evaluation, so the Module takes this Cell's mode."""
        if child is not None and not isinstance(child, Members):
            child.train(bool(self.training))

    def __setattr__(self, name: str, value: Any) -> None:
        attributes = vars(self)
        old = attributes.get(name)
        if name in _TORCH_REGISTRIES and not isinstance(value, dict):
            raise AttributeError(f"For {type(self).__name__!r}, torch reserves the attribute {name!r}. Rename it.")
        if "_params" not in attributes:
            if isinstance(value, Parameter | ParameterTuple | torch.nn.Module):
                raise AttributeError(f"For {type(self).__name__!r}, call super().__init__() before setting {name!r}.")
            object.__setattr__(self, name, value)
        elif isinstance(value, Parameter):
            forget(name, self._modules)
            self._set_parameter(name, value)
            attributes[name] = value
        elif isinstance(value, torch.nn.Module):
            if isinstance(old, Parameter):
                forget(name, self._params, self._parameters)
            if type(member := getattr(type(self), name, None)) is Fixed:
                member.check(self, value)
            self._welcome(value)
            self._name_parameters(value, f"{name}.")
            self._set_child(name, value)
        elif isinstance(old, Parameter):
            self._overwrite_parameter(name, old, value)
        elif name in self._modules:
            if value is not None:
                raise TypeError(f"For {type(self).__name__!r}, {name!r} must be a Cell, but got {summarize(value)}.")
            self._set_child(name, None)
        elif name in self._buffers and (name in self._buffers.owners or isinstance(value, Tensor)):
            self._overwrite_buffer(name, value)
        elif isinstance(value, torch.Tensor) or name in self._buffers:
            super().__setattr__(name, value)
        else:
            if isinstance(value, Tensor):
                value._is_member = True
            elif isinstance(value, list | tuple) and value and all(isinstance(item, Parameter) for item in value):
                self._adopt_sequence(value)
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        # The members of a ParameterTuple can be read by their own names.
        parameters = vars(self).get("_params", ())
        return parameters[name] if name in parameters else super().__getattr__(name)

    def __delattr__(self, name: str) -> None:
        if name in self._params or name in self._modules:
            forget(name, vars(self), self._params, self._parameters, self._modules)
        elif name in self._buffers.owners:
            forget(name, vars(self), self._buffers.owners, self._buffers)
        else:
            super().__delattr__(name)

    def add_module(self, name: str, module: torch.nn.Module | None) -> None:
        setattr(self, name, module)

    def _set_parameter(self, name: str, parameter: Parameter) -> None:
        if parameter._is_unnamed:
            parameter.name = name
        self._params[name] = parameter
        vars(self)["_parameters"].tie(name)

    def _set_child(self, name: str, child: torch.nn.Module | None) -> None:
        vars(self)[name] = self._modules[name] = child

    def _overwrite_parameter(self, name: str, parameter: Parameter, value: Any) -> None:
        """`self.p = self.p + 1` writes to the Parameter, and does not replace it."""
        if value is None:
            forget(name, self._params, self._parameters)
            vars(self)[name] = None
        elif isinstance(value, torch.nn.Parameter):
            self._parameters[name] = value
        elif isinstance(value, Tensor):
            parameter.set_data(value)
        else:
            raise TypeError(f"For {type(self).__name__!r}, {name!r} must be a Tensor, but got {summarize(value)}.")

    def _overwrite_buffer(self, name: str, value: Any) -> None:
        if isinstance(value, torch.Tensor):
            self._buffers[name] = value
        else:
            self.register_buffer(name, value, name not in self._non_persistent_buffers_set)

    def _adopt_sequence(self, parameters: Any) -> None:
        """A ParameterTuple registers its members under their own names. A plain list or tuple only names them."""
        registers = isinstance(parameters, ParameterTuple)
        for parameter in parameters:
            if parameter.name == "Parameter" or (registers and parameter._is_unnamed):
                self._unnamed_count += 1
                parameter.name = f"Parameter${self._unnamed_count}"
        ParameterTuple(parameters)  # refuses two of one name
        if registers:
            for parameter in parameters:
                self._set_parameter(parameter.name, parameter)

    def _undrawn_forms(self) -> dict[str, torch.Tensor]:
        return {name: parameter._form for name, parameter in self._params.items() if parameter._recipe is not None}

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> Any:
        """What `to`, `half` and their kin come to. It draws nothing, and a move takes the plain Tensors along."""
        here = self._moved_to or device.of_program()
        sample = fn(torch.empty(0, device=here))
        hidden = () if sample.is_cpu and sample.is_shared() else self._undrawn_forms()
        with vars(self)["_parameters"].showing(dict.fromkeys(hidden)):
            super()._apply(fn, recurse)
        for parameter in self._params.values():
            if parameter._recipe is not None:
                slot.convert(parameter, fn)
        if sample.device != here:
            self._moved_to = None if sample.device == device.of_program() else placement.using(sample.device)
            for x in tree.leaves([v for name, v in vars(self).items() if name not in _TORCH_REGISTRIES], Tensor):
                if not isinstance(x, Parameter) or not x.is_meta:
                    placement.move(x, sample.device)
        return self
