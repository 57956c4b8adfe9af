"""Layers that simulate quantization in training. MindSpore had them until 1.10, and Golden Stick has its own."""

from ms_compat.nn.layer.quant._convolutions import (
    Conv2dBnFoldQuant,
    Conv2dBnFoldQuantOneConv,
    Conv2dBnWithoutFoldQuant,
    Conv2dQuant,
)
from ms_compat.nn.layer.quant._layers import ActQuant, DenseQuant, MulQuant, TensorAddQuant
from ms_compat.nn.layer.quant._observer import FakeQuantWithMinMaxObserver
from ms_compat.nn.layer.quant._observer import QuantConfig as QuantConfig
from ms_compat.nn.layer.quant._observer import quant_config_default as quant_config_default

__all__ = [
    "ActQuant",
    "Conv2dBnFoldQuant",
    "Conv2dBnFoldQuantOneConv",
    "Conv2dBnWithoutFoldQuant",
    "Conv2dQuant",
    "DenseQuant",
    "FakeQuantWithMinMaxObserver",
    "MulQuant",
    "TensorAddQuant",
]
