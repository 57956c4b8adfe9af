"""`mindspore.profiler`, on `torch.profiler`."""

from ms_compat.profiler._marks import Mstx as Mstx
from ms_compat.profiler._options import AicoreMetrics as AicoreMetrics
from ms_compat.profiler._options import ExportType as ExportType
from ms_compat.profiler._options import HostSystem as HostSystem
from ms_compat.profiler._options import ProfilerActivity as ProfilerActivity
from ms_compat.profiler._options import ProfilerLevel as ProfilerLevel
from ms_compat.profiler._options import _ExperimentalConfig as _ExperimentalConfig
from ms_compat.profiler._profile import Profile as Profile
from ms_compat.profiler._profile import Profiler as Profiler
from ms_compat.profiler._profile import tensorboard_trace_handler as tensorboard_trace_handler
from ms_compat.profiler._schedule import ProfilerAction as ProfilerAction
from ms_compat.profiler._schedule import Schedule as Schedule

mstx = Mstx
profile = Profile
schedule = Schedule
tensor_board_trace_handler = tensorboard_trace_handler  # its name in 2.5
