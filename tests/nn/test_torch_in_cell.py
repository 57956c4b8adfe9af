"""A torch Module inside a Cell. The expected values come from the same network written in torch."""

import copy
import pickle
import threading

import numpy as np
import pytest
import torch
from torch.testing import assert_close

import ms_compat as ms
from ms_compat import Tensor, nn, ops


def device():
    return ms.to_torch(Tensor(0)).device


class Scaled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.rand(4))
        self.register_buffer("offset", torch.rand(4))
        self.register_buffer("scratch", torch.zeros(4), persistent=False)
        self.inner = nn.Dense(4, 4)

    def forward(self, x):
        return self.inner(x * self.scale + self.offset)


class Mixed(nn.Cell):
    """Every way to hold a torch weight. Both of `tied` have one weight, and `out` has that of `first`."""

    def __init__(self):
        super().__init__()
        self.first = nn.Dense(4, 4)
        self.body = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.BatchNorm1d(4), Scaled())
        self.tied = nn.CellList([torch.nn.Linear(4, 4), torch.nn.Linear(4, 4)])
        self.named = nn.CellDict({"a": nn.SequentialCell(torch.nn.LayerNorm(4), nn.Tanh())})
        self.out = torch.nn.Linear(4, 4, bias=False)
        self.gain = torch.nn.Parameter(torch.rand(1))
        self.to(device())
        self.tied[1].weight, self.out.weight = self.tied[0].weight, ms.to_torch(self.first.weight)

    def construct(self, x):
        x = self.body(self.first(x))
        for layer in self.tied:
            x = ops.tanh(layer(x))
        return ops.mul(self.out(self.named["a"](x)), self.gain)


def batch():
    return torch.randn(6, 4, device=device())


def state(net):
    return {name: t.clone() for name, t in ms.as_module(net).state_dict().items()}


def step_of(net):
    return nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params(), 0.1)).set_train()


def test_each_weight_is_listed_once_under_its_path():
    net = Mixed()
    assert {p.name for p in net.get_parameters()} == state(net).keys() - {"tied.1.weight", "out.weight"}
    assert {id(ms.to_torch(p)) for p in net.trainable_params()} == set(map(id, net.parameters()))
    assert [id(p) for p in net.get_parameters()] == [id(p) for p in nn.WithLossCell(net, nn.MSELoss()).get_parameters()]
    assert dict(net.cells_and_names())["body.2.inner"] is net.body[2].inner


@pytest.mark.parametrize("format", ["ckpt", "safetensors"])
def test_it_is_saved_and_loaded(release, format):
    net, fresh = Mixed(), Mixed()
    step_of(net)(ms.from_torch(batch()), ms.from_torch(batch()))
    ms.save_checkpoint(net, "net", format=format)
    loaded = ms.load_checkpoint(f"net.{format}", fresh, format=format)
    assert_close(state(fresh), state(net), rtol=0, atol=0)
    assert fresh.tied[1].weight is fresh.tied[0].weight and fresh.out.weight is ms.to_torch(fresh.first.weight)
    assert ms.load_param_into_net(Mixed(), loaded) == ([], [])


class OldStep(nn.TrainOneStepCell):
    def construct(self, x, y):
        loss = self.network(x, y)
        self.optimizer(ops.GradOperation(get_by_list=True)(self.network, self.weights)(x, y))
        return loss


def recomputing(network, optimizer):
    network.backbone_network.recompute()
    return nn.TrainOneStepCell(network, optimizer)


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
@pytest.mark.parametrize("kind", [nn.TrainOneStepCell, OldStep, recomputing])
def test_it_trains_as_in_torch(release, mode, kind):
    net, x, y = Mixed(), batch(), batch()
    twin = copy.deepcopy(net).train()
    optimizer = torch.optim.SGD(twin.parameters(), 0.1)
    for _ in range(3):
        optimizer.zero_grad()
        (twin(x) - y).square().mean().backward()
        optimizer.step()
    ms.set_context(mode=mode)
    step = kind(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params(), 0.1)).set_train()
    for _ in range(3):
        step(ms.from_torch(x), ms.from_torch(y))
    assert_close(state(net), state(twin))


def test_model_trains_evaluates_and_saves_it():
    rows = np.random.default_rng(0).random((8, 4), np.float32)
    data = ms.dataset.NumpySlicesDataset((rows, rows), ["x", "y"]).batch(4)
    net, fresh = (nn.SequentialCell(nn.Dense(4, 4), torch.nn.BatchNorm1d(4)).to(device()) for _ in range(2))
    model = ms.Model(net, nn.MSELoss(), nn.Adam(net.trainable_params()), {"mae"})
    model.train(2, data, saver := ms.ModelCheckpoint(), dataset_sink_mode=False)
    ms.load_checkpoint(saver.latest_ckpt_file_name, fresh)
    assert_close(state(fresh), state(net))
    assert int(fresh[1].num_batches_tracked) == 4
    expected = np.abs(fresh(torch.tensor(rows, device=device())).numpy(force=True) - rows).sum(1).mean()
    assert model.eval(data)["mae"] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:.*jit.script")
