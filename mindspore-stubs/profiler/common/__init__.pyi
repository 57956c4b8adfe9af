# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import constant as constant
from mindspore.profiler import *
