"""`mindspore.mint.nn`: layers under torch's names and defaults."""

from ms_compat.mint.nn import functional as functional
from ms_compat.mint.nn.activation import *
from ms_compat.mint.nn.arranging import *
from ms_compat.mint.nn.basic import *
from ms_compat.mint.nn.conv import *
from ms_compat.mint.nn.lookup import *
from ms_compat.mint.nn.loss import *
from ms_compat.mint.nn.normalization import *
from ms_compat.mint.nn.padding import *
from ms_compat.mint.nn.pooling import *
from ms_compat.mint.nn.resizing import *
