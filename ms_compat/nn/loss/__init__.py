"""The loss layers."""

from ms_compat.nn.loss.loss import CrossEntropyLoss as CrossEntropyLoss
from ms_compat.nn.loss.loss import LossBase as LossBase
from ms_compat.nn.loss.loss import MSELoss as MSELoss
from ms_compat.nn.loss.loss import SoftmaxCrossEntropyWithLogits as SoftmaxCrossEntropyWithLogits
