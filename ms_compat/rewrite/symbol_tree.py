"""SymbolTree, a network as a list of nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api
from ms_compat.formats import atomic
from ms_compat.nn import Cell
from ms_compat.rewrite import _codegen, _edit, _loading, _syntax
from ms_compat.rewrite._edit import Position
from ms_compat.rewrite._graph import Function, NodeType, Statement, blocks
from ms_compat.rewrite._parse import Parser
from ms_compat.rewrite._source import is_library
from ms_compat.rewrite.node import Node
from ms_compat.rewrite.scoped_value import ScopedValue


class SymbolTree:
    """The nodes of a Cell's `construct`. It is also its own handler."""

    @api
    def __init__(self, handler: SymbolTree | Function) -> None:
        checks.instance("handler", handler, SymbolTree, Function)
        self._function: Function = handler._function if isinstance(handler, SymbolTree) else handler

    @classmethod
    @api
    def create(cls, network: Cell) -> SymbolTree:
        """Parse `network`, which no edit of the tree will change."""
        return cls(Parser().construct(checks.instance("network", network, Cell)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SymbolTree) and self._function is other._function

    def __hash__(self) -> int:
        return hash(self._function)

    # Reading.

    def get_handler(self) -> SymbolTree:
        return self

    def get_origin_network(self) -> Cell:
        return self._function.network.cell

    @api
    def nodes(self, all_nodes: bool = False) -> Iterator[Node]:
        """The top-level nodes, or all. The tree may be edited on the way."""
        if checks.flag("all_nodes", all_nodes):
            return iter(self.all_nodes())
        return self._nodes_by_arrival() if self._function.network.single_assignment else iter(self._top_level())

    def _top_level(self) -> list[Node]:
        return list(map(Node, self._function.block.statements))

    def _nodes_by_arrival(self) -> Iterator[Node]:
        block, seen = self._function.block, set()
        for statement in block.history:
            if statement.block is block and statement not in seen:
                seen.add(statement)
                yield Node(statement)

    @api
    def all_nodes(self, subtree_nodes: bool = True) -> list[Node]:
        """Also the nodes in branches, loops, methods and containers, and with `subtree_nodes` in sub-trees."""
        found = blocks(self._function, checks.flag("subtree_nodes", subtree_nodes))
        return [Node(statement) for block in found for statement in block.statements]

    @api
    def get_node(self, node_name: str) -> Node | None:
        checks.instance("node_name", node_name, str)
        named = (x for block in blocks(self._function, False) for x in block.statements if x.name == node_name)
        return next(map(Node, named), None)

    def get_nodes_dict(self) -> dict[str, Node]:
        """The top-level nodes by name."""
        return {node.get_name(): node for node in self.nodes()}

    _nodes = property(get_nodes_dict)

    def get_inputs(self) -> list[Node]:
        return [node for node in self._top_level() if node.get_node_type() is NodeType.Input]

    # Editing.

    @api
    def before(self, node: Node | str) -> Position:
        return Position(self._find("node", node), True)

    @api
    def after(self, node: Node | str) -> Position:
        return Position(self._find("node", node), False)

    @api
    def insert(self, position: Position, node: Node) -> Node:
        """Put a new node at `position`. Its name, and in older releases its targets, are made unique."""
        self._find("position", Node(checks.instance("position", position, Position).statement))
        _edit.insert(position, checks.instance("node", node, Node)._statement)
        return node

    @api
    def erase(self, node: Node | str) -> Node:
        _edit.erase(statement := self._find("node", node))
        return Node(statement)

    erase_node = erase

    @api
    def replace(self, old_node: Node, new_nodes: Sequence[Node]) -> Node:
        """Put `new_nodes` in the place of `old_node`, and return the last."""
        checks.instance("new_nodes", new_nodes, list, tuple)
        new = [checks.instance("new_nodes", node, Node)._statement for node in new_nodes]
        old = self._find("old_node", checks.instance("old_node", old_node, Node))
        _edit.replace(old, new, rewire=self._function.network.single_assignment)
        return new_nodes[-1]

    @api
    def set_output(self, index: int, return_value: str) -> Node:
        """Return the variable `return_value`."""
        value = _syntax.checked("return_value", checks.instance("return_value", return_value, str))
        outputs = [statement for statement in self._function.block.statements if statement.kind is NodeType.Output]
        if not outputs:
            raise RuntimeError(f"For 'set_output', {self.get_origin_network().cls_name!r} has no top-level 'return'.")
        _edit.set_arg(outputs[0], checks.instance("index", index, int), value, must_exist=True)
        return Node(outputs[0])

    @api
    def create_call_function(self, func: Callable[..., Any], targets: Sequence[str], *args: Any, **kwargs: Any) -> Node:
        """Like `Node.create_call_function`. An argument is a constant, a type, or a Node, for its first target."""
        node = Node.create_call_function(
            func, targets, list(map(_argument, args)), {key: _argument(value) for key, value in kwargs.items()}
        )
        if is_library(func):
            node._statement.name = f"mindspore.ops.function.{node.get_name()}"
        return node

    @api
    def unique_name(self, name: str = "output") -> str:
        """A variable name that no function of this tree has."""
        checks.instance("name", name, str)
        others = [function for function in self._function.network.functions.values() if function is not self._function]
        self._function.variables.taken.update(*(function.variables.taken for function in others))
        return self._function.variables.fresh(name)

    @api
    def flatten_nodes(self, node: Node, erase_nodes_after_return: bool = False) -> None:
        """Replace a ControlFlow node by the nodes in it."""
        statement = self._find("node", checks.instance("node", node, Node))
        if statement.kind is not NodeType.ControlFlow:
            raise ValueError(f"the node {statement.name!r} must be a ControlFlow, but is a {statement.kind.name}.")
        _edit.flatten(statement, checks.flag("erase_nodes_after_return", erase_nodes_after_return))

    def flatten_static_if_control_flow(self) -> None:
        """Replace each `if` on a Cell's settings by the branch that it takes."""
        _edit.flatten_static_ifs(self._function)

    def _find(self, argument: str, node: Node | str) -> Statement:
        checks.instance(argument, node, Node, str)
        found = self.get_node(node) if isinstance(node, str) else node
        block = found._statement.block if found else None
        if not found or (block is not self._function.block and block not in blocks(self._function)):
            raise RuntimeError(f"The node {node if isinstance(node, str) else node.get_name()!r} is not in this tree.")
        return found._statement

    # Results.

    def get_code(self) -> str:
        """The source of a module. Its last class makes the edited network from the original one."""
        return _codegen.Module(self._function.network).source

    def get_network(self) -> Cell:
        """The edited network, which shares its layers and Parameters with the original."""
        network = self._function.network
        _edit.verify(network.functions["construct"])
        module = _codegen.Module(network)
        return _loading.load(module.source, module.class_name)(network.cell)

    @api
    def set_saved_file_name(self, file_name: str) -> None:
        self._function.network.file_name = checks.instance("file_name", file_name, str).removesuffix(".py") + ".py"

    def get_saved_file_name(self) -> str:
        return self._function.network.file_name

    def save_network_to_file(self) -> None:
        """Write `get_code()` to the file that `set_saved_file_name` chose."""
        with atomic.replacing(Path(self.get_saved_file_name()), 0o600) as scratch:
            scratch.write_text(self.get_code(), encoding="utf-8")

    def dump(self) -> None:
        """Print the data flow."""
        print(f"#SymbolTree entry : @{self._function.name}\n#Inputs num : {len(self.get_inputs())}")
        for node in self._top_level():
            inputs = ", ".join(f"%{provider.get_name()}" for provider in node.get_inputs())
            kind = node.get_node_type().name if node.get_instance() is None else node.get_instance_type().__name__
            print(f"  %{node.get_name()}({', '.join(map(str, node.get_targets()))}) = {kind}({inputs})")

    @api
    def print_node_tabulate(self, all_nodes: bool = False) -> None:
        """Print a table of the nodes."""
        rows = [["node type", "name", "target", "args", "kwargs"]]
        for node in self.nodes(all_nodes):
            fields = node.get_node_type(), node.get_name(), node.get_targets(), node.get_args(), node.get_kwargs()
            rows.append(list(map(str, fields)))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        print("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


class TreeNodeHelper:
    """The older way to a sub-tree."""

    @staticmethod
    @api
    def get_sub_tree(node: Node) -> SymbolTree | None:
        """None unless `node` is a Tree."""
        return checks.instance("node", node, Node).symbol_tree


def _argument(value: Any) -> ScopedValue:
    checks.instance("args", value, bool, int, float, str, dtypes.Type, Node)
    if not isinstance(value, Node):
        return ScopedValue.create_variable_value(value)
    if not value.get_targets():
        raise ValueError(f"the node {value.get_name()!r} has no target to pass.")
    return _syntax.variable(str(value.get_targets()[0]))
