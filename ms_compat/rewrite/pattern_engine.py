"""Finding groups of layers by their types, and replacing them."""

from __future__ import annotations

import abc
import builtins
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.nn import Cell
from ms_compat.ops import Primitive
from ms_compat.rewrite import _flow, _substitute
from ms_compat.rewrite._graph import NodeType, Statement, blocks
from ms_compat.rewrite.node import Node
from ms_compat.rewrite.symbol_tree import SymbolTree

_MATCHABLE = (NodeType.CallCell, NodeType.CallPrimitive, NodeType.Input)


class PatternNode:
    """Matches a layer of exactly `match_type` whose inputs match `inputs`. With none, any inputs do."""

    @api
    def __init__(
        self, pattern_node_name: str, match_type: Any = builtins.type[None], inputs: list[PatternNode] | None = None
    ) -> None:
        self._name, self._type = checks.instance("pattern_node_name", pattern_node_name, str), match_type
        self.set_inputs([] if inputs is None else inputs)

    @staticmethod
    @api
    def from_node(node: Node) -> PatternNode:
        """A pattern for the type of `node`, named after its target."""
        targets = checks.instance("node", node, Node).get_targets()
        return PatternNode(str(targets[0]) if targets else node.get_name(), node.get_instance_type())

    @staticmethod
    def create_pattern_from_node(node: Node) -> PatternNode:
        """A pattern for `node` and all that it depends on."""
        patterns, order = {node: PatternNode.from_node(node)}, [node]
        for current in order:
            for provider in current.get_inputs():
                if provider not in patterns:
                    patterns[provider] = PatternNode.from_node(provider)
                    order.append(provider)
                patterns[current].add_input(patterns[provider])
        return patterns[node]

    @staticmethod
    @api
    def create_pattern_from_list(type_list: list[Any]) -> PatternNode:
        """A chain, from first to last. The last is returned."""
        if not checks.instance("type_list", type_list, list):
            raise ValueError("'type_list' must not be empty.")
        inputs: list[PatternNode] = []
        for index, kind in enumerate(type_list):
            inputs = [PatternNode(f"{index}-{kind}", kind, inputs)]
        return inputs[0]

    @api
    def add_input(self, node: PatternNode) -> None:
        self._inputs.append(checks.instance("node", node, PatternNode))

    @api
    def set_inputs(self, inputs: Sequence[PatternNode]) -> None:
        checks.instance("inputs", inputs, list, tuple)
        self._inputs: list[PatternNode] = [checks.instance("inputs", node, PatternNode) for node in inputs]

    @api
    def match(self, node: Node) -> bool:
        """Whether `node` fits, whatever its inputs are."""
        return checks.instance("node", node, Node).get_instance_type() == self._type

    def get_inputs(self) -> list[PatternNode]:
        return self._inputs

    def name(self) -> str:
        return self._name

    def type(self) -> Any:
        return self._type


class VarNode(PatternNode):
    """Any layer or input. It is not part of the match."""

    def __init__(self) -> None:
        super().__init__("placeholder", Cell)

    def match(self, node: Node) -> bool:
        return node is not None


class Replacement(abc.ABC):
    """Says what to put in the place of a match."""

    @abc.abstractmethod
    def build(self, pattern: PatternNode, is_chain_pattern: bool, matched: OrderedDict[str, Node]) -> list[Node]:
        """New nodes, of which the last gives the result. With none, the match stays."""

    def __call__(self, pattern: PatternNode, is_chain_pattern: bool, matched: OrderedDict[str, Node]) -> list[Node]:
        return self.build(pattern, is_chain_pattern, matched)


class PatternEngine:
    """Applies `replacement` to each match of `pattern`, which is a root PatternNode or a chain of classes."""

    @api
    def __init__(self, pattern: PatternNode | list[type], replacement: Replacement | None = None) -> None:
        self._replacement: Any = checks.instance("replacement", replacement, Replacement)
        self._is_chain = isinstance(checks.instance("pattern", pattern, PatternNode, list), list)
        if isinstance(pattern, list):
            for kind in pattern:
                if not (isinstance(kind, type) and issubclass(kind, Cell | Primitive)):
                    raise TypeError(f"'pattern' must hold Cell or Primitive classes, but got {summarize(kind)}.")
            pattern = PatternNode.create_pattern_from_list(pattern)
        self._pattern = pattern

    def pattern(self) -> PatternNode:
        return self._pattern

    @api
    def apply(self, stree: SymbolTree) -> bool:
        """Replace the matches in `stree` and in all that it holds. True if anything changed."""
        function, changed = checks.instance("stree", stree, SymbolTree)._function, False
        for root in [statement for block in blocks(function) for statement in block.statements]:
            found: list[tuple[str, Statement]] = []
            if root.block is None or not _match(self._pattern, root, root, found):
                continue
            group = list(dict.fromkeys(statement for _, statement in found))
            if not group or any(user not in group for x in group if x is not root for user in _flow.users(x)):
                continue
            matched = OrderedDict((name, Node(statement)) for name, statement in found)
            if new := self._replacement(self._pattern, self._is_chain, matched):
                checks.instance("the result of build", new, list, tuple)
                statements = [checks.instance("the result of build", node, Node)._statement for node in new]
                _substitute.substitute(root, group, statements)
                changed = True
        return changed


def _match(pattern: PatternNode, statement: Statement, root: Statement, found: list[tuple[str, Statement]]) -> bool:
    if statement.kind not in _MATCHABLE or not pattern.match(Node(statement)):
        return False
    if isinstance(pattern, VarNode):
        return True
    if statement.block is not root.block or statement.position > root.position:
        return False  # it may not run with the root, or it is from an earlier round of a loop
    if wanted := pattern.get_inputs():
        inputs = _flow.inputs(statement)
        if len(inputs) != len(wanted):
            return False
        for inner, providers in zip(wanted, inputs, strict=True):
            if not isinstance(inner, VarNode) and (len(providers) > 1 or providers[0] is statement):
                return False
            if not all(_match(inner, provider, root, found) for provider in providers):
                return False
    found.append((pattern.name(), statement))
    return True
