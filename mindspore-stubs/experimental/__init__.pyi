# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import optim as optim
from ms_compat.experimental import *
from ms_compat._private.experimental import *
