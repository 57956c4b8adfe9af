"""Rewriting a function, so that it has the meanings of a graph. Each new node keeps the place of the user's line.

    y[i] = v              y = set_item(v, y, (i,))
    items.append(x)       items, _ = change(items, (), "append", x)
    self.k, SCALE         attribute(self, "k"), global_value(globals(), "SCALE", SCALE)
    f(x)                  callee(f)(x)
    a * b                 mul(a, b)

The functions on the right are those of `_runtime`. The new variables have names that no source can spell.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from ms_compat._graph import _scopes
from ms_compat._graph._source import Definition

RUNTIME = "@graph"
"""The free variable that holds `_runtime`."""
_CALL = "@call"

_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod",
    ast.Pow: "pow", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip
_AUGMENTED = {
    **_OPERATORS,
    ast.MatMult: "matmul", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "lshift",
    ast.RShift: "rshift",
}  # fmt: skip
_LAZY_CONSUMERS = ("all", "any", "iter", "next")
_activations = itertools.count()


def transform(definition: Definition, free_names: Sequence[str]) -> Definition:
    """This changes the nodes of `definition`."""
    rewriter = _Rewriter(definition, _scopes.of_names(free_names, None))
    definition.function.body = rewriter.body(definition.function)
    return definition


def shares_variables(definition: Definition) -> bool:
    """Whether it uses `nonlocal`. MindSpore refuses that, and here such a function's closures are Python's."""
    return any(isinstance(node, ast.Nonlocal) for node in ast.walk(definition.function))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, definition: Definition, scope: _scopes.Scope) -> None:
        self._class_name = definition.class_name.lstrip("_")
        self._captures = not shares_variables(definition)
        self._scope = self._function = scope
        self._numbers = itertools.count()

    def visit(self, node: ast.AST) -> Any:
        result = super().visit(node)
        for new in result if isinstance(result, list) else [result]:
            if not hasattr(new, "lineno"):
                ast.copy_location(new, node)
        return result

    def _each(self, nodes: Sequence[Any]) -> list[Any]:
        return self.generic_visit(ast.Module(list(nodes), [])).body  # type: ignore[attr-defined]

    # Scopes.

    def body(self, function: ast.FunctionDef) -> list[ast.stmt]:
        outer, scope = self._function, _scopes.of_function(function, self._scope)
        self._function = scope
        with self._inside(scope):
            body = self._each(function.body)
        self._function = outer
        arguments = _tuple([_load(name) for name in _scopes.parameters(function.args)])
        start: list[ast.stmt] = [ast.Nonlocal(sorted(scope.borrowed))] if scope.borrowed else []
        start.append(_assign(_CALL, _run("Call", next(_activations), arguments)))
        for name in sorted(scope.inherited):
            inherit = _assign(name, _run("inherited", _run("globals"), self._mangled(name)))
            start.append(ast.If(_run("is_global", _run("globals"), self._mangled(name)), [inherit], []))
        place = {"lineno": function.lineno, "end_lineno": function.lineno, "col_offset": 0, "end_col_offset": 0}
        for statement in start:
            vars(statement).update(place)
        return [*start, *body]

    @contextlib.contextmanager
    def _inside(self, scope: _scopes.Scope) -> Iterator[None]:
        outer, self._scope = self._scope, scope
        yield
        self._scope = outer

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        node.decorator_list, node.args = self._each(node.decorator_list), self.visit(node.args)
        node.body = self.body(node)
        if self._captures:
            node.decorator_list.append(ast.copy_location(_runtime("capture"), node))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        node.args = self.visit(node.args)
        with self._inside(_scopes.of_names(_scopes.parameters(node.args), self._scope)):
            node.body = self.visit(node.body)
        return _run("capture", node) if self._captures else node

    def _comprehension(self, node: Any) -> ast.expr:
        with self._inside(_scopes.of_names((), self._scope)):
            for clause in node.generators:
                clause.iter = self.visit(clause.iter)
                self._scope.names.update(name.id for name in ast.walk(clause.target) if isinstance(name, ast.Name))
                clause.ifs = self._each(clause.ifs)
            for field in ("key", "value") if isinstance(node, ast.DictComp) else ("elt",):
                setattr(node, field, self.visit(getattr(node, field)))
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = _comprehension

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        return self._comprehension(ast.ListComp(node.elt, node.generators))

    def visit_Global(self, node: ast.Global) -> ast.stmt:
        return ast.Pass()

    def _unchanged(self, node: ast.AST) -> ast.AST:
        return node

    visit_ClassDef = visit_AsyncFunctionDef = visit_MatchValue = visit_MatchClass = visit_MatchMapping = _unchanged
    visit_arg = _unchanged

    # Reading.

    def visit_Name(self, node: ast.Name) -> ast.expr:
        owner = self._scope.owner(node.id)
        if not isinstance(node.ctx, ast.Load):
            self._scope.bound.add(node.id)
            return ast.Name("@dropped", node.ctx) if node.id in self._function.globals else node
        if owner is None:
            return _run("global_value", _run("globals"), self._mangled(node.id), node)
        if owner is self._function and node.id not in owner.bound:
            owner.inherited.add(node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return self._attribute(self.visit(node.value), node) if _is_read(node) else self.generic_visit(node)

    def _attribute(self, holder: ast.expr, node: ast.Attribute) -> ast.expr:
        if node.attr in self._function.changed_attributes:
            return _run("own_attribute", _load(_CALL), holder, self._mangled(node.attr))
        return _run("attribute", holder, self._mangled(node.attr))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        is_lazy = isinstance(node.func, ast.Name) and node.func.id in _LAZY_CONSUMERS
        node.func = _run("callee", self.visit(node.func), _load(_CALL))
        node.args = [
            self._comprehension(arg) if is_lazy and isinstance(arg, ast.GeneratorExp) else self.visit(arg)
            for arg in node.args
        ]
        node.keywords = self._each(node.keywords)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _run(_OPERATORS[type(node.op)], node.left, node.right) if type(node.op) in _OPERATORS else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1 and type(node.ops[0]) in _OPERATORS:
            return _run(_OPERATORS[type(node.ops[0])], node.left, *node.comparators)
        return node

    # Writing.

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._change(node, _store("@dropped")) if _scopes.mutating_method(node) else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return ast.Pass() if node.value is None else self.visit_Assign(ast.Assign([node.target], node.value))

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        if len(node.targets) == 1 and not _scopes.mutating_method(node):
            return self._write(node.targets[0], self.visit(node.value))
        name = self._temporary()
        if _scopes.mutating_method(node):
            first = self._change(node, _store(name))
        else:
            first = [_assign(name, self.visit(node.value))]
        writes = [statement for target in node.targets for statement in self._write(target, _load(name))]
        return [*first, *writes, _delete(name)]

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        root, path = _scopes.split(node.target)
        if isinstance(root, ast.Name) and len(path) == 1:
            operands = self._path(path), ast.Constant(_AUGMENTED[type(node.op)]), self.visit(node.value)
            return self._write_renamed(root, "augmented", _tuple(list(operands)))
        start, holder, old = self._root(root)
        new = _run("augmented", old, self._path(path), _AUGMENTED[type(node.op)], self.visit(node.value))
        if isinstance(root, ast.Attribute) and not path:
            return [*start, ast.Expr(_run("set_attribute", new, holder, self._mangled(root.attr)))]
        return [*start, self._rebind(root, holder, new)]

    def _write(self, target: ast.expr, value: ast.expr) -> list[ast.stmt]:
        if isinstance(target, ast.Attribute):
            return [ast.Expr(_run("set_attribute", value, self.visit(target.value), self._mangled(target.attr)))]
        if isinstance(target, ast.Subscript):
            root, path = _scopes.split(target)
            name = self._temporary()
            if isinstance(root, ast.Name) and len(path) == 1:
                write = self._write_renamed(root, "set_item", _tuple([self._path(path), _load(name)]))
                return [_assign(name, value), *write, _delete(name)]
            start, holder, old = self._root(root)
            new = _run("set_item", old, self._path(path), _load(name))
            return [_assign(name, value), *start, self._rebind(root, holder, new), _delete(name)]
        if not any(isinstance(part, ast.Attribute | ast.Subscript) for part in ast.walk(target)):
            return [ast.Assign([self.visit(target)], value)]
        parts: list[Any] = target.elts  # type: ignore[attr-defined]
        names = [self._temporary() for _ in parts]
        places = [
            ast.Starred(_store(name), ast.Store()) if isinstance(part, ast.Starred) else _store(name)
            for part, name in zip(parts, names, strict=True)
        ]
        statements: list[ast.stmt] = [ast.Assign([ast.Tuple(list(places), ast.Store())], value)]
        for part, name in zip(parts, names, strict=True):
            statements += [*self._write(part.value if isinstance(part, ast.Starred) else part, _load(name))]
        return [*statements, *map(_delete, names)]

    def _write_renamed(self, root: ast.Name, function: str, operands: ast.expr) -> list[ast.stmt]:
        """`x = function(x, *operands)`, where `x` first lets go of its old value."""
        name = self._temporary()
        rename = self._rebind(root, None, _run("renamed", self._root(root)[2]))
        write = _run(function, self._root(root)[2], ast.Starred(_load(name), ast.Load()), True)
        return [_assign(name, operands), rename, self._rebind(root, None, write), _delete(name)]

    def _change(self, statement: Any, result: ast.expr) -> list[ast.stmt]:
        call, name = statement.value, self._temporary()
        root, path = _scopes.split(call.func.value)
        start, holder, old = self._root(root)
        changed = _run("change", _load(_CALL), old, self._path(path), call.func.attr, *self._each(call.args))
        changed.keywords = self._each(call.keywords)
        first = ast.Assign([ast.Tuple([_store(name), result], ast.Store())], changed)
        return [*start, first, self._rebind(root, holder, _load(name), None if path else call.func.attr), _delete(name)]

    def _root(self, root: ast.expr) -> tuple[list[ast.stmt], ast.expr | None, ast.expr]:
        """Statements that evaluate the holder of an attribute once, that holder, and the value of `root`."""
        if not isinstance(root, ast.Attribute):
            read: Any = copy.copy(root)
            if isinstance(read, ast.Name):
                read.ctx = ast.Load()
            return [], None, self.visit(read)
        name = self._temporary()
        return [_assign(name, self.visit(root.value))], _load(name), self._attribute(_load(name), root)

    def _rebind(self, root: ast.expr, holder: ast.expr | None, new: ast.expr, method: str | None = None) -> ast.stmt:
        if isinstance(root, ast.Attribute):
            return ast.Expr(_run("rebind_attribute", _load(_CALL), holder, self._mangled(root.attr), new, method))
        return ast.Assign([self.visit(_store(root.id))], new) if isinstance(root, ast.Name) else ast.Expr(new)

    def _path(self, indices: list[ast.expr]) -> ast.expr:
        return _tuple([ast.Subscript(_runtime("index"), self.visit(index), ast.Load()) for index in indices])

    def _temporary(self) -> str:
        return f"@{next(self._numbers)}"

    def _mangled(self, name: str) -> str:
        is_private = self._class_name and name.startswith("__") and not name.endswith("__")
        return f"_{self._class_name}{name}" if is_private else name


def _is_read(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)


def _runtime(name: str) -> ast.expr:
    return ast.Attribute(_load(RUNTIME), name, ast.Load())


def _run(name: str, *args: ast.expr | str | int | None) -> ast.Call:
    return ast.Call(_runtime(name), [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args], [])


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _store(name: str) -> ast.expr:
    return ast.Name(name, ast.Store())


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([_store(name)], value)


def _delete(name: str) -> ast.stmt:
    return ast.Delete([ast.Name(name, ast.Del())])


def _tuple(items: list[ast.expr]) -> ast.expr:
    return ast.Tuple(items, ast.Load())
