"""Metrics, which gather the results of many batches on the host. This is also `mindspore.train.metrics`."""

from ms_compat.nn.metrics._registry import *
from ms_compat.nn.metrics.classification import *
from ms_compat.nn.metrics.confusion_matrix import *
from ms_compat.nn.metrics.curves import *
from ms_compat.nn.metrics.language import *
from ms_compat.nn.metrics.metric import *
from ms_compat.nn.metrics.occlusion_sensitivity import *
from ms_compat.nn.metrics.regression import *
from ms_compat.nn.metrics.segmentation import *
