# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.metrics.occlusion_sensitivity import Metric as Metric
from ms_compat.nn.metrics.occlusion_sensitivity import Tensor as Tensor
from ms_compat.nn.metrics.occlusion_sensitivity import rearrange_inputs as rearrange_inputs
from ms_compat.nn.metrics.occlusion_sensitivity import *
