# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops._registries import *
from ms_compat._private.ops._grad_experimental import *
from ms_compat._private.ops._grad_experimental.grad_comm_ops import *
