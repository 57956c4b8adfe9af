"""A Cell is a `torch.nn.Module`. The expected values come from the same network written in torch."""

import abc
import copy
import pickle

import pytest
import torch
from torch.testing import assert_close

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops


def network():
    return nn.SequentialCell(nn.Dense(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Dense(4, 2))


def twin_of(cell):
    twin = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4), torch.nn.Tanh(), torch.nn.Linear(4, 2))
    for index in (0, 3):
        twin[index].load_state_dict(cell[index].state_dict(), strict=False)
    return twin.to(device()).train(cell.training)


def device():
    return ms.to_torch(Tensor(0)).device


def batch():
    return torch.randn(5, 3, device=device())


def test_it_trains_inside_a_torch_model():
    cell, x = network(), batch()
    models = [torch.nn.Sequential(body, torch.nn.Softplus()).train() for body in (cell, twin_of(cell))]
    for model in models:
        optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
        for _ in range(3):
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()
    assert_close(*(model.eval()(x) for model in models))
    assert_close(ms.to_torch(cell[0].weight), models[1][0][0].weight)


def test_nothing_is_taped_without_torch_or_grad():
    cell = network()
    assert not ms.to_torch(cell(ms.from_torch(batch()))).requires_grad
    assert not ms.to_torch(cell[0].weight * 2).requires_grad


def test_torch_tensors_are_found_in_keywords_and_containers():
    class Scale(nn.Cell):
        def __init__(self):
            super().__init__()
            self.factor = Parameter([2.0])

        def construct(self, inputs):
            return {"y": inputs["x"][0] * self.factor, "factor": self.factor}

    cell = Scale()
    output = cell(inputs={"x": [torch.tensor([3.0], device=device())]})
    (output["y"] + output["factor"]).backward()
    assert ms.to_torch(cell.factor).grad.tolist() == [4]


def test_torch_hooks_fire():
    cell, seen = network(), []
    torch.nn.Module.register_forward_hook(cell, lambda module, args, output: seen.append(output))
    assert cell(batch()) is seen[0]


@pytest.mark.parametrize("assign", [False, True])
def test_state_dict_round_trip(assign):
    source, target, x = network(), network(), ms.from_torch(batch())
    target.load_state_dict(source.state_dict(), assign=assign)
    assert target(x).tolist() == source(x).tolist()
    assert [p.requires_grad for p in target.get_parameters()] == [p.requires_grad for p in source.get_parameters()]


def test_functional_call():
    cell, x = nn.Dense(3, 2, has_bias=False), batch()
    weight, before = torch.ones(2, 3, device=device()), cell.weight.tolist()
    gradient = torch.func.grad(lambda w: torch.func.functional_call(cell, {"weight": w}, (x,)).sum())(weight)
    assert_close(gradient, x.sum(0).expand(2, 3))
    assert cell.weight.tolist() == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_copies_keep_ties_and_share_nothing(duplicate):
    net = nn.SequentialCell(nn.Dense(2, 2), nn.Dense(2, 2))
    net[1].weight = net[0].weight
    twin = duplicate(net)
    assert twin[0].weight is twin[1].weight
    assert [id(ms.to_torch(p)) for p in twin.get_parameters()] == [id(p) for p in twin.parameters()]
    twin.double()
    assert (twin[0].weight.dtype, net[0].weight.dtype) == (ms.float64, ms.float32)
    assert twin(Tensor([[1, 2]], ms.float64)).dtype is ms.float64


def test_ties_survive_the_meta_device():
    net = nn.SequentialCell(nn.Dense(2, 2, has_bias=False), nn.Dense(2, 2, has_bias=False))
    net[1].weight = net[0].weight
    net.to("meta").to_empty(device="cpu")
    assert [id(p) for p in net.parameters()] == [id(ms.to_torch(net[0].weight))]


def test_add_module_replaces_the_child_that_runs():
    net = nn.SequentialCell(nn.ReLU())
    net.add_module("0", nn.Identity())
    assert net(Tensor([-1.0])).tolist() == [-1]


def test_a_torch_module_inside_a_cell():
    net = nn.SequentialCell(torch.nn.Dropout(1.0), nn.ReLU()).set_train(False)
    assert net(Tensor([-1.0, 2.0])).tolist() == [0, 2]
    assert net.set_train()(Tensor([-1.0, 2.0])).tolist() == [0, 0]


class Clashing(nn.Cell):
    """It uses names that Module has."""

    def __init__(self):
        super().__init__()
        self.modules = nn.CellList([nn.Dense(3, 2)])
        self.eval, self.type, self.parameters = "a", "b", "c"

    def train(self, dataset):
        raise AssertionError

    apply = forward = train

    def construct(self, x):
        return self.modules[0](x)


def test_members_may_take_modules_names():
    cell, visited = Clashing(), []
    assert [p.name for p in cell.set_train().trainable_params()] == ["modules.0.weight", "modules.0.bias"]
    model = torch.nn.Sequential(ms.as_module(cell)).eval().apply(visited.append)
    model(batch()).sum().backward()
    assert not cell.modules[0].training
    assert cell.modules[0] in visited
    assert ms.to_torch(cell.modules[0].bias).grad.tolist() == [5, 5]


class Described(abc.ABC):  # noqa: B024
    type = "classifier"

    def eval(self):
        return self.type


class DescribedDense(nn.Dense, Described):
    pass


def test_a_cell_with_a_mixin_is_still_a_module():
    cell = pickle.loads(pickle.dumps(DescribedDense(3, 2)))
    torch.nn.Sequential(cell).eval()(batch()).sum().backward()
    assert cell.eval() == "classifier"
    assert [p.grad.shape for p in cell.parameters()] == [(2, 3), (2,)]


def test_torchs_own_registries_are_protected():
    with pytest.raises(AttributeError, match="reserves the attribute '_parameters'"):
        nn.ReLU()._parameters = ()


def test_a_subclass_of_sequential_cell_may_hold_more_than_its_steps():
    class WithHead(nn.SequentialCell):
        def __init__(self):
            super().__init__(nn.ReLU())
            self.head = nn.Dense(1, 3)

    assert WithHead()(Tensor([[-1.0]])).tolist() == [[0]]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "trace",
    [
        lambda cell, x: torch.export.export(cell, (x,)).module(),
        lambda cell, x: torch.compile(cell, fullgraph=True, backend="eager"),
    ],
    ids=["export", "compile"],
)
def test_it_can_be_traced(trace):
    cell, x = network(), batch()
    assert_close(trace(cell, x)(x), twin_of(cell)(x))


def test_crossing_the_boundary_copies_nothing():
    t = torch.zeros(2)
    assert ms.to_torch(ms.from_torch(t)) is t
    assert_close(torch.cat([ms.from_torch(t), t]), torch.zeros(4))
    assert ops.relu(t).tolist() == [0, 0]


def test_a_buffer_is_one_tensor_to_both_sides():
    cell = nn.Dense(2, 2)
    cell.register_buffer("count", ms.Tensor([1.0]))
    cell.count[0] = 2
    assert [t.tolist() for t in torch.nn.Sequential(cell).buffers()] == [[2]]
    cell.to(torch.float64).load_state_dict({"count": torch.tensor([5.0])}, strict=False)
    assert (cell.count.dtype, cell.count.tolist()) == (ms.float64, [5])
    assert copy.deepcopy(cell).to(torch.float16).count.dtype == ms.float16
    assert cell.count.dtype == ms.float64
