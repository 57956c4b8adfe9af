"""`mindspore.ops.operations._quant_ops`."""

from ms_compat.ops.primitives._nn.folded_normalization import (
    BatchNormFold,
    BatchNormFold2,
    BatchNormFold2D,
    BatchNormFoldD,
    CorrectionMul,
)
from ms_compat.ops.primitives._nn.quantization import (
    FakeLearnedScaleQuantPerChannel,
    FakeLearnedScaleQuantPerLayer,
    FakeQuantParam,
    FakeQuantPerChannel,
    FakeQuantPerLayer,
    FakeQuantWithMinMaxVars,
    FakeQuantWithMinMaxVarsPerChannel,
    MinMaxUpdatePerChannel,
    MinMaxUpdatePerLayer,
)

__all__ = [
    "BatchNormFold",
    "BatchNormFold2",
    "BatchNormFold2D",
    "BatchNormFoldD",
    "CorrectionMul",
    "FakeLearnedScaleQuantPerChannel",
    "FakeLearnedScaleQuantPerLayer",
    "FakeQuantParam",
    "FakeQuantPerChannel",
    "FakeQuantPerLayer",
    "FakeQuantWithMinMaxVars",
    "FakeQuantWithMinMaxVarsPerChannel",
    "MinMaxUpdatePerChannel",
    "MinMaxUpdatePerLayer",
]
