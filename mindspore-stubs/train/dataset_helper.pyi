# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.train.dataset_helper import pytype_to_dtype as pytype_to_dtype
from ms_compat.train.dataset_helper import *
