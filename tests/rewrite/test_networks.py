"""What `get_network` gives, and what it leaves alone."""

import copy
import gc
import inspect
import linecache
import runpy
import traceback

import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import nn
from mindspore.rewrite import NodeType, SymbolTree

from tests.rewrite import networks
from tests.rewrite.networks import STYLES, Outer, Plain, batch, dense
from tests.rewrite.tools import Shift, assert_gives, in_place_of, results

pytestmark = pytest.mark.usefixtures("release")


def members(net):
    cells = [(path, cell, list(vars(cell)), list(cell._cells.items())) for path, cell in net.cells_and_names()]
    return cells, [(id(parameter), parameter.name) for parameter in net.get_parameters()]


def edited(net):
    """`net` with a new Dense in place of each ReLU."""
    tree = SymbolTree.create(net)
    for node in tree.all_nodes():
        if node.get_instance_type() is nn.ReLU:
            tree.replace(node, [in_place_of(node, dense())])
    return tree


@pytest.mark.parametrize("make", STYLES)
def test_outputs_and_gradients_are_unchanged(make, tmp_path):
    net = new = make()
    before, expected = members(net), results(net)
    for _ in range(2):
        new = SymbolTree.create(new).get_network()
        np.testing.assert_equal(results(new), expected)
        assert isinstance(new, type(net))
        assert members(new)[1] == before[1]
    np.testing.assert_equal(results(net), expected)
    assert members(net) == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("make", STYLES)
def test_edits_leave_the_original_alone(make):
    net = make()
    before, expected = members(net), results(net)
    results(edited(net).get_network())
    np.testing.assert_equal(results(net), expected)
    assert members(net) == before


@pytest.mark.parametrize("make", STYLES)
def test_each_layer_that_is_a_node_can_be_wrapped(make):
    """As a quantisation tool does. These wrappers change nothing, and each must run."""
    net, waiting = make(), set()
    tree = SymbolTree.create(net)
    for node in tree.all_nodes():
        if node.get_instance_type() is nn.Dense:
            waiting.add(wrapper := Watching(node.get_instance(), waiting.discard))
            tree.replace(node, [in_place_of(node, wrapper)])
    new = tree.get_network()
    if make is networks.Branching:
        new.set_train()(batch())
        new.set_train(False)
    np.testing.assert_equal(results(new), results(net))
    assert not waiting


class Watching(nn.Cell):
    def __init__(self, layer, report):
        super().__init__(auto_prefix=False)
        self.layer, self.report = layer, report

    def construct(self, x):
        self.report(self)
        return self.layer(x)


@pytest.mark.parametrize("make", [networks.Branching, networks.Stored])
def test_the_mode_is_read_when_the_network_runs(make):
    net = make()
    new = SymbolTree.create(net).get_network()
    evaluated = net(batch()).tolist()
    assert new.set_train()(batch()).tolist() == net.set_train()(batch()).tolist() != evaluated


def test_a_call_with_nested_targets_is_a_node():
    assert SymbolTree.create(networks.Expressions()).get_node("rnn").get_instance_type() is nn.LSTM


def test_the_result_trains_and_saves():
    net = Outer()
    new = edited(net).get_network()
    weight, start = net.inner.first.weight, net.inner.first.weight.tolist()
    step = nn.TrainOneStepCell(nn.WithLossCell(new, nn.MSELoss()), nn.Adam(new.trainable_params(), 0.01))
    losses = [float(step(batch(), batch())) for _ in range(10)]
    assert losses[-1] < losses[0]
    assert new.inner.first.weight is weight
    assert weight.tolist() != start
    assert len(new.parameters_dict()) == len(net.parameters_dict()) + 2 * 4

    ms.save_checkpoint(new, "new.ckpt")
    other = edited(Outer()).get_network()
    ms.load_checkpoint("new.ckpt", other)
    assert other(batch()).tolist() == new(batch()).tolist() == copy.deepcopy(new)(batch()).tolist()


