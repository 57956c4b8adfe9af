# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import config as config
from . import validator_helpers as validator_helpers
from mindspore.dataset import *
