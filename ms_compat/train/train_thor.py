"""What scripts call in case their optimizer is THOR, which ms_compat lacks."""

from __future__ import annotations

from typing import Any

from ms_compat._core import declare
from ms_compat.train.model import Model


class ConvertModelUtils:
    @staticmethod
    @declare.no_effect(
        "network loss_fn optimizer metrics amp_level loss_scale_manager keep_batchnorm_fp32",
        "As in MindSpore, they matter only with THOR, which is left out",
    )
    def convert_to_thor_model(
        model: Model,
        network: Any,
        loss_fn: Any = None,
        optimizer: Any = None,
        metrics: Any = None,
        amp_level: str = "O0",
        loss_scale_manager: Any = None,
        keep_batchnorm_fp32: bool = False,
    ) -> Model:
        """`model` as it is, as in MindSpore for any other optimizer."""
        return model