def test_the_result_is_a_torch_module():
    new = edited(Outer()).get_network()
    new(torch.ones(3, 2, device=next(new.parameters()).device)).sum().backward()
    assert len(list(new.parameters())) == len(new.trainable_params())
    assert all(parameter.grad is not None for parameter in new.parameters())


def test_the_result_can_be_edited_again():
    net = Plain()
    tree = SymbolTree.create(net)
    tree.replace(act := tree.get_node("act"), [in_place_of(act, Shift(1), name="shift")])
    tree = SymbolTree.create(tree.get_network())
    tree.replace(last := tree.get_node("last"), [in_place_of(last, Shift(2), name="shift")])
    assert_gives(tree, net.first(batch()) + 3)


def test_a_later_edit_does_not_reach_an_earlier_network():
    net = Plain()
    tree = SymbolTree.create(net)
    tree.replace(act := tree.get_node("act"), [node := in_place_of(act, Shift(1))])
    earlier = tree.get_network()
    tree.replace(node, [in_place_of(node, Shift(2))])
    assert_gives(tree, net.last(net.first(batch()) + 2))
    assert earlier(batch()).tolist() == net.last(net.first(batch()) + 1).tolist()


def test_tracebacks_show_the_source_for_as_long_as_it_is_needed():
    new = SymbolTree.create(Plain()).get_network()
    gc.collect()
    linecache.checkcache()
    with pytest.raises(ValueError, match=r"(?i)dense") as caught:
        new(ms.ops.ones((3, 5)))
    (frame,) = (frame for frame in traceback.extract_tb(caught.tb) if frame.filename.startswith("<rewritten PlainOpt"))
    assert frame.line.endswith("= self.first(x)")
    assert "self.last(" in inspect.getsource(new.construct)
    del new, caught
    gc.collect()
    assert frame.filename not in linecache.cache


def without_source():
    namespace = {"nn": nn}
    exec("class Typed(nn.Cell):\n    def construct(self, x):\n        return x + 1", namespace)
    return namespace["Typed"]()


def test_a_cell_without_source_says_so():
    with pytest.raises(RuntimeError, match="'Typed' cannot be rewritten: its source cannot be read"):
        SymbolTree.create(without_source())
    with pytest.raises(RuntimeError, match="'Cell' cannot be rewritten: it is not defined"):
        SymbolTree.create(nn.Cell())


def test_a_sub_network_without_source_is_one_node():
    net = Plain()
    net.act = without_source()
    tree = SymbolTree.create(net)
    assert tree.get_node("act").get_node_type() is NodeType.CallCell
    assert_gives(tree, net(batch()))


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("gbk", "\n")])
def test_source_as_editors_save_it(encoding, line_end, tmp_path):
    lines = ["class Net(nn.Cell):", "\tdef construct(self, x):", "# 注释", "\t\treturn x + len('''好", "''')"]
    lines[:0] = ["# coding: gbk"] * (encoding == "gbk") + ["from mindspore import nn"]
    (path := tmp_path / "网络 1.py").write_bytes(line_end.join(lines).encode(encoding))
    namespace = {}
    exec(compile(path.read_bytes(), path, "exec"), namespace)
    assert_gives(SymbolTree.create(namespace["Net"]()), batch() + 2)


def test_source_that_changed_after_loading_is_refused(tmp_path):
    source = "from mindspore import nn\nclass Net(nn.Cell):\n    def construct(self, x):\n        return x + 1\n"
    (path := tmp_path / "net.py").write_text(source)
    net = runpy.run_path(str(path))["Net"]()
    path.write_text(source.replace("+", "-"))
    with pytest.raises(RuntimeError, match="has changed since"):
        SymbolTree.create(net)


def test_a_long_chain_of_elifs(tmp_path):
    branches = "".join(f"  elif x.ndim == {i}: x = x * {i}\n" for i in range(110, 0, -1))
    start = "from mindspore import nn\nclass Net(nn.Cell):\n def construct(self, x):\n  if not x.ndim: pass\n"
    (path := tmp_path / "net.py").write_text(f"{start}{branches}  return x")
    assert_gives(SymbolTree.create(runpy.run_path(str(path))["Net"]()), batch() * 2)
