# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.train.model import Callback as Callback
from ms_compat.train.model import DatasetHelper as DatasetHelper
from ms_compat.train.model import ParallelMode as ParallelMode
from ms_compat.train.model import RunContext as RunContext
from ms_compat.train.model import Tensor as Tensor
from ms_compat.train.model import TimeMonitor as TimeMonitor
from ms_compat.train.model import *
from ms_compat._private.train.model import *
