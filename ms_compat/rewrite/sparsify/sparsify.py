"""Making a dense network take sparse tensors, by following the kind of each variable through its source."""

from __future__ import annotations

import ast
import copy
import inspect
from collections.abc import Mapping
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.common import COOTensor, CSRTensor
from ms_compat.nn import Cell, SequentialCell
from ms_compat.rewrite import _loading, _parse, _source, _syntax, runtime
from ms_compat.rewrite._names import Namer, identifier
from ms_compat.rewrite.sparsify.utils import ArgType, Rules, annotated_kind

MAX_DEPTH = 10
_DENSE = ArgType.NONSPARSE
_MIXED = "a kind that depends on the path taken"
_CLASSES = {ArgType.CSR: CSRTensor, ArgType.COO: COOTensor}
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


@api
def sparsify(
    f: Cell, arg_types: tuple[ArgType, ...] | Mapping[Any, ArgType], sparse_rules: Mapping[Any, Any] | None = None
) -> Cell:
    """A Cell like `f` for arguments of `arg_types`. `sparse_rules` maps a function to its sparse counterparts."""
    original, _ = _parse.read_method(checks.instance("f", f, Cell), "construct")
    names = list(inspect.signature(original).parameters)[1:]
    if isinstance(arg_types, tuple) and len(arg_types) == len(names):
        kinds = dict(zip(names, arg_types, strict=True))
    elif isinstance(arg_types, dict) and arg_types.keys() <= set(names):
        kinds = arg_types
    elif isinstance(arg_types, dict) and arg_types.keys() <= set(range(len(names))):
        kinds = {names[index]: kind for index, kind in arg_types.items()}
    else:
        raise ValueError(
            f"'arg_types' must be a tuple with an entry for each of {names}, or a dict keyed by their names or by "
            f"their positions, but got {summarize(arg_types)}."
        )
    for kind in kinds.values():
        checks.one_of("arg_types", kind, [_DENSE, *_CLASSES])
    rules = Rules({} if sparse_rules is None else checks.instance("sparse_rules", sparse_rules, dict))
    return _sparse_cell(f, kinds, rules, 0)[0]


def _sparse_cell(cell: Cell, kinds: Mapping[str, Any], rules: Rules, depth: int) -> tuple[Cell, Any]:
    edits = runtime.Edits()
    function = _Function(_parse.read_method(cell, "construct")[0], kinds, rules, depth, cell, edits, Namer(dir(cell)))
    new: Cell = object.__new__(type(f"{cell.cls_name}Opt", (type(cell),), {"construct": function.build()}))
    edits.apply(new, cell)
    return new, function.returns


def _is_sparse(kind: Any) -> bool:
    return any(map(_is_sparse, kind)) if isinstance(kind, tuple) else kind is not _DENSE


def _joined(a: Any, b: Any) -> Any:
    return a if a == b else _MIXED if _is_sparse(a) or _is_sparse(b) else _DENSE


