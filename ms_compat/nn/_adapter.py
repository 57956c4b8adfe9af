"""A Cell as a plain torch Module.

torch's tools read `module.weight` and expect a torch tensor, where a Cell has a Parameter. So each Cell has a twin with
the same tensors under the same names, and the twins of its children. A twin reads and writes through to its Cell.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase, to_torch, unwrap_exact, wrap
from ms_compat._core.errors import api
from ms_compat.nn.cell import Cell

_REGISTRIES = ("_parameters", "_buffers", "_modules")
_SHARED = (
    "_non_persistent_buffers_set", "_state_dict_hooks", "_state_dict_pre_hooks", "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)  # fmt: skip


class _Registry(dict[str, Any]):
    """One of a twin's registries, as it is now. What torch stores here goes to the Cell."""

    def __init__(self, entries: dict[str, Any], store: Callable[[str, Any], None]) -> None:
        super().__init__(entries)
        self._store = store

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self._store(name, value)


class CellModule(torch.nn.Module):
    """What `as_module` returns.

    A Parameter that has never been trainable here is a buffer, as statistics are in torch. Sharding would lose the
    forward pass's writes to it.
    """

    _cell: Cell
    _trained: set[str]

    def __init__(self, cell: Cell) -> None:
        own = vars(torch.nn.Module()) | {name: vars(cell)[name] for name in _SHARED}
        vars(self).update(own, _cell=cell, _trained=set(), training=bool(cell.training))
        self._weights()

    def _weights(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The Cell's parameters, as those that are parameters here and those that are buffers."""
        cell = self._cell
        self._trained.update(name for name, parameter in cell._params.items() if parameter.requires_grad)
        weights = dict(cell._parameters.items())
        return weights, {name: weights.pop(name) for name in cell._params if name not in self._trained}

    @property
    def _parameters(self) -> _Registry:  # type: ignore[override]
        return _Registry(self._weights()[0], self._cell._parameters.__setitem__)

    @property
    def _buffers(self) -> _Registry:  # type: ignore[override]
        return _Registry(self._weights()[1] | dict(self._cell._buffers.items()), self._store_buffer)

    @property
    def _modules(self) -> _Registry:  # type: ignore[override]
        children = {name: as_module(x) if isinstance(x, Cell) else x for name, x in self._cell._modules.items()}
        return _Registry(children, self._store_child)

    def _store_buffer(self, name: str, t: torch.Tensor | None) -> None:
        (self._cell._parameters if name in self._cell._params else self._cell._buffers)[name] = t

    def _store_child(self, name: str, child: torch.nn.Module | None) -> None:
        self._cell._set_child(name, child._cell if isinstance(child, CellModule) else child)

    def _registry_of(self, name: str) -> _Registry | None:
        registries = (getattr(self, kind) for kind in _REGISTRIES if "_cell" in vars(self))
        return next((registry for registry in registries if name in registry), None)

    def __getattr__(self, name: str) -> Any:
        return super().__getattr__(name) if (registry := self._registry_of(name)) is None else registry[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if (registry := self._registry_of(name)) is not None:
            registry[name] = value
        elif isinstance(value, torch.nn.Module | torch.nn.Parameter):
            setattr(self._cell, name, value)
        else:
            object.__setattr__(self, name, value)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        with _through_hooked_twins(self):
            if tree.holds((args, kwargs), TensorBase):
                return self._cell(*args, **kwargs)
            return Cell.forward(self._cell, *args, **kwargs)

    def train(self, mode: bool = True) -> CellModule:
        self._cell.set_train(mode)
        for twin in _twins(self._cell):
            twin.training = mode
        return self

    def apply(self, fn: Callable[[torch.nn.Module], None]) -> CellModule:
        """Call `fn` on the Cells, whose classes it may test, and then on this Module."""
        Cell.apply(self._cell, fn)
        fn(self)
        return self

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> CellModule:
        for child in self.children() if recurse else ():
            child._apply(fn)
        Cell._apply(self._cell, fn, False)
        return self

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        own: dict[str, Any] = {}
        self._cell._save_to_state_dict(own, prefix, keep_vars)
        destination.update(tree.map_leaves(to_torch if keep_vars else lambda x: x._t.detach(), own, TensorBase))

    def _load_from_state_dict(self, *args: Any, **kwargs: Any) -> None:
        self._cell._load_from_state_dict(*args, **kwargs)

    def _get_name(self) -> str:
        return self._cell.cls_name

    def extra_repr(self) -> str:
        return self._cell.extend_repr()


def _twins(cell: Cell) -> list[CellModule]:
    """Those that exist, of `cell` and the Cells below it."""
    return [twin for _, member in cell.cells_and_names() if (twin := _twin(member)) is not None]


def _twin(cell: Cell) -> CellModule | None:
    twin = vars(cell).get("_as_module")
    return twin if twin is not None and twin._cell is cell else None  # a shallow copy has the original's


@contextlib.contextmanager
def _through_hooked_twins(root: CellModule) -> Iterator[None]:
    """Cells call each other, and not their twins. Divert the calls of those whose twins have torch's hooks."""
    hooked = [
        twin
        for twin in _twins(root._cell)
        if twin is not root
        and "_run_call" not in vars(twin._cell)
        and (twin._forward_pre_hooks or twin._forward_hooks or twin._backward_pre_hooks or twin._backward_hooks)
    ]
    for twin in hooked:
        vars(twin._cell)["_run_call"] = functools.partial(_call_twin, twin)
    try:
        yield
    finally:
        for twin in hooked:
            del vars(twin._cell)["_run_call"]


def _call_twin(twin: CellModule, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    diversion = vars(twin._cell).pop("_run_call")
    try:
        args, kwargs = tree.map_leaves(unwrap_exact, (args, kwargs), TensorBase)
        return tree.map_leaves(wrap, twin(*args, **kwargs), torch.Tensor)
    finally:
        vars(twin._cell)["_run_call"] = diversion


@api
def as_module(cell: Cell) -> torch.nn.Module:
    """`cell` as a plain Module, with its weights as torch tensors under the same names. Each Cell has one."""
    if (twin := _twin(checks.instance("cell", cell, Cell))) is None:
        twin = vars(cell)["_as_module"] = CellModule(cell)
    return twin
