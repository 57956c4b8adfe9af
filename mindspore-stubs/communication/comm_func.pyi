# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.communication.comm_func import CommHandle as CommHandle
from ms_compat.communication.comm_func import ReduceOp as ReduceOp
from ms_compat.communication.comm_func import Tensor as Tensor
from ms_compat.communication.comm_func import Type as Type
from ms_compat.communication.comm_func import *
