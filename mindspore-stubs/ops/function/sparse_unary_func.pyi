# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.function.sparse_unary_func import COOTensor as COOTensor
from ms_compat.ops.function.sparse_unary_func import CSRTensor as CSRTensor
from ms_compat.ops.function.sparse_unary_func import *
from ms_compat.ops import *
