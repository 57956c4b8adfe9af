"""The loss of a language model."""

from __future__ import annotations

import math
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import checks
from ms_compat._core.dtypes import float32, int32
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer import config
from ms_compat.nn.transformer.layers import FLOATS, _check_input_dtype

_LOG_OF_FLOOR = math.log(1e-24)


class CrossEntropyLoss(nn.Cell):
    """The mean over the tokens in `input_mask`. A label outside the vocabulary has no loss."""

    @api
    def __init__(self, parallel_config: Any = config.default_dpmp_config) -> None:
        super().__init__()
        checks.instance("parallel_config", parallel_config, config.OpParallelConfig)

    def construct(self, logits: Tensor, label: Tensor, input_mask: Tensor) -> Tensor:
        for name, x, types in (
            ("logits", logits, FLOATS),
            ("label", label, [int32]),
            ("input_mask", input_mask, [float32]),
        ):
            _check_input_dtype(checks.instance(name, x, Tensor).dtype, name, types, self.cls_name)
        logits, mask = logits.astype(float32), input_mask.reshape(-1)
        chosen = (label[:, None] == ops.arange(logits.shape[-1])).astype(float32)
        exact = ops.logsumexp(logits, -1) - (logits * chosen).sum(-1)
        # MindSpore puts a floor under each probability, and leaves that out of the gradient.
        floored = -ops.logaddexp(-exact, ops.full_like(exact, _LOG_OF_FLOOR)) * chosen.sum(-1)
        losses = exact + ops.stop_gradient(floored - exact)
        return (losses * mask).sum().reshape(1) / (mask.sum() + 1e-5)
