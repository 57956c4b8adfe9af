# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.nn.layer.quant import QuantConfig as QuantConfig
from ms_compat.nn.layer.quant import quant_config_default as quant_config_default
from ms_compat.nn.layer.quant import *
from ms_compat.nn import *
