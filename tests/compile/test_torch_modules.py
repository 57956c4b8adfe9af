"""A Cell with a torch Module inside trains the same with `--compile` as without it."""

import copy

import torch
from torch.testing import assert_close

import ms_compat as ms
from ms_compat import nn, ops


def test_its_weights_and_statistics_are_updated(runs):
    x = ops.randn(6, 4)
    net = nn.SequentialCell(nn.Dense(4, 4), torch.nn.Linear(4, 4), torch.nn.BatchNorm1d(4)).to(ms.to_torch(x).device)
    twin = copy.deepcopy(net)
    for cell in (net, twin):
        ms.set_compile(cell is net)
        step = nn.TrainOneStepCell(nn.WithLossCell(cell, nn.MSELoss()), nn.SGD(cell.trainable_params())).set_train()
        for _ in range(6):
            step(x, x)
    assert runs
    assert_close(*({name: ms.to_torch(p) for name, p in cell.state_dict().items()} for cell in (net, twin)))
