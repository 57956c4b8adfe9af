"""Cells that hold other Cells, in order or by name."""

from __future__ import annotations

import itertools
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.nn.cell import Cell

__all__ = ["CellDict", "CellList", "SequentialCell"]


class _Container(Cell):
    """Children that are added after the parent may have named their Parameters."""

    def __len__(self) -> int:
        return len(self._modules)

    def _place(self, entries: Iterable[tuple[str, Any]], prefix: str) -> None:
        for key, cell in entries:
            self._set_child(key, checks.instance("cell", cell, Cell, torch.nn.Module))
            if self._auto_prefix and isinstance(cell, Cell):
                cell.update_parameters_name(f"{prefix}{key}.")

    def _prefix(self) -> str:
        """What the parent has put before the names of the Parameters, as far as those here now tell.

        So a Cell appended to an empty container gets no prefix. Checkpoints carry such names.
        """
        named = (
            (key, parameter.name.split("."))
            for key, cell in self._modules.items()
            if isinstance(cell, Cell)
            for parameter in itertools.islice(cell.get_parameters(), 1)
        )
        key, parts = next(named, ("", []))
        other_key, other_parts = next(named, ("", []))
        depths = [depth for depth, part in enumerate(parts) if part == key]
        confirmed = [depth for depth in depths if other_parts[depth : depth + 1] == [other_key]]
        depth = confirmed[0] if confirmed else max(depths, default=0)
        return "".join(f"{part}." for part in parts[:depth])


class _CellSequence(_Container):
    """Children under the keys "0", "1" and so on, or under keys of the user's."""

    def __init__(self, auto_prefix: bool = True) -> None:
        super().__init__(auto_prefix)
        self._own_keys: set[str] = set()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._modules.values())

    @api
    def __setitem__(self, index: int, cell: Cell) -> None:
        self._place([(self._key(index), cell)], self._prefix())

    @api
    def __delitem__(self, index: int | slice) -> None:
        for key in list(self._modules)[index] if isinstance(index, slice) else [self._key(index)]:
            delattr(self, key)
        self._renumber(list(self._modules.items()))

    @api
    def append(self, cell: Cell) -> None:
        self._place([(str(len(self)), cell)], self._prefix())

    def _key(self, index: int) -> str:
        if not -len(self) <= checks.integer("index", index) < len(self):
            raise IndexError(f"'index' must be in [{-len(self)}, {len(self)}), but got {index}.")
        key = str(int(index) % len(self))
        return list(self._modules)[index] if self._own_keys or key not in self._modules else key

    def _renumber(self, entries: list[tuple[str, Any]]) -> None:
        prefix = self._prefix()
        for key in list(self._modules):
            delattr(self, key)
        self._place([(key if key in self._own_keys else str(i), cell) for i, (key, cell) in enumerate(entries)], prefix)


class SequentialCell(_CellSequence):
    """Cells that run one after another. It takes them spread out, in a list, or in a dict that names them."""

    @api
    def __init__(self, *args: Any) -> None:
        super().__init__()
        self.cell_list: list[Any] = []
        cells = args[0] if len(args) == 1 and not isinstance(args[0], torch.nn.Module) else args
        if isinstance(checks.instance("args", cells, list, tuple, dict), dict):
            for key in cells:
                self._check_member_name("args", key, self._modules, True)
            self._own_keys.update(cells)
        self._place(cells.items() if isinstance(cells, dict) else ((str(i), c) for i, c in enumerate(cells)), "")

    def construct(self, input_data: Any) -> Any:
        for cell in self.cell_list:
            input_data = cell(input_data)
        return input_data

    @api
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return SequentialCell(dict(list(self._modules.items())[index]))
        return self._modules[self._key(index)]

    def _set_child(self, name: str, child: torch.nn.Module | None) -> None:
        # A subclass's own attribute, such as `self.head = ...`, is a child but not a step.
        old = self._modules.get(name)
        super()._set_child(name, child)
        if old is not None and old in self.cell_list:
            self.cell_list[list(self._modules).index(name)] = child
        elif name.isdigit() or name in self._own_keys:
            self.cell_list.append(child)

    def __delattr__(self, name: str) -> None:
        if name in self._modules and (position := list(self._modules).index(name)) < len(self.cell_list):
            del self.cell_list[position]
        super().__delattr__(name)


class CellList(_CellSequence):
    """A list of Cells. It cannot be called."""

    __cell_as_list__ = True

    @api
    def __init__(self, cells: Iterable[Cell] = (), /, *, auto_prefix: bool = True) -> None:
        super().__init__(auto_prefix)
        self.extend(cells)

    def construct(self, *inputs: Any) -> Any:
        raise NotImplementedError("A CellList cannot be called. Call its members, or use a SequentialCell.")

    @api
    def __getitem__(self, index: int | slice) -> Any:
        return CellList(list(self)[index]) if isinstance(index, slice) else self._modules[self._key(index)]

    @api
    def extend(self, cells: Iterable[Cell]) -> CellList:
        checks.instance("cells", cells, list, tuple, CellList)
        self._place([(str(i), cell) for i, cell in enumerate(cells, len(self))], self._prefix())
        return self

    __iadd__ = extend

    @api
    def insert(self, index: int, cell: Cell) -> None:
        """Put `cell` before position `index`."""
        position = index if index == len(self) else int(self._key(index))
        entries = list(self._modules.items())
        entries.insert(position, ("", checks.instance("cell", cell, Cell, torch.nn.Module)))
        self._renumber(entries)


class CellDict(_Container):
    """Cells by name. It cannot be called."""

    __cell_as_dict__ = True

    def __init__(self, cells: Any = (), /, *, auto_prefix: bool = True) -> None:
        super().__init__(auto_prefix)
        self.update(cells)

    def construct(self, *inputs: Any) -> Any:
        raise NotImplementedError("A CellDict cannot be called. Call its members.")

    def __getitem__(self, key: str) -> Any:
        return self._modules[key]

    @api
    def __setitem__(self, key: str, cell: Cell) -> None:
        self._check_member_name("key", key, self._modules, True)
        self._place([(key, cell)], self._prefix())

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def keys(self) -> KeysView[str]:
        return self._modules.keys()

    def values(self) -> ValuesView[Any]:
        return self._modules.values()

    def items(self) -> ItemsView[str, Any]:
        return self._modules.items()

    def pop(self, key: str) -> Any:
        cell = self[key]
        delattr(self, key)
        return cell

    def clear(self) -> None:
        for key in list(self):
            delattr(self, key)

    @api
    def update(self, cells: Mapping[str, Cell] | CellDict | Iterable[tuple[str, Cell]]) -> None:
        """Add Cells from a mapping, or from pairs of a key and a Cell."""
        for key, cell in cells.items() if isinstance(cells, Mapping | CellDict) else cells:
            self[key] = cell