class _Function:
    """One function, for arguments of given kinds. A kind is an ArgType, or a tuple of kinds."""

    def __init__(self, original: Any, kinds: Mapping[str, Any], rules: Rules, depth: int, *owner: Any) -> None:
        if depth > MAX_DEPTH:
            raise RuntimeError(f"For 'sparsify', calls go more than {MAX_DEPTH} deep at {original.__qualname__!r}.")
        self.original, self.kinds, self.rules, self.depth, self.owner = original, dict(kinds), rules, depth, owner
        self.source = _source.read(original)
        self.receiver = next(iter(inspect.signature(original).parameters)) if owner else None
        self.names = Namer(self.source.names)
        self.helpers: dict[str, Any] = {}
        self.returns: Any = None

    def build(self) -> Any:
        definition = copy.deepcopy(self.source.definition)
        self.block(definition.body)
        self.returns = self.returns or _DENSE
        arguments, written = definition.args, _source.wrappers(self.original)[-1]
        arguments.defaults, arguments.kw_defaults, definition.returns = [], [None] * len(arguments.kwonlyargs), None
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        # Inside a class, `super()` gets the cell that `like` fills.
        holder = ast.parse("class Sparse: pass").body[0]
        holder.body = [definition]  # type: ignore[attr-defined]
        function = vars(_loading.load(ast.unparse(holder), "Sparse"))[definition.name]
        function.__defaults__, function.__kwdefaults__ = written.__defaults__, written.__kwdefaults__
        return runtime.like(self.original, **self.helpers)(function)

    # Statements, which are changed in place.

    def block(self, statements: list[Any]) -> None:
        for statement in statements:
            if isinstance(statement, ast.If):
                statement.test = self.expression(statement.test)[0]
                self.branches(statement.body, statement.orelse)
            elif isinstance(statement, ast.For | ast.While):
                self.loop(statement)
            elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                statement.value, kind = self.expression(statement.value)
                for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                    self.assign(target, kind)
            elif isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
                step = ast.BinOp(ast.Name(statement.target.id, ast.Load()), statement.op, statement.value)
                value, kind = self.expression(step)
                if value is not step:
                    statements[statements.index(statement)] = ast.Assign([statement.target], value, lineno=0)
                statement.value = step.right
                self.assign(statement.target, kind)
            elif isinstance(statement, ast.Return) and statement.value:
                statement.value, kind = self.expression(statement.value)
                self.returns = kind if self.returns is None else _joined(self.returns, kind)
            else:
                self.children(statement)

    def branches(self, *bodies: list[Any]) -> None:
        before, outcomes = self.kinds, []
        for body in bodies:
            self.kinds = dict(before)
            self.block(body)
            if not (body and isinstance(body[-1], ast.Return | ast.Raise)):
                outcomes.append(self.kinds)
        self.kinds = {}
        for kinds in outcomes:
            for name in kinds.keys() | before.keys():
                kind = kinds.get(name, _DENSE)
                self.kinds[name] = _joined(self.kinds.get(name, kind), kind)

    def loop(self, loop: Any) -> None:
        def one_round(loop: Any) -> None:
            if isinstance(loop, ast.While):
                loop.test = self.expression(loop.test)[0]
            else:
                loop.iter, items = self.expression(loop.iter)
                self.assign(loop.target, _item(items))
            self.branches(loop.body, [])

        one_round(copy.deepcopy(loop))  # which finds what a second round starts from
        one_round(loop)
        self.block(loop.orelse)

    def assign(self, target: ast.expr, kind: Any) -> None:
        if isinstance(target, ast.Name):
            self.kinds[target.id] = kind
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(kind, tuple) and len(kind) == len(target.elts)
            for index, item in enumerate(target.elts):
                self.assign(item, kind[index] if fits else _item(kind))
        elif isinstance(target, ast.Starred):
            self.assign(target.value, _MIXED if _is_sparse(kind) else _DENSE)
        elif _is_sparse(kind):
            raise ValueError(f"a sparse tensor cannot be followed into {ast.unparse(target)!r}.")

    # Expressions. Each gives its new syntax and its kind.

    def expression(self, node: Any) -> tuple[Any, Any]:
        if isinstance(node, ast.Name):
            if (kind := self.kinds.get(node.id, _DENSE)) is _MIXED:
                raise ValueError(f"the variable {node.id!r} in {self.original.__qualname__!r} has {_MIXED}.")
            return node, kind
        if isinstance(node, ast.Call):
            return self.call(node)
        kinds = self.children(node)
        if isinstance(node, ast.Tuple | ast.List):
            return node, tuple(kinds)
        if isinstance(node, ast.Subscript) and isinstance(kinds[0], tuple):
            index: Any = node.slice.value if isinstance(node.slice, ast.Constant) else None
            return node, kinds[0][index] if index in range(len(kinds[0])) else _item(kinds[0])
        if isinstance(node, ast.BinOp) and any(map(_is_sparse, kinds)):
            if rule := self.rules.find(_SYMBOLS.get(type(node.op)), tuple(kinds), []):
                return ast.Call(self.helper(rule.function), [node.left, node.right], []), rule.output
            if isinstance(node.op, ast.Add | ast.Sub):
                return node, kinds[0] if kinds[0] == kinds[1] else _DENSE
            return node, next(filter(_is_sparse, kinds))
        if isinstance(node, ast.IfExp):
            return node, _joined(kinds[1], kinds[2])
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            return node, kinds[0]
        gives_dense = isinstance(node, ast.Attribute | ast.Compare | ast.UnaryOp | ast.Subscript | ast.JoinedStr)
        return node, _DENSE if gives_dense or not any(map(_is_sparse, kinds)) else _MIXED

    def children(self, node: ast.AST) -> list[Any]:
        kinds = []

        def visit(child: Any) -> Any:
            if isinstance(child, ast.expr):
                child, kind = self.expression(child)
                kinds.append(kind)
            elif isinstance(child, ast.AST):
                self.children(child)
            return child

        for field, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                self.block(value)
            else:
                setattr(node, field, list(map(visit, value)) if isinstance(value, list) else visit(value))
        return kinds

    def call(self, node: ast.Call) -> tuple[ast.expr, Any]:
        function = self.resolve(node.func)
        if isinstance(node.func, ast.Attribute):
            node.func.value, receiver = self.expression(node.func.value)
        else:
            receiver = _DENSE
        pairs = [self.expression(value) for value in (*node.args, *(keyword.value for keyword in node.keywords))]
        node.args = [value for value, _ in pairs[: len(node.args)]]
        for keyword, (value, _) in zip(node.keywords, pairs[len(node.args) :], strict=True):
            keyword.value = value
        kinds, keywords = tuple(kind for _, kind in pairs), [keyword.arg or "**" for keyword in node.keywords]
        if isinstance(node.func, ast.Attribute) and receiver in _CLASSES:
            if not callable(method := getattr(_CLASSES[receiver], node.func.attr, None)):
                raise ValueError(f"a {_CLASSES[receiver].__name__} has no method {node.func.attr!r}.")
            return node, annotated_kind(inspect.signature(method).return_annotation, receiver)
        if not any(map(_is_sparse, kinds)) or getattr(function, "__module__", None) == "builtins":
            return node, _DENSE
        if rule := self.rules.find(function, kinds, keywords):
            node.func = self.helper(rule.function)
            return node, rule.output
        if inspect.isfunction(function) and _source.is_library(function) and function.__name__[:4] in ("csr_", "coo_"):
            return node, annotated_kind(inspect.signature(function).return_annotation, kinds[0])
        return node, self.follow(node, function, kinds, keywords)

    def follow(self, node: ast.Call, function: Any, kinds: tuple[Any, ...], keywords: list[str]) -> Any:
        """Make `node` call a sparse version of the user's function, method or Cell."""
        body = function.construct if isinstance(function, Cell) else function
        if isinstance(function, SequentialCell) or _source.is_library(body) or not inspect.isroutine(body):
            raise ValueError(f"there is no sparse rule for {ast.unparse(node.func)!r} with arguments of {kinds}.")
        split = len(node.args)
        bound = inspect.signature(body).bind(*kinds[:split], **dict(zip(keywords, kinds[split:], strict=True)))
        if isinstance(function, Cell):
            cell, returns = _sparse_cell(function, bound.arguments, self.rules, self.depth + 1)
            node.func = self.child(cell) if self.owner else self.helper(cell)
            return returns
        owner = ()
        if isinstance(node.func, ast.Attribute) and inspect.ismethod(function):
            owner = self.owner if _syntax.dotted(node.func.value) == self.receiver else ()
            bound_to = node.func.value if not inspect.isclass(function.__self__) else self.helper(function.__self__)
            node.args.insert(0, bound_to)
        inner = _Function(getattr(function, "__func__", function), bound.arguments, self.rules, self.depth + 1, *owner)
        node.func = self.helper(inner.build())
        return inner.returns

    def resolve(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return _source.attribute(self.resolve(node.value), node.attr)
        if isinstance(node, ast.Name) and node.id == self.receiver:
            return self.owner[0]
        if isinstance(node, ast.Name) and node.id not in self.source.local_names:
            return _source.global_value(self.original, node.id)
        return _source.UNKNOWN

    def helper(self, thing: Any) -> ast.expr:
        name = self.names.fresh(identifier(getattr(thing, "__name__", type(thing).__name__)))
        self.helpers[name] = thing
        return ast.Name(name, ast.Load())

    def child(self, cell: Cell) -> ast.expr:
        """As a member, `cell` follows `set_train`."""
        _, edits, attributes = self.owner
        edits.add(name := attributes.fresh(identifier(f"sparse_{cell.cls_name}")), cell)
        return ast.Attribute(ast.Name(self.receiver or "self", ast.Load()), name, ast.Load())


def _item(kind: Any) -> Any:
    """The kind of an unknown item of a sequence."""
    if not _is_sparse(kind):
        return _DENSE
    return kind[0] if isinstance(kind, tuple) and len(set(kind)) == 1 else _MIXED
