"""The paths to the names of `rewrite`."""

import importlib

import mindspore as ms
import pytest

PATHS = {
    "api.node": "Node",
    "api.node_type": "NodeType",
    "api.pattern_engine": "PatternEngine",
    "api.scoped_value": "ValueType",
    "api.symbol_tree": "SymbolTree",
    "api.tree_node_helper": "TreeNodeHelper",
    "sparsify.sparsify": "sparsify",
    "sparsify.utils": "SparseFunc",
}


@pytest.mark.parametrize("package", ["mindspore", "ms_compat"])
@pytest.mark.parametrize(("path", "name"), PATHS.items())
def test_deep_paths(package, path, name):
    assert getattr(importlib.import_module(f"{package}.rewrite.{path}"), name) is getattr(ms.rewrite, name)
    assert callable(ms.rewrite.sparsify)


def test_every_name_is_at_the_top_level():
    assert all(getattr(ms, name) is getattr(ms.rewrite, name) for name in ms.rewrite.__all__)
