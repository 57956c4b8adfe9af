# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import layers as layers
from . import loss as loss
from . import moe as moe
from . import op_parallel_config as op_parallel_config
from . import transformer as transformer
from ms_compat.nn.transformer import *