@pytest.mark.parametrize(
    "make",
    [
        lambda: torch.nn.GRU(4, 2),
        lambda: torch.nn.utils.parametrizations.weight_norm(torch.nn.Linear(4, 2)),
        lambda: torch.jit.script(torch.nn.Linear(4, 2)),
    ],
    ids=["cached weights", "parametrized", "scripted"],
)
def test_gradients_reach_any_module(make):
    module, x = make().to(device()), batch()
    net = nn.CellList([module]).set_train()
    found = ms.grad(lambda: net[0](x)[0].sum(), None, net.trainable_params())()
    assert_close([*map(ms.to_torch, found)], list(torch.autograd.grad(module(x)[0].sum(), list(module.parameters()))))
    ms.save_checkpoint(net, "net.ckpt")
    assert len(ms.load_checkpoint("net.ckpt")) == len(found)


def test_no_gradient_flows_through_an_earlier_result():
    net, x = nn.SequentialCell(torch.nn.Linear(1, 1, bias=False, device=device())), Tensor([[1.0]])
    target = net(x)
    assert ms.grad(lambda: ops.sub(net(x), target).sum(), None, net.trainable_params())()[0].tolist() == [[1]]


def test_either_side_may_freeze_a_weight():
    net = nn.SequentialCell(torch.nn.Linear(1, 1))
    net[0].bias.requires_grad_(False)
    (weight,) = net.trainable_params()
    weight.requires_grad = False
    assert not net[0].weight.requires_grad


def test_replaced_and_untied_tensors_are_followed():
    net = Mixed()
    weights = net.parameters_dict()
    net.body[2].offset = torch.ones(4, device=device())
    net.tied[1].weight = torch.nn.Parameter(torch.ones(4, 4, device=device()))
    net.body[0] = torch.nn.Linear(4, 4, device=device())
    assert net.parameters_dict()["body.2.offset"] is weights["body.2.offset"]
    ms.save_checkpoint(net.double(), "net.ckpt")
    saved = {name: ms.to_torch(value) for name, value in ms.load_checkpoint("net.ckpt").items()}
    assert_close(saved, {name: t for name, t in state(net).items() if name != "out.weight"})


def test_a_weight_that_was_replaced_gets_no_gradient_of_zero():
    net = nn.SequentialCell(torch.nn.Linear(1, 1, device=device()))
    gradient = ms.grad(net, None, net.trainable_params())
    net[0].weight = torch.nn.Parameter(net[0].weight.clone())
    with pytest.raises(RuntimeError, match=r"has replaced its weight '0\.weight'"):
        gradient(Tensor([[1.0]]))


def test_two_threads_cannot_take_its_gradient_at_once():
    net, errors = nn.SequentialCell(torch.nn.Linear(1, 1, device=device())), []

    def other():
        with pytest.raises(RuntimeError, match="Two threads") as error:
            ms.grad(net, None, net.trainable_params())(Tensor([[1.0]]))
        errors.append(error)

    def loss(x):
        (thread := threading.Thread(target=other)).start()
        thread.join()
        return net(x)

    assert ms.grad(loss, None, net.trainable_params())(Tensor([[2.0]]))[0].tolist() == [[2]] and errors


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_has_weights_of_its_own(duplicate):
    net = Mixed()
    before, twin = state(net), duplicate(step_of(net))
    twin(ms.from_torch(batch()), ms.from_torch(batch()))
    assert_close(state(net), before)
    assert not torch.equal(twin.network.backbone_network.body[0].weight, before["body.0.weight"])


def test_modules_that_came_late_under_one_name_are_all_saved():
    def late():
        net = nn.SequentialCell(nn.Dense(1, 1), nn.Dense(1, 1))
        net[0].head, net[1].head = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)
        return net

    ms.save_checkpoint(net := late(), "net.ckpt")
    ms.load_checkpoint("net.ckpt", fresh := late())
    assert_close(state(fresh), state(net))


def test_state_that_is_no_tensor_is_refused():
    class Counting(torch.nn.Module):
        def get_extra_state(self):
            return {"count": 1}

    with pytest.raises(NotImplementedError, match=r"'0\._extra_state'"):
        ms.save_checkpoint(nn.SequentialCell(Counting(), nn.Dense(1, 1)), "net.ckpt")


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(
    ("kind", "attach"),
    [
        (nn.Cell, lambda cell, module: setattr(cell, "a", module)),
        (nn.Cell, lambda cell, module: cell._cells.update(a=module)),
        (nn.SequentialCell, nn.SequentialCell.append),
        (nn.CellList, lambda cell, module: cell.insert(0, module)),
        (nn.CellDict, lambda cell, module: cell.update({"a": module})),
    ],
)
def test_it_follows_the_mode(kind, attach, training):
    cell, module = kind().set_train(training), torch.nn.Sequential(torch.nn.Dropout(), nn.ReLU()).train(not training)
    attach(cell, module)
    assert [member.training for member in module] == [training] * 2
    cell.set_train(not training)
    assert [member.training for member in module] == [not training] * 2


@pytest.mark.parametrize("kind", [nn.SequentialCell, nn.CellList])
def test_a_slice_leaves_the_mode_alone(kind):
    assert kind([nn.ReLU(), torch.nn.Dropout()]).set_train()[1:][0].training
