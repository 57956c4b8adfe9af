# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import array_ops as array_ops
from . import base as base
from . import clip_ops as clip_ops
from . import math_ops as math_ops
from . import random_ops as random_ops
from ms_compat.ops.composite import *
from ms_compat.ops import *
