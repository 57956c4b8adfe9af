# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.wrap.auto_parallel import *
from ms_compat.nn import *
