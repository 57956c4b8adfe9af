"""The loss layers."""

from ms_compat.nn.loss.loss import *
