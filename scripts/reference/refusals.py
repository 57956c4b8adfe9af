"""The refusals that `ms-compat check` finds in our source, in words."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from ms_compat.porting._refusals import Refusal, refusals

_SOMETIMES = ", in some cases"


def described(function: Any) -> Iterator[str]:
    for refusal in refusals(function):
        variables = {node.id for node in ast.walk(refusal.statement) if isinstance(node, ast.Name)}
        if not variables & refusal.constants.keys():  # otherwise the caller has fixed a part of the test
            yield from _in_words(refusal.statement, refusal, "" if refusal.is_certain else _SOMETIMES)


def _in_words(statement: ast.stmt, refusal: Refusal, condition: str) -> Iterator[str]:
    arguments = ", ".join(f"`{name}`" for name in refusal.arguments)
    match statement:
        case ast.If(_, [ast.Raise(ast.Call(_, [message]))]):
            if any(word in _message(message) for word in ("ms_compat", *(f"'{name}'" for name in refusal.names))):
                yield f"Some values of {arguments}: {_message(message)}"
        case ast.If(test, [inner]):
            is_plain = all(node.id in refusal.arguments for node in ast.walk(test) if isinstance(node, ast.Name))
            words = f", if `{ast.unparse(test)}`" if is_plain and not condition else _SOMETIMES
            yield from _in_words(inner, refusal, words)
        case ast.For(_, ast.Tuple(names), _) if all(isinstance(name, ast.Constant) for name in names):
            yield ", ".join(f"`{ast.literal_eval(name)}`" for name in names) + condition
        case ast.For(_, ast.Name(table), _) if table in refusal.function.__globals__:
            yield ", ".join(f"`{name}`" for name in sorted(refusal.function.__globals__[table])) + condition
        case ast.For(_, _, [inner]):
            yield from _in_words(inner, refusal, condition)
        case ast.Expr(ast.Call(ast.Attribute(_, "unsupported"), [ast.Constant(name), _, *default], keywords)):
            default += [keyword.value for keyword in keywords]
            value = ast.unparse(default[0]) if default else "None"
            yield f"`{refusal.names.get(name, name)}` other than `{value}`{condition}"
        case ast.Expr(ast.Call(ast.Attribute(_, "absent"), _, keywords)):
            names = ", ".join(f"`{keyword.arg}`" for keyword in keywords if keyword.arg) or arguments
            yield f"{names} other than `None`{condition}"
        case ast.Expr(ast.Call(ast.Attribute(_, "checked"), [table, _])):
            for name, option in eval(ast.unparse(table), refusal.function.__globals__).items():
                if option.rule.__qualname__.startswith("only."):
                    yield f"`{name}` other than `{option.default!r}`"
        case ast.Expr(ast.Call(ast.Attribute(_, "unsupported"))):
            yield f"Some values of {arguments}"


def _message(node: ast.expr) -> str:
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return '"' + "".join(part.value if isinstance(part, ast.Constant) else "..." for part in parts) + '"'
