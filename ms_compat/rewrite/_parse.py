"""From a Cell to its functions, blocks and statements."""

from __future__ import annotations

import ast
import contextlib
import copy
import inspect
import types
from typing import Any

from ms_compat._core import changes
from ms_compat.nn import Cell, CellList, SequentialCell
from ms_compat.ops import Primitive
from ms_compat.rewrite import _source, _static
from ms_compat.rewrite._flatten import Flattener
from ms_compat.rewrite._graph import Block, Function, Network, NodeType, Statement
from ms_compat.rewrite._names import Namer, stem
from ms_compat.rewrite._source import UNKNOWN, Unreadable, is_library
from ms_compat.rewrite._syntax import dotted, plain_targets, value_of, variable
from ms_compat.rewrite.scoped_value import ScopedValue

_MAX_DEPTH = 50
"""Each `elif` is written a level deeper, and Python reads only 100 levels."""

opaque_cells: list[type] = []
"""Classes whose instances stay single nodes, like the library's layers."""


class Parser:
    """Parses one network. A Cell that is called in several places has one tree."""

    def __init__(self) -> None:
        self.single_assignment = changes.rewrite_single_assignment.holds
        self._networks: dict[int, Network] = {}
        self.containers: dict[tuple[Network, int], Block] = {}

    def construct(self, cell: Cell) -> Function:
        if id(cell) in self._networks:
            return self._networks[id(cell)].functions["construct"]
        try:
            original, source = read_method(cell, "construct")
        except Unreadable as error:
            raise Unreadable(f"The 'construct' of {type(cell).__name__!r} cannot be rewritten: {error}.") from None
        network = self._networks[id(cell)] = Network(cell, self.single_assignment)
        return self._function(network, "construct", original, source, Namer())

    def sub_tree(self, cell: Any) -> Function | None:
        """None for a library layer, and for a Cell whose source is out of reach."""
        if isinstance(cell, Cell) and not is_library(cell.construct) and not isinstance(cell, tuple(opaque_cells)):
            with contextlib.suppress(Unreadable):
                return self.construct(cell)
        return None

    def method(self, caller: Function, name: str) -> Function | None:
        network = caller.network
        if name not in network.functions and name not in vars(network.cell):
            with contextlib.suppress(Unreadable):
                original, source = read_method(network.cell, name)
                self._function(
                    network, name, original, source, Namer() if self.single_assignment else caller.node_names
                )
        return network.functions.get(name)

    def _function(self, network: Network, name: str, original: Any, source: _source.Source, names: Namer) -> Function:
        function = network.functions[name] = Function(network, name, original, source, names)
        _FunctionParser(self, function).parse()
        return function


def read_method(cell: Cell, name: str) -> tuple[Any, _source.Source]:
    method = getattr(cell, name)
    if getattr(method, "__self__", None) is not cell or not inspect.ismethod(method):
        raise Unreadable("it is not a method of the Cell")
    if method.__func__ is Cell.construct:
        raise Unreadable("it is not defined")
    source = _source.read(method.__func__)
    if not source.definition.args.posonlyargs and not source.definition.args.args:
        raise Unreadable("it has no 'self' argument, or a decorator hides its source")
    return method.__func__, source


