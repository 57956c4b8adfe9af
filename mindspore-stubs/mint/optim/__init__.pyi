# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import adam as adam
from . import adamw as adamw
from . import fused_adamw as fused_adamw
from . import sgd as sgd
from ms_compat.mint.optim import *
