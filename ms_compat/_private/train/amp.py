"""`mindspore.train.amp`: the steps of `build_train_network`."""

from ms_compat import nn
from ms_compat._core import checks, dtypes
from ms_compat.amp import DynamicLossScaleManager
from ms_compat.amp._casting import AMP_BLACK_LIST, keep_in_float32
from ms_compat.amp._training import _WithFloat32Loss

__all__ = ["_add_loss_network", "_config_level", "_do_keep_batchnorm_fp32"]

_config_level = {
    level: {
        "keep_batchnorm_fp32": level == "O2",
        "cast_model_type": dtypes.float16 if level in ("O2", "O3") else dtypes.float32,
        "loss_scale_manager": DynamicLossScaleManager() if level == "O2" else None,
    }
    for level in ("O0", "O1", "O2", "O3")
}


def _do_keep_batchnorm_fp32(network: nn.Cell) -> None:
    keep_in_float32(network, tuple(AMP_BLACK_LIST), dtypes.float16)


def _add_loss_network(network: nn.Cell, loss_fn: nn.Cell, cast_model_type: dtypes.Type) -> nn.Cell:
    kind = _WithFloat32Loss if cast_model_type is dtypes.float16 else nn.WithLossCell
    return kind(network, checks.instance("loss_fn", loss_fn, nn.Cell))
