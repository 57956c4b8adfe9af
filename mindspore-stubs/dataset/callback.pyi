# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.dataset.callback import *
