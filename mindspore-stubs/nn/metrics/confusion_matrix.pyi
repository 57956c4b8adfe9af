# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.metrics.confusion_matrix import Metric as Metric
from ms_compat.nn.metrics.confusion_matrix import rearrange_inputs as rearrange_inputs
from ms_compat.nn.metrics.confusion_matrix import *
