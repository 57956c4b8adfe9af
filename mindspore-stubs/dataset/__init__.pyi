# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import audio as audio
from . import callback as callback
from . import config as config
from . import core as core
from . import ds as ds
from . import engine as engine
from . import samplers as samplers
from . import text as text
from . import transforms as transforms
from . import vision as vision
from ms_compat.dataset import *
from ms_compat._private.dataset import *
from ms_compat._private.dataset.core import *
