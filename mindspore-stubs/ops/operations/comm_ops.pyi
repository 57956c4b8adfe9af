# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitives.collectives import Primitive as Primitive
from ms_compat.ops.primitives.collectives import Tensor as Tensor
from ms_compat.ops.primitives.collectives import *
from ms_compat.ops.primitives import *
