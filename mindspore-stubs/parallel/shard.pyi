# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.parallel.shard import *
from ms_compat._private.parallel.shard import *
