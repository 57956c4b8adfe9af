# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.common.sparse_tensor import Tensor as Tensor
from ms_compat.common.sparse_tensor import annotations as annotations
from ms_compat.common.sparse_tensor import *
