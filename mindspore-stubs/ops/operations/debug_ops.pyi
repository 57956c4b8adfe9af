# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitives.debug import Primitive as Primitive
from ms_compat.ops.primitives.debug import SUMMARY_TENSOR_CACHE as SUMMARY_TENSOR_CACHE
from ms_compat.ops.primitives.debug import Tensor as Tensor
from ms_compat.ops.primitives.debug import *
from ms_compat.ops.primitives import *
