# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from mindspore.experimental.optim.adam import *
