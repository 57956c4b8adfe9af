"""Node, one statement of a network."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.nn import Cell
from ms_compat.ops import Primitive
from ms_compat.rewrite import _edit, _flow, _syntax
from ms_compat.rewrite._graph import Function, Statement
from ms_compat.rewrite._graph import NodeType as NodeType
from ms_compat.rewrite._names import is_identifier
from ms_compat.rewrite._parse import Parser
from ms_compat.rewrite._source import is_library
from ms_compat.rewrite.scoped_value import ScopedValue, ValueType

if TYPE_CHECKING:
    from ms_compat.rewrite.symbol_tree import SymbolTree

Targets = Sequence[ScopedValue | str]


class Node:
    """A call, an operation, an input, a `return` or any other statement. It is also its own handler."""

    def __init__(self, node: Node | Statement) -> None:
        self._statement: Statement = node._statement if isinstance(node, Node) else node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._statement is other._statement

    def __hash__(self) -> int:
        return hash(self._statement)

    def __repr__(self) -> str:
        return f"Node({self.get_name()!r}, {self.get_node_type()})"

    # Creating.

    @staticmethod
    @api
    def create_call_cell(
        cell: Cell | Primitive,
        targets: Targets,
        args: Sequence[ScopedValue] | None = None,
        kwargs: dict[str, ScopedValue] | None = None,
        name: str = "",
        is_sub_net: bool = False,
    ) -> Node:
        """`targets = cell(*args, **kwargs)`. With `is_sub_net`, a user's Cell gets a tree of its own."""
        checks.instance("cell", cell, Cell, Primitive)
        kind = NodeType.CallCell if isinstance(cell, Cell) else NodeType.CallPrimitive
        statement = _call(kind, checks.instance("name", name, str), cell, targets, args, kwargs)
        if checks.flag("is_sub_net", is_sub_net) and isinstance(cell, Cell) and not is_library(cell.construct):
            statement.kind, statement.inner = NodeType.Tree, Parser().construct(cell)
        return Node(statement)

    @staticmethod
    @api
    def create_call_function(
        function: Callable[..., Any],
        targets: Targets,
        args: Sequence[ScopedValue] | None = None,
        kwargs: dict[str, ScopedValue] | None = None,
    ) -> Node:
        """`targets = function(*args, **kwargs)`."""
        if not callable(function) or isinstance(function, Cell):
            raise TypeError(f"'function' must be a function, but got {summarize(function)}.")
        name = getattr(function, "__name__", type(function).__name__)
        return Node(_call(NodeType.CallFunction, name, function, targets, args, kwargs))

    @staticmethod
    @api
    def create_input(param_name: str, default: ScopedValue | None = None) -> Node:
        """A further parameter of `construct`."""
        if not is_identifier(checks.instance("param_name", param_name, str)):
            raise ValueError(f"'param_name' must name a variable, but got {param_name!r}.")
        args = _values("default", [] if default is None else [default], ScopedValue)
        if any(name for value in args for name in _syntax.read_by_value(value)):
            raise ValueError(f"'default' must not depend on a variable, but got {default}.")
        targets, kind = [_syntax.variable(param_name)], inspect.Parameter.POSITIONAL_OR_KEYWORD
        return Node(Statement(NodeType.Input, f"input_{param_name}", targets, args, syntax=kind))

    # What it is.

    def get_handler(self) -> Node:
        return self

    def get_name(self) -> str:
        return self._statement.name

    def get_node_type(self) -> NodeType:
        return self._statement.kind

    def get_instance(self) -> Any:
        """The Cell, Primitive or function that is called, or None."""
        return self._statement.instance

    def get_instance_type(self) -> type:
        return self._statement.made or type(self._statement.instance)

    def get_targets(self) -> list[ScopedValue]:
        return list(self._statement.targets)

    def get_args(self) -> list[ScopedValue]:
        return list(self._statement.args)

    def get_kwargs(self) -> dict[str, ScopedValue]:
        return dict(self._statement.kwargs)

    def get_attributes(self) -> dict[str, Any]:
        """A layer's public attributes and its class as "cls", with what `set_attribute` has stored."""
        found = {}
        if self.get_node_type() in (NodeType.CallCell, NodeType.CallPrimitive, NodeType.CallModule):
            members = getattr(self.get_instance(), "__dict__", {})
            found = {key: value for key, value in members.items() if key[0] != "_"} | {"cls": self.get_instance_type()}
        return found | self._statement.attributes

    @api
    def get_attribute(self, key: str) -> Any:
        return self.get_attributes().get(checks.instance("key", key, str))

    @api
    def set_attribute(self, key: str, value: Any) -> None:
        """Keep a note on the node. As in MindSpore, the layer does not change."""
        self._statement.attributes[checks.instance("key", key, str)] = value

    # Its neighbours.

    def get_inputs(self) -> list[Node]:
        """The nodes whose results this one may read, in the order of its arguments."""
        return [Node(provider) for providers in _flow.inputs(self._statement) for provider in providers]

    def get_users(self) -> list[Node]:
        """The nodes that may read a result of this one."""
        return list(map(Node, _flow.users(self._statement)))

    def get_arg_providers(self) -> dict[int, tuple[Node, int]]:
        """For each argument that is a variable, the nearest node that sets it, and which of its targets that is."""
        statement, found = self._statement, {}
        if statement.block and statement.block.container is not None:
            return {index: (node, 0) for index, node in enumerate(self.get_inputs())}
        for index, name in enumerate(_argument_names(statement) if statement.block else []):
            if providers := _flow.providers(statement, name):
                found[index] = Node(providers[0]), providers[0].writes.index(name)
        return found

    @api
    def get_target_users(self, index: int = -1) -> Any:
        """The users of one target, each with the index of its argument. For -1, a dict of those of all targets."""
        targets = self._statement.targets
        if checks.instance("index", index, int) == -1:
            return {i: self.get_target_users(i) for i in range(len(targets))}
        if not 0 <= index < len(targets):
            raise ValueError(f"the node {self.get_name()!r} has {len(targets)} targets, but got the index {index}.")
        name = str(targets[index])
        users = _flow.users(self._statement, [name])
        return [(Node(user), i) for user in users for i, read in enumerate(_argument_names(user)) if read == name]

    def get_prev(self) -> Node | None:
        """The statement before this one in its block."""
        return self._beside(-1)

    def get_next(self) -> Node | None:
        """The statement after this one in its block."""
        return self._beside(1)

    def _beside(self, step: int) -> Node | None:
        if self._statement.block is None:
            return None
        statements = self._statement.block.statements
        index = statements.index(self._statement) + step
        return Node(statements[index]) if 0 <= index < len(statements) else None

    # What it holds, and what holds it.

    def nodes(self) -> list[Node]:
        """The members of a container, or the statements of a branch, a loop or a method."""
        block = self._statement.contents
        return list(map(Node, block.statements)) if block else []

    node_list = property(nodes)

    @property
    def node_count(self) -> int:
        return len(self.nodes())

    @property
    def symbol_tree(self) -> SymbolTree | None:
        """The tree of a Tree node."""
        return _tree(self._statement.inner) if self.get_node_type() is NodeType.Tree else None

    @api
    def get_sub_tree(self) -> SymbolTree:
        if (tree := self.symbol_tree) is None:
            raise TypeError(f"the node {self.get_name()!r} must be a Tree, but is a {self.get_node_type().name}.")
        return tree

    def get_symbol_tree(self) -> SymbolTree | None:
        """The tree that this node is in."""
        if self._statement.block is None:
            return None
        function = self._statement.block.function
        return _tree(function if function.network.single_assignment else function.network.functions["construct"])

    get_belong_symbol_tree = get_symbol_tree

    # Changing it.

    @api
    def set_arg(self, index: int, arg: ScopedValue | str) -> None:
        """Change a positional argument. A string names a variable."""
        (value,) = _values("arg", [arg], ScopedValue, str)
        _edit.set_arg(self._statement, checks.instance("index", index, int), value)

    @api
    def set_arg_by_node(self, arg_idx: int, src_node: Node, out_idx: int | None = None) -> None:
        """Make a positional argument the target of `src_node`, or of several, the one at `out_idx`."""
        source = checks.instance("src_node", src_node, Node)._statement
        checks.instance("arg_idx", arg_idx, int)
        count = len(source.targets)
        if (count != 1) if out_idx is None else not 0 <= checks.instance("out_idx", out_idx, int) < count:
            raise RuntimeError(f"The node {source.name!r} has {count} targets, but 'out_idx' is {out_idx}.")
        if source.block and self._statement.block and source.block.function is not self._statement.block.function:
            raise RuntimeError(f"The node {source.name!r} is not in the same function as {self.get_name()!r}.")
        value = _syntax.variable(str(source.targets[out_idx or 0]))
        _edit.set_arg(self._statement, arg_idx, value, must_exist=source.block is not None)


