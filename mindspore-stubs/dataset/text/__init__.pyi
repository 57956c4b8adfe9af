# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import transforms as transforms
from . import utils as utils
from ms_compat.dataset.text import *
from ms_compat._private.dataset.text import *
from ms_compat._private.dataset.text.transforms import *
