"""The functions of `ops`: the bodies in `_ops`, ready-made Primitives, and forwards with other signatures."""

from ms_compat._ops.activation import *
from ms_compat._ops.arithmetic import *
from ms_compat._ops.binary_loss import *
from ms_compat._ops.comparison import *
from ms_compat._ops.contraction import *
from ms_compat._ops.convolution import *
from ms_compat._ops.creation import *
from ms_compat._ops.dropping import *
from ms_compat._ops.effects import *
from ms_compat._ops.gathering import *
from ms_compat._ops.joining import *
from ms_compat._ops.linalg import *
from ms_compat._ops.loss import *
from ms_compat._ops.margin_loss import *
from ms_compat._ops.normalization import *
from ms_compat._ops.norms import *
from ms_compat._ops.pooling import *
from ms_compat._ops.python_values import *
from ms_compat._ops.reduction import *
from ms_compat._ops.regression_loss import *
from ms_compat._ops.shaping import *
from ms_compat._ops.unary import *
from ms_compat.ops.function.effects import *
from ms_compat.ops.function.reduction import *
