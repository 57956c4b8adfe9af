"""Nodes as Python, with gaps for the variables and the numbers."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import torch

from ms_compat._core import tree
from ms_compat.train._export.source import text
from ms_compat.train._export.source.calls import Call, Member, Node, Value
from ms_compat.train._export.source.idioms import REQUIRED, SIGNATURES
from ms_compat.train._export.source.text import ANY, ATOM, COMPARISON, POWER, PRODUCT, SIGN, SUM

_OPERATORS = {
    **dict.fromkeys(("div", "true_divide", "truediv"), ("/", PRODUCT)),
    **dict.fromkeys(("matmul", "bmm", "mm"), ("@", PRODUCT)),
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "pow": ("**", POWER),
    "floordiv": ("//", PRODUCT),
    "mod": ("%", PRODUCT),
    "and": ("&", text.AND),
    "or": ("|", text.OR),
    "xor": ("^", text.XOR),
    "eq": ("==", COMPARISON),
    "ne": ("!=", COMPARISON),
    "lt": ("<", COMPARISON),
    "le": ("<=", COMPARISON),
    "gt": (">", COMPARISON),
    "ge": (">=", COMPARISON),
}
_SIGNS = {".neg": "-", ".__neg__": "-", ".__invert__": "~"}


@dataclasses.dataclass(frozen=True)
class Use:
    value: Any
    binds: int = ANY
    """How tightly an expression must bind to stand here without brackets."""


@dataclasses.dataclass(frozen=True)
class Number:
    """Or any other plain value."""

    value: Any
    hint: str
    binds: int = ANY
    default: str | None = None
    """With one, this is the keyword argument `hint`, which is left out if it has that value everywhere."""


@dataclasses.dataclass(frozen=True)
class Index:
    position: int
    length: int


@dataclasses.dataclass(frozen=True)
class Path:
    """From `self` to a member."""

    links: tuple[str | Index, ...]

    def __str__(self) -> str:
        return "".join(f".{link}" if isinstance(link, str) else f"[{link.position}]" for link in self.links)


Part: TypeAlias = str | Use | Number | Path


@dataclasses.dataclass
class Step:
    """A statement."""

    kind: str
    """One of "assign", "do", "return"; and for loops "for", "carry" and "end"."""
    parts: list[Part]
    binds: int = ATOM
    pattern: str = ""
    """The left side, with `{}` for each target."""
    targets: list[Value] = dataclasses.field(default_factory=list)
    place: str = ""
    has_effect: bool = True
    loop: Any = None
    """The same in the Steps of two loops only if the loops are alike."""

    @property
    def key(self) -> tuple[Any, ...]:
        """What two Steps have in common if one statement can stand for both."""
        parts = (type(part) if isinstance(part, Use | Number) else str(part) for part in self.parts)
        keywords = (part.hint for part in self.parts if isinstance(part, Number) and part.default)
        return self.kind, self.pattern, self.loop, *parts, *keywords


class Speller:
    def __init__(self, call: Call, path: Callable[[Member], Path]) -> None:
        self._call, self._path, self._now = call, path, 0

    def steps(self) -> Iterator[Step]:
        for self._now, node in enumerate(self._call.nodes):  # noqa: B020
            parts, binds = self._node(node)
            if tree.holds(node.result, Value):
                for step in self._assignments(node.result, parts, binds, node.place):
                    yield dataclasses.replace(step, has_effect=node.has_effect)
            else:
                yield Step("do", parts, binds, place=node.place)
        result = self._call.result
        is_bare = isinstance(result, tuple) and len(result) > 1
        yield Step("return", self._listed(result, "result") if is_bare else self._value(result, "result"))

    def _assignments(self, result: Any, parts: list[Part], binds: int, place: str) -> Iterator[Step]:
        targets: list[Value] = []
        mappings: list[tuple[Value, dict[Any, Any]]] = []

        def pattern(x: Any) -> str:
            if not tree.holds(x, Value):
                return "_"
            if isinstance(x, tuple | list):
                return f"({', '.join(map(pattern, x))}{',' * (len(x) == 1)})"
            if isinstance(x, dict):
                mappings.append((Value(name="outputs"), x))
            targets.append(x if isinstance(x, Value) else mappings[-1][0])
            return "{}"

        left = pattern(result)
        is_bare = isinstance(result, tuple | list) and len(result) > 1
        yield Step("assign", parts, binds, left[1:-1] if is_bare else left, targets, place)
        for mapping, items in mappings:
            for key, item in items.items():
                if tree.holds(item, Value):
                    yield from self._assignments(item, [Use(mapping, ATOM), f"[{text.literal(key)}]"], ATOM, place)

    def _node(self, node: Node) -> tuple[list[Part], int]:
        target, args, kwargs = node.target, list(node.args), dict(node.kwargs)
        if isinstance(target, Member):
            return [self._path(target), *self._arguments(args, kwargs, "size")], ATOM
        name = target.rpartition(".")[2].strip("_")
        options: list[Part] = []
        if target in SIGNATURES:
            for key, default in SIGNATURES[target].items():
                if default is not REQUIRED and not isinstance(kwargs[key], Value | Member):
                    break
                args.append(kwargs.pop(key))
            defaults = SIGNATURES[target] | ({"training": REQUIRED} if target == "F.batch_norm" else {})
            for key in [key for key, x in kwargs.items() if defaults.get(key, REQUIRED) is not REQUIRED]:
                if not tree.holds(kwargs[key], (Value, Member)) and not isinstance(kwargs[key], tuple | list):
                    options.append(Number(kwargs.pop(key), key, default=text.literal(defaults[key])))
        kwargs = {key: x for key, x in kwargs.items() if x is not None}
        if target.startswith(":"):
            return [*self._value(args[0], name, ATOM), f".{target[1:]}"], ATOM
        if target in (".__getitem__", ".__setitem__"):
            value = [" = ", *self._value(args[2], "value")] if args[2:] else []
            return [*self._value(args[0], name, ATOM), "[", *self._index(args[1]), "]", *value], ATOM
        if target in _SIGNS:
            return [_SIGNS[target], *self._value(args[0], name, SIGN)], SIGN
        if target in (".__rsub__", ".__rdiv__", ".__rtruediv__", ".__rpow__", "torch.rsub") and not kwargs:
            target, name, args = f".{name[1:]}", name[1:], args[::-1]
        if target in (f".{name}", f".__{name}__") and name in _OPERATORS and len(args) == 2 and not kwargs:
            symbol, binds = _OPERATORS[name]
            left = ATOM if binds == POWER else binds + (binds == COMPARISON)
            hint = "scale" if binds == PRODUCT else "operand"
            return [*self._value(args[0], hint, left), f" {symbol} ", *self._value(args[1], hint, binds + 1)], binds
        hint = "length" if target in (".reshape", ".view") else f"{name}_size"
        if target.startswith("."):
            return [*self._value(args[0], name, ATOM), target, *self._arguments(args[1:], kwargs, hint, *options)], ATOM
        return [target, *self._arguments(args, kwargs, hint, *options)], ATOM

    def _arguments(self, args: list[Any], kwargs: dict[str, Any], hint: str, *options: Part) -> list[Part]:
        named: list[list[Part]] = [[f"{name}=", *self._value(x, name)] for name, x in kwargs.items()]
        return ["(", *_joined([*(self._value(x, hint) for x in args), *named]), *options, ")"]

    def _listed(self, items: Iterable[Any], hint: str) -> list[Part]:
        return _joined(self._value(x, hint) for x in items)

    def _value(self, x: Any, hint: str, binds: int = ANY) -> list[Part]:
        match x:
            case Value():
                return [Use(x, binds)]
            case Member():
                return [self._path(x)]
            case tuple():
                return ["(", *self._listed(x, hint), ",)" if len(x) == 1 else ")"]
            case list():
                return ["[", *self._listed(x, hint), "]"]
            case dict():
                return ["{", *_joined([f"{text.literal(k)}: ", *self._value(v, hint)] for k, v in x.items()), "}"]
            case torch.device():
                return self._device()
        return ["..."] if x is ... else [Number(x, hint, binds)]

    def _index(self, index: Any) -> list[Part]:
        if isinstance(index, tuple) and index:
            while len(index) > 1 and _is_whole(index[-1]) and not any(item is ... for item in index):
                index = index[:-1]
            return _joined(map(self._index, index))
        if not isinstance(index, slice):
            return ["None"] if index is None else self._value(index, "index")
        bounds = {"start": index.start or None, "stop": index.stop, "step": None if index.step == 1 else index.step}
        start, stop, step = ([] if x is None else self._value(x, name) for name, x in bounds.items())
        return [*start, ":", *stop, *([":", *step] if step else [])]

    def _device(self) -> list[Part]:
        """That of a tensor which has a variable at this point anyway."""
        call, nodes = self._call, self._call.nodes
        inputs = tree.leaves(call.arguments, Value)
        made = [
            x for node in nodes[: self._now] for x in tree.leaves(node.result, Value) if x.name and not x.is_constant
        ]
        later = {x for node in nodes[self._now :] for x in node.operands}
        if near := next((x for x in [*inputs, *reversed(made)] if x in later), next(iter(inputs), None)):
            return [Use(near, ATOM), ".device"]
        held = tree.leaves([(node.args, node.kwargs) for node in nodes], Member)
        return [self._path(held[0]), ".device"] if held else ["None"]


def _is_whole(index: Any) -> bool:
    return isinstance(index, slice) and not index.start and index.stop is None and index.step in (None, 1)


def _joined(items: Iterable[list[Part]]) -> list[Part]:
    return [part for place, item in enumerate(items) for part in ([", ", *item] if place else item)]
