# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import sparsify as sparsify
from . import utils as utils
from ms_compat.rewrite.sparsify import *
