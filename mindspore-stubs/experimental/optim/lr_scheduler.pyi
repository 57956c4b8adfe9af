# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.experimental.optim.lr_scheduler import Optimizer as Optimizer
from ms_compat.experimental.optim.lr_scheduler import Parameter as Parameter
from ms_compat.experimental.optim.lr_scheduler import Tensor as Tensor
from ms_compat.experimental.optim.lr_scheduler import *
