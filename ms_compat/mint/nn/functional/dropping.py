"""Dropout."""

from __future__ import annotations

from ms_compat._core import changes, checks
from ms_compat._core.errors import op
from ms_compat._ops.nn import dropouts
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional._inplace import deliver

__all__ = ["dropout", "dropout2d"]


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if training is True and type(p) in (int, float) and p == 0 and changes.idle_dropout_is_a_view.holds:
        training = False
    return deliver(dropouts.dropout(input, p, training), input, inplace and training)


@op
def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if not checks.flag("training", training):
        return input
    return deliver(dropouts.dropout2d_like_torch(input, p), input, inplace)
