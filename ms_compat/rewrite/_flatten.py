"""Splitting nested expressions into one operation a statement, without changing what they compute."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Callable
from typing import Any

from ms_compat.common import Parameter
from ms_compat.rewrite._names import Namer, identifier, stem
from ms_compat.rewrite._source import UNKNOWN, is_library
from ms_compat.rewrite._syntax import dotted, plain_targets

_PURE_TOPICS = re.compile(r"\.(activation|arithmetic|basic|comparison|conv\w*|dense|joining|\w*pooling|shaping|unary)$")
_IMPURE_NAMES = re.compile(r"dropout|rrelu|gumbel|assign|inplace|_$", re.IGNORECASE)


class Flattener:
    """`resolve` gives the object that an expression stands for, or UNKNOWN."""

    def __init__(self, variables: Namer, resolve: Callable[[ast.expr], Any], single_assignment: bool) -> None:
        self._variables, self._resolve, self._older = variables, resolve, single_assignment
        self._purity: dict[ast.AST, bool] = {}
        self._unnamed: dict[ast.expr, ast.Name] = {}
        """Where each temporary is set and where it is read, until it has a unique name."""

    def flatten(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Only the top level. Newer releases number the temporaries from the last statement backwards."""
        pending, done = list(statements), []
        while pending:
            statement = pending.pop()
            hoisted: list[ast.stmt] = []
            done.append(self._split(statement, hoisted))
            pending += hoisted
        done.reverse()
        order = [code.targets[0] for code in done if isinstance(code, ast.Assign)] if self._older else [*self._unnamed]
        for target in order:
            if isinstance(target, ast.Name) and target in self._unnamed:
                target.id = self._unnamed.pop(target).id = self._variables.fresh(target.id)
        return done

    def _split(self, statement: Any, hoisted: list[ast.stmt]) -> ast.stmt:
        field = {ast.If: "test", ast.For: "iter"}.get(type(statement), "value")
        splits = isinstance(statement, ast.Assign | ast.Expr | ast.Return) or (field != "value" and not self._older)
        if not splits or (value := getattr(statement, field)) is None or self._assigns(value):
            return statement
        statement = copy.copy(statement)
        statement.written = value
        if isinstance(statement, ast.Assign) and isinstance(value, ast.Call) and not plain_targets(statement):
            statement.value = self._hoist(value, hoisted)  # so that the call in `y, (h, c) = self.lstm(x)` is a node
        elif isinstance(statement, ast.Assign | ast.Expr):
            statement.value = self._split_operands(value, hoisted)
        elif self._is_compound(value) or (field == "iter" and isinstance(value, ast.Attribute)):
            setattr(statement, field, self._hoist(value, hoisted))
        return statement

    def _split_operands(self, value: Any, hoisted: list[ast.stmt]) -> ast.expr:
        value = copy.copy(value)
        slots = self._slots(value)
        operands = [holder[key] for holder, key in slots]
        effects = [i for i, operand in enumerate(operands) if not self._is_pure(operand)]
        for i, ((holder, key), operand) in enumerate(zip(slots, operands, strict=True)):
            # An attribute is read early if an operand after it could change it.
            early = bool(effects) and i < effects[-1] and self._may_change(operand)
            if early or self._is_compound(operand, stays=key in ("value", "func")):
                holder[key] = self._hoist(operand, hoisted)
        if not effects:
            hoisted.reverse()  # MindSpore's order, which is safe only here
        return value

    def _slots(self, value: Any) -> list[tuple[Any, Any]]:
        """Where the operands of `value` are that are always evaluated, in order. Copies whatever holds them."""
        if isinstance(value, ast.BinOp):
            return [(vars(value), "left"), (vars(value), "right")]
        if isinstance(value, ast.UnaryOp):
            return [(vars(value), "operand")]
        if isinstance(value, ast.BoolOp):
            return _items(value, "values")[:1]
        if isinstance(value, ast.Compare):
            return [(vars(value), "left"), *_items(value, "comparators")[:1]]
        if isinstance(value, ast.Tuple | ast.List):
            if self._older and not any(isinstance(item, ast.Call) for item in value.elts):
                return []
            return [] if any(isinstance(item, ast.Starred) for item in value.elts) else _items(value, "elts")
        if not isinstance(value, ast.Call):
            return []
        slots: list[tuple[Any, Any]] = []
        if isinstance(value.func, ast.Attribute) and not dotted(value.func):
            value.func = copy.copy(value.func)
            slots.append((vars(value.func), "value"))
        elif not dotted(value.func) and not (self._older and self._is_pure(value.func)):
            slots.append((vars(value), "func"))
        value.keywords = list(map(copy.copy, value.keywords))
        return [*slots, *_items(value, "args"), *((vars(keyword), "value") for keyword in value.keywords)]

    def _is_compound(self, value: ast.expr, stays: bool = False) -> bool:
        if isinstance(value, ast.Name | ast.Constant):
            return False
        return not dotted(value) or (self._older and not stays)

    def _may_change(self, value: ast.expr) -> bool:
        if not isinstance(value, ast.Attribute):
            return False
        found = self._resolve(value)
        return not (isinstance(found, Parameter) or callable(found) or value.attr in ("shape", "dtype"))

    def _assigns(self, value: ast.expr) -> bool:
        return not self._is_pure(value) and any(isinstance(node, ast.NamedExpr) for node in ast.walk(value))

    def _is_pure(self, value: ast.AST) -> bool:
        """Whether it surely changes nothing and draws no random numbers."""
        if value not in self._purity:
            for node in reversed(list(ast.walk(value))):
                pure = all(self._purity[child] for child in ast.iter_child_nodes(node))
                calls_safely = not isinstance(node, ast.Call) or self._is_pure_callee(node.func)
                self._purity[node] = pure and calls_safely and not isinstance(node, ast.NamedExpr)
        return self._purity[value]

    def _is_pure_callee(self, callee: ast.expr) -> bool:
        found = self._resolve(callee.func if isinstance(callee, ast.Call) else callee)
        if found is UNKNOWN or not is_library(found) or getattr(found, "inplace", False):
            return False
        name = getattr(found, "__name__", type(found).__name__)
        return bool(_PURE_TOPICS.search(found.__module__)) and not _IMPURE_NAMES.search(name)

    def _hoist(self, value: ast.expr, hoisted: list[ast.stmt]) -> ast.expr:
        name = identifier(self._temporary_name(value))
        hoisted.append(ast.Assign([target := ast.Name(name, ast.Store())], value, lineno=0))
        return self._unnamed.setdefault(target, ast.Name(name, ast.Load()))

    def _temporary_name(self, value: ast.expr) -> str:
        if isinstance(value, ast.Call):
            callee = getattr(value.func, "attr", None) or getattr(value.func, "id", "function")
            return stem(callee) if self._older else f"{callee}_var"
        if isinstance(value, ast.Attribute) and isinstance(value.value, ast.Name):
            return f"{value.value.id}_{value.attr}"
        return f"{type(getattr(value, 'op', value)).__name__.lower()}_var"


def _items(node: ast.AST, field: str) -> list[tuple[Any, Any]]:
    items = [copy.copy(item) if isinstance(item, ast.Starred) else item for item in getattr(node, field)]
    setattr(node, field, items)
    return [(vars(item), "value") if isinstance(item, ast.Starred) else (items, i) for i, item in enumerate(items)]
