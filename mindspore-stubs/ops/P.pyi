# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.primitives import *
from ms_compat._private.ops.operations import *
from ms_compat._private.ops.operations._inner_ops import *
from ms_compat._private.ops.operations.nn_ops import *
