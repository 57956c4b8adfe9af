# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.ops.op_info_register import AkgCpuRegOp as AkgCpuRegOp
from ms_compat.ops.op_info_register import AkgRegOp as AkgRegOp
from ms_compat.ops.op_info_register import RegOp as RegOp
from ms_compat.ops.op_info_register import *
