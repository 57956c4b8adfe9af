"""The layers that `nn` has too: Linear, dropout, and those that only reshape."""

from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.basic import Flatten, Identity, Linear
from ms_compat.nn.layer.dropping import Dropout2dExt as Dropout2d
from ms_compat.nn.layer.dropping import DropoutExt as Dropout

__all__ = ["Cell", "Dropout", "Dropout2d", "Flatten", "Identity", "Linear"]
