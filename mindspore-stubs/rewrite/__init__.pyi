# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import api as api
from . import common as common
from . import node as node
from . import symbol_tree as symbol_tree
from ms_compat.rewrite import *
from ms_compat._private.rewrite import *
