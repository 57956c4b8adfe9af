"""The loss layers."""

from ms_compat.nn.loss.base import *
from ms_compat.nn.loss.entropy import *
from ms_compat.nn.loss.margin import *
from ms_compat.nn.loss.regression import *
from ms_compat.nn.loss.segmentation import *
from ms_compat.nn.loss.sequence import *
