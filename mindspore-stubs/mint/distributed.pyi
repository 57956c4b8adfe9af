# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.mint.distributed import *
from ms_compat.communication._groups import *
from ms_compat.communication._in_place import *
from ms_compat.communication._objects import *
