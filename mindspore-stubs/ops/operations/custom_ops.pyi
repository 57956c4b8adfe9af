# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitives.custom import Any as Any
from ms_compat.ops.primitives.custom import Callable as Callable
from ms_compat.ops.primitives.custom import Primitive as Primitive
from ms_compat.ops.primitives.custom import Tensor as Tensor
from ms_compat.ops.primitives.custom import *
from ms_compat.ops.primitives import *