class _FunctionParser:
    def __init__(self, parser: Parser, function: Function) -> None:
        self.parser, self.function, self.older = parser, function, parser.single_assignment
        self.flattener = Flattener(function.variables, self.resolve, self.older)
        self.assigned: set[str] = set()
        self.current_names: dict[str, str] = {}
        self.primitive_classes: dict[str, type] = {}

    def resolve(self, node: ast.expr) -> Any:
        return _static.resolve(self.function, node)

    def parse(self) -> None:
        written, body = _source.wrappers(self.function.original)[-1], self.function.source.definition.body
        for parameter in list(inspect.signature(written).parameters.values())[1:]:
            given = parameter.default is not parameter.empty
            default = [ScopedValue.create_variable_value(parameter.default)] if given else []
            name, targets = f"input_{parameter.name}", [variable(parameter.name)]
            self.add(self.function.block, Statement(NodeType.Input, name, targets, default, syntax=parameter.kind))
        has_docstring = ast.get_docstring(self.function.source.definition) is not None
        self.fill(self.function.block, body[1:] if has_docstring and not self.older else body)

    def fill(self, block: Block, body: list[ast.stmt]) -> None:
        for code in self.flattener.flatten(body):
            if self.older and (inlined := _static.inlined(self.function, code)) is not None:
                self.fill(block, inlined)
            elif not self.older and _is_control_flow(code) and block.depth < _MAX_DEPTH:
                self.control_flow(block, code)
            elif isinstance(code, ast.Return):
                values = [value_of(code.value)] if code.value else []
                self.add(block, Statement(NodeType.Output, "return", args=values, syntax=code))
            else:
                self.add(block, self.assignment(code) or Statement(NodeType.Python, type(code).__name__, syntax=code))
            if block.statements and block.statements[-1].kind is NodeType.Output:
                return

    def add(self, block: Block, statement: Statement) -> Statement:
        statement.name, statement.home = self.function.name_node(statement.name), self.function
        if self.older:
            self.assign_once(statement)
        block.put(len(block.statements), statement)
        return statement

    def assign_once(self, statement: Statement) -> None:
        statement.rename({name: self.current_names[name] for name in self.mentioned(statement)})
        targets = []
        for target in statement.targets:
            name = str(target)
            if name in self.assigned and not (target.scope or name == "_" or name in self.function.source.pinned):
                self.current_names[name] = self.function.variables.fresh(stem(name))
            self.assigned.add(name)
            targets.append(variable(self.current_names.get(name, name)))
        statement.update(targets=targets)
        self.assigned.update(statement.writes)

    def mentioned(self, statement: Statement) -> set[str]:
        return self.current_names.keys() & {*statement.reads, *statement.writes}

    def control_flow(self, block: Block, code: Any) -> None:
        header = code.iter if isinstance(code, ast.For) else code.test
        first = None
        for name, body in (type(code).__name__.lower(), code.body), ("else", code.orelse):
            if body:
                statement = Statement(NodeType.ControlFlow, f"{name}_node", [], [value_of(header)], syntax=code)
                statement.body, statement.follows = Block(self.function, statement), first
                statement.condition = getattr(code, "written", None)
                first = self.add(block, statement)
                self.fill(statement.body, body)

    def assignment(self, code: ast.stmt) -> Statement | None:
        if not isinstance(code, ast.Assign) or not (targets := plain_targets(code)):
            return None
        if any(isinstance(node, ast.NamedExpr) for node in ast.walk(code.value)):
            return None
        target = code.targets[0]
        statement = self.call(code.value) if isinstance(code.value, ast.Call) else self.operation(code.value)
        if statement:
            statement.syntax, statement.targets = code.value, list(map(value_of, targets))
            statement.unpacks = isinstance(target, ast.Tuple | ast.List)
            if statement.kind is NodeType.CellContainer:
                self.add_members(statement)
            self.primitive_classes.pop(dotted(target) or "", None)
            if isinstance(code.value, ast.Call) and _is_primitive_class(made := self.resolve(code.value.func)):
                self.primitive_classes[dotted(target) or ""] = made
        return statement

    def operation(self, value: Any) -> Statement | None:
        form = type(value).__name__.lower()
        if operands := _operands(value):
            operators = [type(operator).__name__.lower() for operator in getattr(value, "ops", None) or [value.op]]
            return Statement(NodeType.MathOps, "_".join([form, *operators]), args=list(map(value_of, operands)))
        if isinstance(value, ast.Tuple) or (isinstance(value, ast.List) and not self.older):
            plain, items = all(map(_is_plain, value.elts)), list(map(value_of, value.elts))
            return Statement(NodeType.CallMethod, form, args=items) if plain or not self.older else None
        if not self.older and self.is_member(value) and _static.is_cell_list(found := self.resolve(value)):
            is_own_steps = self.function.original is SequentialCell.construct
            container = self.function.network.cell if is_own_steps else found
            return Statement(NodeType.CellContainer, ast.unparse(value), instance=container, callee=value)
        if _is_plain(value) or (isinstance(value, ast.Attribute) and not self.older):
            return Statement(NodeType.CallMethod, f"{form}_assign", args=[value_of(value)])
        if not self.older and isinstance(value, ast.Subscript):
            return Statement(NodeType.CallMethod, "subscript_var", args=[value_of(value)])
        if not self.older and isinstance(value, ast.Dict):
            keys = [key.value for key in value.keys if isinstance(key, ast.Constant) and isinstance(key.value, str)]
            if len(set(keys)) == len(value.keys) and all(map(_is_plain, value.values)):
                entries = dict(zip(keys, map(value_of, value.values), strict=True))
                return Statement(NodeType.CallMethod, "dict", kwargs=entries)
        return None

    def is_member(self, node: ast.expr) -> bool:
        """Whether it is `self.name`, or `self.name[0]` from an unrolled loop."""
        node = node.value if self.older and isinstance(node, ast.Subscript) else node
        return isinstance(node, ast.Attribute) and dotted(node.value) == self.function.receiver

    def call(self, code: ast.Call) -> Statement | None:
        kwargs = {keyword.arg or "**": value_of(keyword.value) for keyword in code.keywords}
        if len(kwargs) < len(code.keywords):
            return None
        callee, found = code.func, self.resolve(code.func)
        if self.older and isinstance(callee, ast.Subscript) and found is UNKNOWN:
            return None
        statement = Statement(NodeType.CallFunction, _callee_name(callee), [], list(map(value_of, code.args)), kwargs)
        statement.callee = callee
        if isinstance(found, Primitive):
            statement.kind, statement.instance = NodeType.CallPrimitive, found
        elif isinstance(found, Cell) and self.is_member(callee):
            self.classify_cell(statement, found)
        elif made := self.primitive_made_by(callee):
            statement.kind, statement.made = NodeType.CallPrimitive, made
        elif inspect.ismethod(found) and self.is_member(callee):
            statement.instance = found
            statement.inner = None if is_library(found) else self.parser.method(self.function, statement.name)
            statement.kind = NodeType.Tree if statement.inner and self.older else NodeType.CallFunction
        elif isinstance(found, types.FunctionType):
            statement.instance = found
            if self.older and is_library(found):
                statement.name = ast.unparse(callee)
            elif not self.older and dotted(callee) != found.__name__:
                statement.name = f"{statement.name if is_library(found) else found.__name__}_opt"
        return statement

    def primitive_made_by(self, callee: ast.expr) -> Any:
        """The class in `ops.Abs()(x)`, whose instance exists only at run time."""
        made = self.resolve(callee.func) if isinstance(callee, ast.Call) else UNKNOWN
        return made if _is_primitive_class(made) else self.primitive_classes.get(dotted(callee) or "?")

    def classify_cell(self, statement: Statement, cell: Any) -> None:
        statement.instance, statement.inner = cell, self.parser.sub_tree(cell)
        if statement.inner:
            statement.kind = NodeType.Tree
        elif getattr(getattr(cell, "construct", None), "__func__", None) is SequentialCell.construct:
            statement.kind = NodeType.CellContainer
        else:
            statement.kind = NodeType.CallCell if isinstance(cell, Cell) else NodeType.CallModule

    def add_members(self, statement: Statement) -> None:
        container = statement.instance
        statement.body = self.parser.containers.get(key := (self.function.network, id(container)))
        if statement.body:
            return
        statement.body = self.parser.containers[key] = Block(self.function, statement, container)
        for index, cell in enumerate(container.cell_list if isinstance(container, SequentialCell) else container):
            targets, args = (list(map(copy.copy, values)) for values in (statement.targets, statement.args))
            member = Statement(NodeType.CallCell, type(cell).__name__, targets, args, index=index)
            self.classify_cell(member, cell)
            if isinstance(cell, CellList) or member.kind is NodeType.CellContainer:
                member.kind = NodeType.CellContainer
                self.add_members(member)
            if not self.older:
                member.name = self.function.name_node(member.name)
            statement.body.put(index, member)


def _is_control_flow(code: ast.stmt) -> bool:
    if isinstance(code, ast.If | ast.While) and any(isinstance(node, ast.NamedExpr) for node in ast.walk(code.test)):
        return False
    return isinstance(code, ast.If) or (isinstance(code, ast.For | ast.While) and not code.orelse)


def _is_plain(value: ast.expr) -> bool:
    return bool(dotted(value)) or isinstance(value, ast.Constant)


def _is_primitive_class(found: Any) -> bool:
    return isinstance(found, type) and issubclass(found, Primitive)


def _callee_name(callee: ast.expr) -> str:
    if isinstance(callee, ast.Call | ast.Subscript):
        return _callee_name(callee.func if isinstance(callee, ast.Call) else callee.value)
    return getattr(callee, "attr", None) or getattr(callee, "id", "function")


def _operands(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.UnaryOp(_, operand):
            return [operand]
        case ast.BoolOp(_, values):
            return values
        case ast.Compare(left, _, others):
            return [left, *others]
    return []
