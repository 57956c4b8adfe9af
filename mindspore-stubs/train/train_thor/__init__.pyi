# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import convert_utils as convert_utils
from . import dataset_helper as dataset_helper
from ms_compat.train.train_thor import *
