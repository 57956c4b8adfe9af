# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.rnn_cells import Cell as Cell
from ms_compat.nn.layer.rnn_cells import Parameter as Parameter
from ms_compat.nn.layer.rnn_cells import RNNCellBase as RNNCellBase
from ms_compat.nn.layer.rnn_cells import Tensor as Tensor
from ms_compat.nn.layer.rnn_cells import Uniform as Uniform
from ms_compat.nn.layer.rnn_cells import initializer as initializer
from ms_compat.nn.layer.rnn_cells import *
from ms_compat._private.nn.layer.rnn_cells import *
from ms_compat.nn import *
