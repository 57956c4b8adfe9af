# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from mindspore.train.dataset_helper import *
