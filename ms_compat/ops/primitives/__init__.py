"""The operator classes, a module per topic. This is `mindspore.ops.operations`."""

from ms_compat.ops.primitive import Primitive as Primitive
from ms_compat.ops.primitive import PrimitiveWithCheck as PrimitiveWithCheck
from ms_compat.ops.primitive import PrimitiveWithInfer as PrimitiveWithInfer
from ms_compat.ops.primitive import prim_attr_register as prim_attr_register
from ms_compat.ops.primitives.activation import *
from ms_compat.ops.primitives.adagrad_updates import *
from ms_compat.ops.primitives.adam_updates import *
from ms_compat.ops.primitives.adaptive_pooling import *
from ms_compat.ops.primitives.arithmetic import *
from ms_compat.ops.primitives.attention import *
from ms_compat.ops.primitives.binary_math import *
from ms_compat.ops.primitives.bits import *
from ms_compat.ops.primitives.blocks import *
from ms_compat.ops.primitives.collectives import *
from ms_compat.ops.primitives.color import *
from ms_compat.ops.primitives.comparison import *
from ms_compat.ops.primitives.complex_parts import *
from ms_compat.ops.primitives.control_flow import *
from ms_compat.ops.primitives.convolution import *
from ms_compat.ops.primitives.counting import *
from ms_compat.ops.primitives.creation import *
from ms_compat.ops.primitives.ctc import *
from ms_compat.ops.primitives.cumulative import *
from ms_compat.ops.primitives.debug import *
from ms_compat.ops.primitives.descent_updates import *
from ms_compat.ops.primitives.detection import *
from ms_compat.ops.primitives.diagonals import *
from ms_compat.ops.primitives.distinct import *
from ms_compat.ops.primitives.distributions import *
from ms_compat.ops.primitives.dropping import *
from ms_compat.ops.primitives.effects import *
from ms_compat.ops.primitives.floating_point import *
from ms_compat.ops.primitives.gathering import *
from ms_compat.ops.primitives.higher_order import *
from ms_compat.ops.primitives.joining import *
from ms_compat.ops.primitives.linalg import *
from ms_compat.ops.primitives.linalg_ops import *
from ms_compat.ops.primitives.loss import *
from ms_compat.ops.primitives.normalization import *
from ms_compat.ops.primitives.norms import *
from ms_compat.ops.primitives.overflow_status import *
from ms_compat.ops.primitives.pads import *
from ms_compat.ops.primitives.patches import *
from ms_compat.ops.primitives.placing import *
from ms_compat.ops.primitives.pooling import *
from ms_compat.ops.primitives.recurrent import *
from ms_compat.ops.primitives.reduction import *
from ms_compat.ops.primitives.replay import *
from ms_compat.ops.primitives.resizing import *
from ms_compat.ops.primitives.sampling import *
from ms_compat.ops.primitives.scattering import *
from ms_compat.ops.primitives.segments import *
from ms_compat.ops.primitives.shaping import *
from ms_compat.ops.primitives.slicing import *
from ms_compat.ops.primitives.sorting import *
from ms_compat.ops.primitives.sparse_ops import *
from ms_compat.ops.primitives.sparse_updates import *
from ms_compat.ops.primitives.special import *
from ms_compat.ops.primitives.spectral_ops import *
from ms_compat.ops.primitives.statistics import *
from ms_compat.ops.primitives.suppression import *
from ms_compat.ops.primitives.tokens import *
from ms_compat.ops.primitives.type_tests import *
from ms_compat.ops.primitives.unary import *
from ms_compat.ops.primitives.warping import *