def _tree(function: Function | None) -> SymbolTree | None:
    from ms_compat.rewrite.symbol_tree import SymbolTree

    return SymbolTree(function) if function else None


def _argument_names(statement: Statement) -> list[str]:
    values = (*statement.args, *statement.kwargs.values())
    return [str(value) if value.type is ValueType.NamingValue else "" for value in values]


def _values(argument: str, values: Any, *types: type) -> list[ScopedValue]:
    checks.instance(argument, values, list, tuple)
    return [_syntax.checked(argument, checks.instance(argument, value, *types)) for value in values]


def _call(kind: NodeType, name: str, instance: Any, targets: Targets, args: Any, kwargs: Any) -> Statement:
    variables = _values("targets", targets, ScopedValue, str)
    for target in variables:
        if target.type is not ValueType.NamingValue:
            raise ValueError(f"'targets' must name variables, but got {target}.")
    kwargs = {} if kwargs is None else checks.instance("kwargs", kwargs, dict)
    for key in kwargs:
        if key != "**" and not is_identifier(checks.instance("kwargs", key, str)):
            raise ValueError(f"the keys of 'kwargs' must be names, but got {key!r}.")
    keywords = dict(zip(kwargs, _values("kwargs", list(kwargs.values()), ScopedValue), strict=True))
    return Statement(
        kind, name, variables, _values("args", [] if args is None else args, ScopedValue), keywords, instance
    )
