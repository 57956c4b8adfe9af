# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import sparse as sparse
from ms_compat.nn.layer.sparse import *
from ms_compat.nn import *
