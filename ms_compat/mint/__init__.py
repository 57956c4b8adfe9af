"""`mindspore.mint`: the operators under torch's names and defaults."""

from ms_compat.mint import distributed as distributed
from ms_compat.mint import linalg as linalg
from ms_compat.mint import nn as nn
from ms_compat.mint import optim as optim
from ms_compat.mint import special as special
from ms_compat.mint._creation import *
from ms_compat.mint._elementwise import *
from ms_compat.mint._gathering import *
from ms_compat.mint._layers import *
from ms_compat.mint._products import *
from ms_compat.mint._random import *
from ms_compat.mint._reduction import *
from ms_compat.mint._shaping import *
from ms_compat.mint._sorting import *
from ms_compat.mint._statistics import *
from ms_compat.mint.nn.functional import softmax as softmax
