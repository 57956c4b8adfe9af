"""The only ways from a user's names and values into the file, and the breaking of its long lines."""

from __future__ import annotations

import ast
import itertools
import keyword
import math
import re
import unicodedata
from collections.abc import Container
from typing import Any

import numpy as np
import torch

from ms_compat.train._export.errors import Refusal

WIDTH = 120
INDENT = "    "

ANY, COMPARISON, OR, XOR, AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)
"""How tightly an expression binds."""

GLOBALS = frozenset(
    "self torch nn F load check_shape pad_same Conv2dSame MaxPool2dSame FlatBatchNorm ValueError"  # noqa: SIM905
    " any complex len max range super tuple zip l I O".split()
)
"""What the file itself needs, and the letters that look like digits."""

_MAX_NAME = 60


def identifier(name: str, taken: Container[str] = GLOBALS, fallback: str = "layer") -> str:
    """`name` if Python reads that as one plain name which is free, and otherwise something like it."""
    stem = "".join(name)[:_MAX_NAME]
    if not stem.isidentifier() or unicodedata.normalize("NFKC", stem) != stem or stem.startswith("__") or stem == "_":
        stem = "_".join(re.findall("[A-Za-z0-9]+", stem))
        stem = stem if stem[:1].isalpha() else f"{fallback}_{stem}".rstrip("_")
    candidates = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(free for free in candidates if free not in taken and not keyword.iskeyword(free))


def is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, int | float | complex | str | np.number | np.bool_)


def literal(value: Any) -> str:
    """Source for a plain value. No method of a user's subclass has a say in it."""
    if isinstance(value, np.number | np.bool_):
        value = np.generic.item(value)
    if value is None or isinstance(value, bool | torch.dtype | torch.memory_format | torch.layout):
        return str(value)
    if value is ...:
        return "..."
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        return (
            float.__repr__(value) if math.isfinite(value) else re.sub("(inf|nan)", r"torch.\1", float.__repr__(value))
        )
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, str):
        quoted = ascii("".join(value))
        return quoted if '"' in quoted else f'"{quoted[1:-1]}"'
    if isinstance(value, tuple | list):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    raise Refusal(f"source cannot hold a value of the type {type(value).__name__}")


def bracketed(source: str, binds: int, needed: int) -> str:
    return source if binds >= needed else f"({source})"


def lines(head: str, expression: str, depth: int, tail: str = "") -> list[str]:
    """`head`, `expression` and `tail`, on as many lines as they need."""
    indent = INDENT * depth
    if len(line := f"{indent}{head}{expression}{tail}") <= WIDTH:
        return [line]
    source = f"[{expression}]"  # in which a starred item parses too
    node = ast.parse(source, mode="eval").body.elts  # type: ignore[attr-defined]
    if len(node) > 1:
        return lines(head, f"({expression})", depth, tail)

    def of(part: ast.AST) -> str:
        return ast.get_source_segment(source, part) or ""

    match node[0]:
        case ast.Call(func=function, args=args, keywords=keywords) if args or keywords:
            opening, closing = f"{of(function)}(", ")"
            items = [("", of(arg)) for arg in args] + [(f"{each.arg}=", of(each.value)) for each in keywords]
        case ast.Call(func=ast.Attribute(value=ast.Call() as inner, attr=method)):
            return lines(head, of(inner), depth, f".{method}(){tail}")
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            opening, closing, items = expression[0], expression[-1], [("", of(part)) for part in parts]
        case ast.Dict(keys=keys, values=values):
            opening, closing = "{", "}"
            items = [(f"{of(key)}: ", of(value)) for key, value in zip(keys, values, strict=True) if key]
        case ast.Starred(value=ast.ListComp(elt=item, generators=[loop])) | ast.ListComp(elt=item, generators=[loop]):
            body = [*lines("", of(item), depth + 1), f"{indent}{INDENT}for _ in {of(loop.iter)}"]
            return [f"{indent}{head}{expression[: expression.index('[') + 1]}", *body, f"{indent}]{tail}"]
        case _:
            return [f"{indent}{head}(", f"{indent}{INDENT}{expression}", f"{indent}){tail}"] if head else [line]
    body = [row for name, item in items for row in lines(name, item, depth + 1, ",")]
    together = f"{indent}{INDENT}{', '.join(name + item for name, item in items)}"
    is_short = len(together) <= WIDTH and opening.endswith("(") and opening not in ("(", "nn.Sequential(")
    return [f"{indent}{head}{opening}", *([together] if is_short else body), f"{indent}{closing}{tail}"]
