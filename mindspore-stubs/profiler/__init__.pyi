# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import common as common
from . import experimental_config as experimental_config
from . import profiler as profiler
from . import profiling as profiling
from ms_compat.profiler import *
