# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from mindspore.nn.probability.distribution import *
