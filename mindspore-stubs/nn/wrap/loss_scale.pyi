# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.wrap.loss_scale import Cell as Cell
from ms_compat.nn.wrap.loss_scale import Parameter as Parameter
from ms_compat.nn.wrap.loss_scale import Tensor as Tensor
from ms_compat.nn.wrap.loss_scale import TrainOneStepCell as TrainOneStepCell
from ms_compat.nn.wrap.loss_scale import grad_scale as grad_scale
from ms_compat.nn.wrap.loss_scale import shard_grad_scale as shard_grad_scale
from ms_compat.nn.wrap.loss_scale import *
from ms_compat._private.nn.wrap.loss_scale import *
from ms_compat.nn import *
