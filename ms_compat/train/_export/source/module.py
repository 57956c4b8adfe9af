"""The text of the file, and the weights under its names."""

from __future__ import annotations

import builtins
import collections
import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch.nn import Module

from ms_compat._core import tree
from ms_compat.nn.layer.container import SequentialCell
from ms_compat.train._export.source import idioms, specs, text
from ms_compat.train._export.source.calls import Call, Entangled, Member
from ms_compat.train._export.source.forward import forward_lines
from ms_compat.train._export.source.layers import HELPERS, Layer, layer_for
from ms_compat.train._export.source.loops import rolled
from ms_compat.train._export.source.members import Members, is_ours
from ms_compat.train._export.source.merging import Merger
from ms_compat.train._export.source.settings import Settings
from ms_compat.train._export.source.specs import Argument, Constructor, Expression, Later, Spec
from ms_compat.train._export.source.steps import Index, Number, Path, Speller, Step
from ms_compat.train._export.source.text import INDENT

_MAX_INVENTED_FLAGS = 3
"""Instances that need more, to tell their branches apart, read better as classes of their own."""

_CHECK_SHAPE = '''
def check_shape(x, *shape):
    """The paddings and the lengths in this file were worked out for one shape of input. None is any length."""
    if x.ndim != len(shape) or any(wanted not in (None, size) for size, wanted in zip(x.shape, shape, strict=True)):
        raise ValueError(f"expected an input of shape {shape}, but got {tuple(x.shape)}")
'''

_LOAD = '''
def load(weights=None):
    """The network in evaluation mode. Its weights come from the .pt file beside this one, unless a path is given."""
    model = {}()
    path = weights or __file__.rpartition(".")[0] + ".pt"
    model.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    return model.eval()
'''


@dataclasses.dataclass(eq=False)
class _Class:
    cells: list[Module]
    settings: Settings
    forward: list[str]
    name: str = ""
    constructor: Constructor | None = None
    is_open: bool = False
    members: dict[str, Expression] = dataclasses.field(default_factory=dict)
    buffers: list[str] = dataclasses.field(default_factory=list)


