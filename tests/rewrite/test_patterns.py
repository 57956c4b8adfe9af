"""PatternEngine, and the example that folds BatchNorms with it."""

import runpy
from pathlib import Path

import mindspore as ms
import numpy as np
import pytest
from mindspore import nn, ops
from mindspore.rewrite import Node, PatternEngine, PatternNode, Replacement, SymbolTree, VarNode

from tests.rewrite.networks import Derived, Layers, Methods, Outer, Plain, Residual, Stage, batch, dense, local
from tests.rewrite.tools import Shift, assert_gives, call, refused, results, state

EXAMPLE = Path(__file__).parents[2] / "scripts/examples/fold_batch_norm.py"


class Using(Replacement):
    def __init__(self, build):
        self.function, self.count = build, 0

    def build(self, pattern, is_chain_pattern, matched):
        self.count += 1
        return self.function(*matched.values())


class Both(nn.Cell):
    def __init__(self, first, second):
        super().__init__(auto_prefix=False)
        self.first, self.second = first, second

    def construct(self, x):
        return self.second(self.first(x))


def fuse(first, second):
    both = Both(first.get_instance(), second.get_instance())
    return [Node.create_call_cell(both, second.get_targets(), first.get_args())]


class Overwriting(Plain):
    """The input of the pair has another value by the time that the pair ends."""

    def construct(self, x):
        y = self.first(x)
        x = x * 3
        y = self.act(y)
        return x + y


class Leaking(Plain):
    def construct(self, x):
        x = self.first(x)
        y = self.act(x)
        y += x
        return y


class Conditional(Plain):
    def construct(self, x):
        x = self.first(x)
        if x.ndim == 3:
            x = self.act(x)
        return x


class Looping(Plain):
    def construct(self, x):
        for _ in range(2):
            x = self.act(x)
            x = self.first(x)
        return x


class Twice(Plain):
    def construct(self, x):
        return self.act(self.last(self.act(self.first(x))))


class Difference(Plain):
    def __init__(self):
        super().__init__()
        self.sub = ops.Sub()

    def construct(self, x):
        return self.sub(self.first(x), self.act(x))


MATCHES = {Plain: 1, Twice: 2, Overwriting: 1, Outer: 4, Stage: 2, local: 2, Methods: 1}
MATCHES |= dict.fromkeys([Residual, Leaking, Conditional, Looping, Derived], 0)


@pytest.mark.parametrize(("make", "count"), MATCHES.items())
def test_a_chain_is_fused_wherever_that_keeps_the_results(make, count, release):
    tree, replacement = SymbolTree.create(net := make()), Using(fuse)
    assert PatternEngine([nn.Dense, nn.ReLU], replacement).apply(tree) is (count > 0)
    assert replacement.count == count == sum(node.get_instance_type() is Both for node in tree.all_nodes())
    assert not PatternEngine([nn.Dense, nn.ReLU], replacement).apply(tree)
    new = tree.get_network()
    np.testing.assert_equal(results(new)[:2], results(net)[:2])
    assert set(map(id, new.trainable_params())) == set(map(id, net.trainable_params()))


def test_the_members_of_a_list_are_no_chain():
    net = Layers()
    net.layers = nn.CellList([dense(), nn.ReLU()])
    assert not PatternEngine([nn.Dense, nn.ReLU], Using(fuse)).apply(SymbolTree.create(net))


def test_matches_do_not_overlap(release):
    net = nn.SequentialCell([dense() for _ in range(5)])
    tree, replacement = SymbolTree.create(net), Using(fuse)
    PatternEngine([nn.Dense, nn.Dense], replacement).apply(tree)
    assert replacement.count == 2
    assert_gives(tree, net(batch()))


def test_a_new_node_may_use_a_matched_one(release):
    tree = SymbolTree.create(net := Plain())
    replacement = Using(lambda first, act: [Node.create_call_cell(Shift(), act.get_targets(), first.get_targets())])
    PatternEngine([nn.Dense, nn.ReLU], replacement).apply(tree)
    assert_gives(tree, net.last(net.first(batch()) + 1))


def test_a_replacement_of_several_nodes(release):
    def build(first, act):
        start = Node.create_call_cell(Shift(1), ["y"], first.get_args())
        return [start, Node.create_call_cell(first.get_instance(), ["z"], start.get_targets())]

    tree = SymbolTree.create(net := Overwriting())
    PatternEngine([nn.Dense, nn.ReLU], Using(build)).apply(tree)
    assert_gives(tree, batch() * 3 + net.first(batch() + 1))


@pytest.mark.parametrize(
    ("inputs", "found"),
    [([nn.Dense, nn.ReLU], 1), ([None, nn.ReLU], 1), ([], 1), ([nn.ReLU, nn.Dense], 0), ([nn.Dense], 0)],
)
def test_the_inputs_of_a_tree_pattern_agree_in_count_and_order(inputs, found, release):
    root = PatternNode("sub", ops.Sub, [PatternNode(kind.__name__, kind) if kind else VarNode() for kind in inputs])
    tree, replacement = SymbolTree.create(Difference()), Using(lambda *_: [])
    before = state(tree)
    assert not PatternEngine(root, replacement).apply(tree)
    assert (replacement.count, state(tree)) == (found, before)


def test_a_subclass_does_not_match(release):
    class Special(nn.ReLU):
        pass

    net = Plain()
    net.act = Special()
    assert not PatternEngine([nn.Dense, nn.ReLU], Using(fuse)).apply(SymbolTree.create(net))


def test_a_refused_replacement_leaves_no_trace(release):
    def build(first, act):
        return [Node.create_call_cell(Shift(), ["y", "z"], first.get_args())]

    tree = SymbolTree.create(Plain())
    with refused(tree, RuntimeError, "'act'"):
        PatternEngine([nn.Dense, nn.ReLU], Using(build)).apply(tree)
    tree = SymbolTree.create(Difference())
    with refused(tree, RuntimeError, "'late'.*before"):
        (late,) = map(str, tree.get_node("sub").get_targets())
        PatternEngine([nn.Dense], Using(lambda _: [call(Shift(), "y", late, name="late")])).apply(tree)


def test_getters():
    root = PatternEngine([nn.Dense, nn.ReLU], Using(fuse)).pattern()
    (first,) = root.get_inputs()
    assert (root.name(), root.type(), first.type(), first.get_inputs()) == (f"1-{nn.ReLU}", nn.ReLU, nn.Dense, [])


def test_a_pattern_from_a_node_matches_it(release):
    tree, replacement = SymbolTree.create(Difference()), Using(lambda *_: [])
    PatternEngine(PatternNode.create_pattern_from_node(tree.get_node("sub")), replacement).apply(tree)
    assert replacement.count == 1


def test_the_example_folds_every_batch_norm(release, capsys):
    example = runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert "Folded 3 BatchNorms" in capsys.readouterr().out
    net, random = example["Classifier"](), np.random.default_rng(0)
    for parameter in net.get_parameters():
        low = 0.5 if "variance" in parameter.name else -1
        parameter.set_data(ms.Tensor(random.uniform(low, 1, parameter.shape), ms.float32))
    tree, _ = example["fold"](net)
    assert nn.BatchNorm2d not in {node.get_instance_type() for node in tree.all_nodes()}
    x = ms.Tensor(random.standard_normal((2, 3, 8, 8)), ms.float32)
    np.testing.assert_allclose(tree.get_network()(x).asnumpy(), net(x).asnumpy(), 1e-4, 1e-4)
