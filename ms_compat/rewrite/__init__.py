"""Edit a network as source: turn a Cell's `construct` into nodes, change them, and get back code and a Cell."""

from ms_compat.rewrite._graph import NodeType
from ms_compat.rewrite.node import Node
from ms_compat.rewrite.pattern_engine import PatternEngine, PatternNode, Replacement, VarNode
from ms_compat.rewrite.scoped_value import ScopedValue, ValueType
from ms_compat.rewrite.sparsify.sparsify import sparsify
from ms_compat.rewrite.sparsify.utils import ArgType, SparseFunc
from ms_compat.rewrite.symbol_tree import SymbolTree, TreeNodeHelper

__all__ = [
    "ArgType",
    "Node",
    "NodeType",
    "PatternEngine",
    "PatternNode",
    "Replacement",
    "ScopedValue",
    "SparseFunc",
    "SymbolTree",
    "TreeNodeHelper",
    "ValueType",
    "VarNode",
    "sparsify",
]
