"""`mindspore.nn.layer.rnn_cells`: one step of each recurrent layer, as a function of its weights."""

from __future__ import annotations

import torch.nn.functional as F

from ms_compat._core.base import unwrap, unwrap_optional, wrap_all
from ms_compat._core.errors import op
from ms_compat._ops.nn import recurrent
from ms_compat.common.tensor import Tensor

__all__ = ["_gru_cell", "_lstm_cell", "_rnn_relu_cell", "_rnn_tanh_cell"]

Bias = Tensor | None


def _step(
    mode: str, x: Tensor, state: tuple[Tensor, ...], w_ih: Tensor, w_hh: Tensor, b_ih: Bias, b_hh: Bias
) -> tuple[Tensor, ...]:
    of_x = F.linear(unwrap(x), unwrap(w_ih), unwrap_optional(b_ih))
    of_h = F.linear(unwrap(state[0]), unwrap(w_hh), unwrap_optional(b_hh))
    return wrap_all(recurrent.MODES[mode].step(of_x, of_h, *map(unwrap, state)))


@op
def _rnn_tanh_cell(inputs: Tensor, hidden: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias, b_hh: Bias) -> Tensor:
    return _step("RNN_TANH", inputs, (hidden,), w_ih, w_hh, b_ih, b_hh)[0]


@op
def _rnn_relu_cell(inputs: Tensor, hidden: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias, b_hh: Bias) -> Tensor:
    return _step("RNN_RELU", inputs, (hidden,), w_ih, w_hh, b_ih, b_hh)[0]


@op
def _gru_cell(inputs: Tensor, hidden: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias, b_hh: Bias) -> Tensor:
    return _step("GRU", inputs, (hidden,), w_ih, w_hh, b_ih, b_hh)[0]


@op
def _lstm_cell(
    inputs: Tensor, hidden: tuple[Tensor, Tensor], w_ih: Tensor, w_hh: Tensor, b_ih: Bias, b_hh: Bias
) -> tuple[Tensor, ...]:
    return _step("LSTM", inputs, hidden, w_ih, w_hh, b_ih, b_hh)
