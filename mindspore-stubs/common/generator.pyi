# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.common.generator import Tensor as Tensor
from ms_compat.common.generator import *
