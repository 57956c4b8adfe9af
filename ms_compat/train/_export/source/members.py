"""What each Cell holds, which of that the network uses, and its name in the file."""

from __future__ import annotations

import collections
from typing import Any

import torch
from torch.nn import Module

from ms_compat._core import naming
from ms_compat.common.tensor import Tensor
from ms_compat.nn.layer.container import CellList, SequentialCell
from ms_compat.train._export.source.calls import Member
from ms_compat.train._export.source.text import identifier

MODULES_OWN = frozenset(dir(Module()))


def is_ours(definition: Any) -> bool:
    return naming.own_name(getattr(definition, "__module__", None) or "").startswith("ms_compat.")


class Members:
    def __init__(self, network: Module) -> None:
        self.network = network
        self._used: dict[Module, set[str]] = collections.defaultdict(set)
        self._held: dict[Module, dict[str, Any]] = {}
        self._below: dict[Module, dict[int, Member]] = {}
        self._names: dict[Module, dict[str, str]] = {}
        self.read_from_above: set[Module] = set()
        """The Cells whose tensors another Cell reads."""

    def held(self, cell: Module) -> dict[str, Any]:
        """The torch tensors and the children of `cell`."""
        if cell not in self._held:
            found: dict[str, Any] = {**dict(cell._parameters.items()), **dict(cell._buffers.items())}
            for name, value in vars(cell).items():
                items = enumerate(value) if isinstance(value, list | tuple) else [(None, value)]
                for index, x in items:
                    if isinstance(x, Tensor) and not x._is_placeholder:
                        found.setdefault(name if index is None else f"{name}_{index}", getattr(x, "_p", x._t))
            self._held[cell] = {name: x for name, x in {**found, **cell._modules}.items() if x is not None}
        return self._held[cell]

    def find(self, cell: Module, wanted: object) -> Member | None:
        """The shortest way from `cell` to a tensor or to another Cell, which then counts as used."""
        if cell not in self._below:
            below = self._below[cell] = {}
            queue = [Member((), cell)]
            for owner in queue:
                for name, x in self.held(owner.held).items():
                    if id(x) not in below and x is not cell:
                        below[id(x)] = Member((*owner.path, (owner.held, name)), x)
                        queue += [below[id(x)]] * isinstance(x, Module)
        if member := self._below[cell].get(id(wanted)):
            for parent, name in member.path:
                self._used[parent].add(name)
            if len(member.path) > 1 and isinstance(wanted, torch.Tensor):
                self.read_from_above.add(member.path[-1][0])
        return member

    def adopt(self, cell: Module, constant: torch.Tensor) -> Member:
        """Have `cell` hold a tensor that it got from elsewhere, such as from NumPy."""
        held = self.held(cell)
        for name in self._used[cell]:
            t = held[name]
            if name.startswith("constant") and type(t) is torch.Tensor and t.dtype is constant.dtype:
                is_alike = t.shape == constant.shape and t.device == constant.device
                if is_alike and torch.allclose(t, constant, 0, 0, equal_nan=True):
                    return Member(((cell, name),), t)
        held[name := identifier("constant", held)] = constant.detach().clone()
        self._used[cell].add(name)
        return Member(((cell, name),), held[name])

    def used(self, cell: Module) -> dict[str, Any]:
        """By their names in the file."""
        return {self.name(cell, name): x for name, x in self.held(cell).items() if name in self._used[cell]}

    def items(self, cell: Module) -> list[Module | None]:
        """Those of a list, with None for one that is not used."""
        own: dict[str, Any] = cell._modules
        used = {id(own[name]) for name in self._used[cell]}
        return [child if id(child) in used else None for child in own.values()]

    def name(self, cell: Module, name: str) -> str:
        names = self._names.setdefault(cell, {})
        if name not in names:
            names[name] = identifier(name, {*MODULES_OWN, *self.held(cell).keys() - {name}, *names.values()})
        return names[name]

    def is_list(self, cell: Module) -> bool:
        """Whether `nn.Sequential` or `nn.ModuleList` does all that `cell` does."""
        construct = getattr(type(cell), "construct", None)
        if cell is self.network or construct not in (SequentialCell.construct, CellList.construct):
            return False
        return list(self.held(cell)) == [str(index) for index in range(len(cell._modules))]
