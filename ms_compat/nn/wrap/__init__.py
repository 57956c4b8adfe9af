"""Cells that wrap a network for training or evaluation."""

from ms_compat.nn.wrap.cell_wrapper import *
from ms_compat.nn.wrap.grad_reducer import *
from ms_compat.nn.wrap.loss_scale import *
from ms_compat.nn.wrap.micro_batches import *
