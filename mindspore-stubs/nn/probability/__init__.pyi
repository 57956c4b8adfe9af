# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import bijector as bijector
from . import distribution as distribution
from ms_compat.nn.probability import *
