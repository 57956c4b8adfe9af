# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import activation as activation
from . import basic as basic
from . import channel_shuffle as channel_shuffle
from . import combined as combined
from . import container as container
from . import conv as conv
from . import dense as dense
from . import embedding as embedding
from . import image as image
from . import math as math
from . import normalization as normalization
from . import padding as padding
from . import pooling as pooling
from . import quant as quant
from . import rnn_cells as rnn_cells
from . import rnns as rnns
from . import timedistributed as timedistributed
from . import transformer as transformer
from ms_compat.nn.layer import *
from ms_compat._private.nn.layer import *
from ms_compat.nn import *
