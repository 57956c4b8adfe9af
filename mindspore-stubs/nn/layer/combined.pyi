# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.combined import BatchNorm1d as BatchNorm1d
from ms_compat.nn.layer.combined import BatchNorm2d as BatchNorm2d
from ms_compat.nn.layer.combined import Cell as Cell
from ms_compat.nn.layer.combined import LeakyReLU as LeakyReLU
from ms_compat.nn.layer.combined import Primitive as Primitive
from ms_compat.nn.layer.combined import get_activation as get_activation
from ms_compat.nn.layer.combined import *
from ms_compat.nn import *
