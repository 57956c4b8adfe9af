"""`mindspore.amp`: computing in half precision, and scaling the loss. This is also `mindspore.train.amp`."""

from ms_compat.amp._casting import *
from ms_compat.amp._casting import _auto_black_list as _auto_black_list
from ms_compat.amp._casting import _auto_mixed_precision_rewrite as _auto_mixed_precision_rewrite
from ms_compat.amp._casting import _auto_white_list as _auto_white_list
from ms_compat.amp._managers import *
from ms_compat.amp._scalers import *
from ms_compat.amp._training import *
