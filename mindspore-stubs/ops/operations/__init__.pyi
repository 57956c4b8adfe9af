# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import array_ops as array_ops
from . import comm_ops as comm_ops
from . import control_ops as control_ops
from . import custom_ops as custom_ops
from . import debug_ops as debug_ops
from . import image_ops as image_ops
from . import inner_ops as inner_ops
from . import linalg_ops as linalg_ops
from . import math_ops as math_ops
from . import nn_ops as nn_ops
from . import other_ops as other_ops
from . import random_ops as random_ops
from . import rl_ops as rl_ops
from . import sparse_ops as sparse_ops
from . import spectral_ops as spectral_ops
from mindspore.ops.P import *
