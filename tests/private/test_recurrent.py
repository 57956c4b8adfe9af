"""The private forms of the recurrent layers, against torch's own."""

import numpy as np
import pytest
import torch
from mindspore import Tensor
from mindspore.nn.layer import rnn_cells
from mindspore.ops.operations._rl_inner_ops import CudnnGRU

CELLS = {
    "_rnn_tanh_cell": lambda bias: torch.nn.RNNCell(3, 4, bias),
    "_rnn_relu_cell": lambda bias: torch.nn.RNNCell(3, 4, bias, "relu"),
    "_gru_cell": lambda bias: torch.nn.GRUCell(3, 4, bias),
    "_lstm_cell": lambda bias: torch.nn.LSTMCell(3, 4, bias),
}


def ours(value):
    if isinstance(value, tuple):
        return tuple(map(ours, value))
    return None if value is None else Tensor(value.detach().numpy())


def assert_same(found, expected):
    for a, b in zip(found, ours(tuple(expected)), strict=True):
        np.testing.assert_allclose(a.asnumpy(), b.asnumpy(), atol=1e-5)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("name", CELLS)
def test_a_cell_as_a_function(name, bias):
    torch.manual_seed(0)
    cell, x = CELLS[name](bias), torch.randn(2, 3)
    state = tuple(torch.randn(2, 2, 4)) if name == "_lstm_cell" else torch.randn(2, 4)
    arguments = (x, state, cell.weight_ih, cell.weight_hh, cell.bias_ih, cell.bias_hh)
    assert_same(getattr(rnn_cells, name)(*ours(arguments)), cell(x, state))


@pytest.mark.parametrize(("layers", "bias", "bidirectional"), [(1, True, False), (1, False, False), (2, True, True)])
def test_a_gru_with_flat_weights(layers, bias, bidirectional):
    torch.manual_seed(0)
    gru = torch.nn.GRU(3, 4, layers, bias, bidirectional=bidirectional)
    x, h = torch.randn(5, 2, 3), torch.randn(layers * (1 + bidirectional), 2, 4)
    flat = torch.cat([w.flatten() for w in sorted(gru.parameters(), key=lambda w: -w.ndim)])
    assert_same(CudnnGRU(3, 4, layers, bias, bidirectional, 0.0)(*ours((x, h, flat.view(-1, 1, 1))))[:2], gru(x, h))
