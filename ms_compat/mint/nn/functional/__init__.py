"""`mindspore.mint.nn.functional`: the operators of neural networks under torch's names and defaults."""

from ms_compat.mint.nn.functional.activation import *
from ms_compat.mint.nn.functional.arranging import *
from ms_compat.mint.nn.functional.convolution import *
from ms_compat.mint.nn.functional.dropping import *
from ms_compat.mint.nn.functional.lookup import *
from ms_compat.mint.nn.functional.loss import *
from ms_compat.mint.nn.functional.normalization import *
from ms_compat.mint.nn.functional.norms import *
from ms_compat.mint.nn.functional.pooling import *
from ms_compat.mint.nn.functional.resizing import *
