# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import grad_func as grad_func
from mindspore.common.api import *
