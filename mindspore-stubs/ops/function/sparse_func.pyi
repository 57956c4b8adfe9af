# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.function.sparse_func import COOTensor as COOTensor
from ms_compat.ops.function.sparse_func import CSRTensor as CSRTensor
from ms_compat.ops.function.sparse_func import Coalesce as Coalesce
from ms_compat.ops.function.sparse_func import Tensor as Tensor
from ms_compat.ops.function.sparse_func import *
from ms_compat.ops import *
