"""`mindspore.amp`: computing in half precision, and scaling the loss. This is also `mindspore.train.amp`."""

from ms_compat.amp._casting import *
from ms_compat.amp._managers import *
from ms_compat.amp._scalers import *
from ms_compat.amp._training import *
