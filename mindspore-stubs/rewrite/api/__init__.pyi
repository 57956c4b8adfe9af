# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import node_type as node_type
from . import tree_node_helper as tree_node_helper
from mindspore.rewrite import *
