# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import c_transforms as c_transforms
from . import py_transforms as py_transforms
from . import py_transforms_util as py_transforms_util
from . import transforms as transforms
from . import utils as utils
from mindspore.dataset.transforms import not_random as not_random
from ms_compat.dataset.vision import *
from ms_compat._private.dataset.vision import *
from ms_compat._private.dataset.vision.transforms import *
