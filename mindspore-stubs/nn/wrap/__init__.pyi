# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import cell_wrapper as cell_wrapper
from . import grad_reducer as grad_reducer
from . import loss_scale as loss_scale
from ms_compat.nn.wrap import *
from ms_compat._private.nn.wrap import *
from ms_compat.nn import *
