# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.pooling import AdaptiveAvgPool1d as AdaptiveAvgPool1d
from ms_compat.nn.layer.pooling import AdaptiveAvgPool2d as AdaptiveAvgPool2d
from ms_compat.nn.layer.pooling import AdaptiveAvgPool3d as AdaptiveAvgPool3d
from ms_compat.nn.layer.pooling import AdaptiveMaxPool1d as AdaptiveMaxPool1d
from ms_compat.nn.layer.pooling import AdaptiveMaxPool2d as AdaptiveMaxPool2d
from ms_compat.nn.layer.pooling import AdaptiveMaxPool3d as AdaptiveMaxPool3d
from ms_compat.nn.layer.pooling import Cell as Cell
from ms_compat.nn.layer.pooling import FractionalMaxPool2d as FractionalMaxPool2d
from ms_compat.nn.layer.pooling import FractionalMaxPool3d as FractionalMaxPool3d
from ms_compat.nn.layer.pooling import Tensor as Tensor
from ms_compat.nn.layer.pooling import *
from ms_compat.nn.layer.adaptive_pooling import *
from ms_compat.nn import *
