"""`as_module`, and whose tensors a state dict holds. The expected values come from the same network in torch."""

import copy
import io
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn
from tests.nn import _parallel_worker as worker
from tests.nn.test_cell_in_torch import batch, network, twin_of


def counting():
    cell = network()
    cell[0].register_buffer("count", Tensor([1.0]))
    return cell


def test_a_cell_gives_parameters_although_this_file_imports_torch():
    cell = counting()
    cell.append(torch.nn.Linear(2, 2))
    state = cell.state_dict()
    assert state.pop("0.count") is next(cell.buffers()) is cell[0].count
    assert {name: id(x) for name, x in state.items()} == {name: id(x) for name, x in cell.parameters_and_names()}


@pytest.mark.parametrize("destination", [dict, lambda: network().state_dict()])
def test_a_cell_adds_parameters_to_a_dict_of_the_users(destination):
    cell = nn.Dense(2, 2)
    assert cell.state_dict(destination=destination(), prefix="fc.")["fc.weight"] is cell.weight


@pytest.mark.parametrize("hold", [torch.nn.Sequential, ms.as_module])
def test_a_torch_model_saves_and_loads(hold):
    source, target, file, x = hold(counting()), hold(counting()), io.BytesIO(), batch()
    torch.save(source.state_dict(), file)
    target.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert_close(target(x), source(x))
    assert {type(t) for t in source.state_dict().values()} == {torch.Tensor}
    assert all(isinstance(t, torch.Tensor) for t in source.buffers())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("hold", [torch.nn.Sequential, ms.as_module])
def test_a_torch_model_is_exported_and_compiled(hold):
    cell, x = counting(), batch()
    assert_close(torch.export.export(hold(cell), (x,)).module()(x), twin_of(cell)(x))
    assert_close(torch.compile(hold(cell), backend="eager")(x), twin_of(cell)(x))


def test_the_module_has_the_names_of_the_cell_and_follows_it():
    cell = counting()
    module = ms.as_module(cell)
    cell[3] = nn.Dense(4, 5)
    assert list(module.state_dict()) == list(cell.state_dict())
    assert module.get_submodule("3") is ms.as_module(cell[3])
    assert module.get_parameter("3.weight") is ms.to_torch(cell[3].weight)
    assert [name for name, _ in module.named_buffers()] == ["0.count", "1.moving_mean", "1.moving_variance"]
    assert not any(isinstance(member, nn.Cell) for member in module.modules())
    module.double().get_submodule("3").bias = torch.nn.Parameter(batch()[:, 0].double())
    assert (cell[0].count.dtype, cell[3].bias.tolist()) == (ms.float64, module.get_parameter("3.bias").tolist())


def test_a_weight_that_is_frozen_later_stays_a_parameter():
    cell = nn.Dense(2, 2)
    cell.bias.requires_grad = False
    module = ms.as_module(cell).requires_grad_(False)
    assert [name for name, _ in module.named_parameters()] == ["weight"]
    cell.bias.requires_grad = True
    assert [name for name, _ in module.named_parameters()] == ["weight", "bias"]


def test_the_hooks_of_a_child_module_fire():
    cell, x = network(), batch()
    with ms.as_module(cell[3]).register_forward_hook(lambda module, args, output: output * 2):
        assert_close(ms.as_module(cell)(x), 2 * twin_of(cell)(x))
        assert_close(cell(x), twin_of(cell)(x))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_runs_its_own_weights(duplicate):
    module, x = ms.as_module(nn.Dense(3, 2, "ones", has_bias=False)), batch()
    twin = duplicate(module)
    torch.nn.init.zeros_(twin.weight)
    assert_close([twin(x), module(x)], [x.new_zeros(5, 2), x.sum(1, keepdim=True).expand(5, 2)])


def test_only_a_cell_is_taken():
    with pytest.raises(TypeError, match="For 'as_module', 'cell' must be"):
        ms.as_module(Parameter([1.0]))


def test_two_processes_reach_the_weights_of_one_with_twice_the_batch(tmp_path):
    first, last = worker.START["first"], worker.START["last"]
    weights = [t.clone().requires_grad_() for t in (first, first * 2, last)]

    def forward(x):
        return ((x @ weights[0].T).tanh() @ weights[1].T).tanh() @ weights[2].T * 0.5

    optimizer = torch.optim.SGD(weights, 0.1, momentum=0.9)
    for _ in range(3):
        optimizer.zero_grad()
        forward(worker.X).square().mean().backward()
        optimizer.step()
    expected = dict(zip(["blocks.0.weight", "blocks.1.weight", "head.weight"], weights, strict=True))
    expected |= {"calls": torch.tensor([3.0, 3.0]), "scale": torch.tensor([0.5])}

    environment = {**os.environ, "PYTHONPATH": str(Path(ms.__file__).parents[1])}
    if sys.platform == "linux":
        environment["GLOO_SOCKET_IFNAME"] = "lo"
    ranks = [subprocess.Popen([sys.executable, worker.__file__, r], cwd=tmp_path, env=environment) for r in "01"]
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    for rank in "01":
        report = json.loads((tmp_path / f"{rank}.json").read_text())
        assert report.pop("piece") == [2, 4]
        for way, state in report.items():
            assert_close({name: torch.tensor(x) for name, x in state.items()}, expected, msg=way)
