"""`mindspore.compression.quant`."""

from collections.abc import Sequence
from typing import Any

from ms_compat._core.errors import api
from ms_compat.common.dtype import QuantDtype
from ms_compat.nn.layer.quant import FakeQuantWithMinMaxObserver, QuantConfig

__all__ = ["create_quant_config"]


@api
def create_quant_config(
    quant_observer: Sequence[Any] = (FakeQuantWithMinMaxObserver, FakeQuantWithMinMaxObserver),
    quant_delay: Sequence[int] = (0, 0),
    quant_dtype: Sequence[Any] = (QuantDtype.INT8, QuantDtype.INT8),
    per_channel: Sequence[bool] = (False, False),
    symmetric: Sequence[bool] = (False, False),
    narrow_range: Sequence[bool] = (False, False),
    mode: str = "DEFAULT",
) -> QuantConfig:
    """Of each pair, the first is for weights and the last for activations."""
    if per_channel[-1]:
        raise ValueError(f"'per_channel' must be False for activations, but got {per_channel}.")
    pairs = {"quant_delay": quant_delay, "quant_dtype": quant_dtype, "per_channel": per_channel}
    pairs |= {"symmetric": symmetric, "narrow_range": narrow_range}
    return QuantConfig(
        *(quant_observer[i].partial_init(mode=mode, **{name: pair[i] for name, pair in pairs.items()}) for i in (0, -1))
    )