class Writer:
    def __init__(
        self, members: Members, calls: Sequence[Call], shapes: Sequence[Sequence[int | None]], flattens: bool
    ) -> None:
        """`shapes` are those of the inputs. With `flattens`, FlatBatchNorm stands for `nn.BatchNorm2d`."""
        self._members, self._root, self._shapes = members, members.network, shapes
        self._calls: dict[Module, list[Call]] = collections.defaultdict(list)
        has_writes = any(idioms.writes(node) for call in calls for node in call.nodes)
        for call in calls:
            idioms.simplify(call, has_writes)
            self._calls[call.cell].append(call)
        self._layers = {cell: layer for cell, own in self._calls.items() if (layer := layer_for(own, members))}
        for layer in self._layers.values():
            if flattens and layer.spec.head == "nn.BatchNorm2d":
                layer.spec = dataclasses.replace(layer.spec, head="FlatBatchNorm")
        self._homes: dict[Any, Path] = {}
        """The first place of each Cell and tensor."""
        self._ties: list[tuple[Path, Path]] = []
        self.weights: dict[str, torch.Tensor] = {}
        """The network's own tensors, by their keys in the state dict."""
        self.state: dict[str, torch.Tensor] = {}
        self._visit(self._root, Path(()), is_tied=False)
        self._programs: dict[int, list[Step]] = {}
        self._classes: dict[Module, _Class] = {}
        self._names = {*text.GLOBALS, *dir(builtins)}
        self._defined: list[_Class] = []

    def source(self) -> str:
        kinds = collections.defaultdict(list)
        for cell in (x for x in self._homes if isinstance(x, Module)):
            if cell not in self._layers and not self._members.is_list(cell):
                kinds[self._kind(cell)].append(cell)
        failures = []
        for cells in kinds.values():
            try:
                self._classes.update({cell: made for made in self._split(cells) for cell in made.cells})
            except Entangled as failure:
                failures.append(failure)
        if failures:
            failures[0].cells = [cell for failure in failures for cell in failure.cells]
            raise failures[0]
        for made in dict.fromkeys(self._classes.values()):
            made.name = text.identifier(self._title(made.cells[0]), self._names, "Block")
            self._names.add(made.name)
        self._spec(self._root)
        name, body = self._classes[self._root].name, "\n\n\n".join(map(self._definition, self._defined))
        helpers = [helper for title, helper in HELPERS.items() if f"{title}(" in body]
        helpers = [_CHECK_SHAPE, *([HELPERS["pad_same"]] if "pad_same(" in "".join(helpers) else []), *helpers]
        body = "\n\n\n".join(part.strip() for part in (*helpers, body, _LOAD.format(name)))
        imports = ["import torch", *["import torch.nn.functional as F"] * bool(re.search(r"\bF\.", body))]
        heading = '"""A PyTorch port of a MindSpore network. `load()` returns it with its weights."""'
        return "\n".join([heading, "", *imports, "from torch import nn", "", "", body, ""])

    # The tree of modules.

    def _link(self, owner: Module, name: str) -> str | Index:
        if self._members.is_list(owner):
            return Index(int(name), len(owner._modules))
        return self._layers[owner].names[name] if owner in self._layers else self._members.name(owner, name)

    def _path(self, member: Member) -> Path:
        return Path(tuple(self._link(owner, name) for owner, name in member.path))

    def _below(self, cell: Module) -> Iterator[tuple[str | Index, Any]]:
        if self._members.is_list(cell):
            items = self._members.items(cell)
            yield from ((Index(at, len(items)), item) for at, item in enumerate(items) if item is not None)
        elif cell in self._layers:
            yield from ((torchs, self._members.held(cell)[name]) for name, torchs in self._layers[cell].names.items())
        else:
            yield from self._members.used(cell).items()

    def _visit(self, x: Any, path: Path, is_tied: bool, layer: Layer | None = None) -> None:
        key = ".".join(link if isinstance(link, str) else str(link.position) for link in path.links)
        home, count = self._homes.setdefault(x if isinstance(x, Module) else id(x), path), len(self.state)
        if isinstance(x, Module):
            for link, below in self._below(x):
                self._visit(below, Path((*path.links, link)), is_tied or home != path, self._layers.get(x))
            if x in self._layers and "running_mean" in self._layers[x].names.values():
                self.state[f"{key}.num_batches_tracked"] = torch.tensor(0)
        else:
            self.weights[key] = x
            self.state[key] = x.detach().reshape((layer.shapes if layer else {}).get(str(path.links[-1]), x.shape))
        if home != path and not is_tied and len(self.state) > count:
            self._ties.append((path, home))

    # Classes.

    def _kind(self, cell: Module) -> tuple[Any, ...]:
        """Containers of MindSpore's have nothing in common but the names of their items."""
        is_container = is_ours(type(cell)) and hasattr(cell, "__len__")
        return type(cell), cell is self._root, tuple(cell._modules) if is_container else ()

    def _title(self, cell: Module) -> str:
        names = [link for link in self._homes[cell].links if isinstance(link, str)]
        if self._kind(cell)[2] and names:
            return names[-1].title().replace("_", "")
        return type(cell).__name__

    def _program(self, call: Call) -> list[Step]:
        if id(call) not in self._programs:
            self._programs[id(call)] = rolled(list(Speller(call, self._path).steps()))
        return self._programs[id(call)]

    def _split(self, cells: list[Module]) -> list[_Class]:
        """One class for `cells` if that can be done, else one for those that do the same, else one each."""
        try:
            made = self._class(cells)
            if len(cells) == 1 or made.settings.invented_flags <= _MAX_INVENTED_FLAGS:
                return [made]
        except Entangled:
            if len(cells) == 1:
                raise
        for describe in (lambda step: step.key, lambda step: (step.key, *tree.leaves(step.parts, Number))):
            alike = collections.defaultdict(list)
            for cell in cells:
                programs = ((call.training, *map(describe, self._program(call))) for call in self._calls[cell])
                alike[frozenset(programs)].append(cell)
            if len(alike) > 1:
                return [made for group in alike.values() for made in self._split(group)]
        return [self._class([cell]) for cell in cells]

    def _class(self, cells: list[Module]) -> _Class:
        calls = [call for cell in cells for call in self._calls[cell]]
        roles = {(name, _is_buffer(x)) for cell in cells for name, x in self._members.used(cell).items()}
        if len(roles) > len(dict(roles)):
            raise Entangled(cells, "a member is a buffer in one Cell, and something else in another")
        settings = Settings(cells, calls, self._members)
        if not calls:
            return _Class(cells, settings, [])
        merger = Merger(settings, [self._program(call) for call in calls])
        shapes = zip(merger.parameters, self._shapes, strict=False) if cells[0] is self._root else ()
        checks = [f"check_shape({', '.join([name, *map(str, shape)])})" for name, shape in shapes]
        return _Class(cells, settings, forward_lines(merger, settings, checks))

    def _spec(self, x: Any) -> Expression:
        if x is None:
            return "None"
        if isinstance(x, torch.Tensor):
            return _tensor(x)
        if x in self._layers:
            return self._layers[x].spec
        if self._members.is_list(x):
            items = [Spec("nn.Identity") if item is None else self._spec(item) for item in self._members.items(x)]
            return specs.container("nn.Sequential" if isinstance(x, SequentialCell) else "nn.ModuleList", items)
        made = self._classes[x]
        if made.is_open:
            return Later(lambda: self._spec(x))  # type: ignore[arg-type,return-value]
        parameters, at = (made.constructor or self._define(made)).parameters, made.cells.index(x)
        return Spec(made.name, tuple(Argument(each.name, each.values[at], default=each.default) for each in parameters))

    def _define(self, made: _Class) -> Constructor:
        made.is_open = True
        known = {name: [*map(text.literal, values.values())] for name, values in made.settings.known.items()}
        constructor, used = Constructor(known, self._names), [self._members.used(cell) for cell in made.cells]
        for name in dict.fromkeys(name for own in sorted(used, key=len, reverse=True) for name in own):
            made.members[name] = constructor.common([self._spec(own.get(name)) for own in used], name, name)
            made.buffers += [name] * any(_is_buffer(own.get(name)) for own in used)
        for name, values in made.settings.read.items():
            made.members[name] = constructor.common([*map(text.literal, values.values())], name, name)
        constructor.parameters.sort(key=lambda parameter: parameter.default is not None)
        made.is_open, made.constructor = False, constructor
        self._defined.append(made)
        return constructor

    def _definition(self, made: _Class) -> str:
        body = []
        for name, value in made.members.items():
            if name in made.buffers:
                body += text.lines("", f"self.register_buffer({text.literal(name)}, {specs.source(value)})", 2)
            else:
                body += text.lines(f"self.{name} = ", specs.source(value), 2)
        for path, home in self._ties if made.cells[0] is self._root else ():
            body += text.lines(f"self{path} = ", f"self{home}", 2)
        if body and made.constructor:
            names = [each.name + (f"={each.default}" if each.default else "") for each in made.constructor.parameters]
            head = text.lines("def ", f"__init__({', '.join(['self', *names])})", 1, ":")
            body = [*head, f"{INDENT * 2}super().__init__()", *body]
        methods = ["\n".join(lines) for lines in (body, made.forward) if lines]
        return f"class {made.name}(nn.Module):\n" + ("\n\n".join(methods) or f"{INDENT}pass")


def _is_buffer(x: Any) -> bool:
    return isinstance(x, torch.Tensor) and not (isinstance(x, torch.nn.Parameter) and x.requires_grad)


def _tensor(t: torch.Tensor) -> Spec:
    lengths = [Argument("size", str(length), is_positional=True) for length in t.shape] or [Argument("", "()", True)]
    zeros = Spec("torch.zeros", (*lengths, Argument("dtype", str(t.dtype), default="torch.float32")))
    return zeros if _is_buffer(t) else Spec("nn.Parameter", (Argument("data", zeros, is_positional=True),))
