# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.metrics.metric import Tensor as Tensor
from ms_compat.nn.metrics.metric import *
