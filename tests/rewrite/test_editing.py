"""Edits, the data flow that they follow, and the edits that are refused."""

import mindspore as ms
import pytest
from mindspore import nn, ops
from mindspore.rewrite import Node, NodeType, ScopedValue, SymbolTree, TreeNodeHelper

import ms_compat
from tests.rewrite.networks import Layers, Outer, Plain, Residual, Shared, Stage, batch
from tests.rewrite.tools import Shift, assert_gives, call, in_place_of, refused

constant = ScopedValue.create_variable_value


class Opaque(Residual):
    def construct(self, x):
        a = self.first(x)
        b = self.act(x)
        with open(__file__):
            c = b + 1
        return a + c


class Paths(Plain):
    def construct(self, x):
        y = self.first(x)
        if x.ndim == 2:
            y = self.act(y)
        for _ in range(2):
            y = self.last(y)
        return y


def names(nodes):
    return [node.get_name() for node in nodes]


def members(node):
    return node.get_handler().nodes()


def test_neighbours(release):
    tree = SymbolTree.create(Residual())
    first = tree.get_node("first")
    assert names([first.get_prev(), first.get_next()]) == ["input_x", "act"]
    assert first.get_prev().get_prev() is tree.get_node("return").get_next() is None
    assert names(first.get_users()) == ["act", "binop_add"]
    assert first.get_symbol_tree() == tree


def test_an_opaque_node_counts_in_the_data_flow(release):
    tree = SymbolTree.create(Opaque())
    block = tree.get_node("With")
    assert block.get_node_type() is NodeType.Python
    assert (names(block.get_inputs()), names(block.get_users())) == (["act"], ["binop_add"])
    with refused(tree, RuntimeError, "'act'.*'With'"):
        tree.erase("act")
    with refused(tree, RuntimeError, "'With'.*'binop_add'"):
        tree.erase(block)


def test_an_opaque_node_is_rewired():
    ms_compat.set_api("2.0")
    tree = SymbolTree.create(net := Opaque())
    tree.replace(tree.get_node("act"), [call(Shift(), "other", "x")])
    assert_gives(tree, net.first(batch()) + batch() + 2)


def test_a_value_may_come_by_several_paths():
    tree = SymbolTree.create(Paths())
    assert set(names(tree.get_node("last").get_inputs())) == {"first", "act", "last"}
    assert set(names(tree.get_node("first").get_users())) == {"act", "last", "return"}


def test_edits_in_a_branch_and_in_a_loop():
    tree = SymbolTree.create(net := Paths())
    tree.erase("act")
    tree.insert(tree.after("last"), call(Shift(), "y", "y"))
    assert_gives(tree, net.last(net.last(net.first(batch())) + 1) + 1)


def test_flattening_a_branch_and_a_loop():
    tree = SymbolTree.create(net := Paths())
    for name in ("if_node", "for_node"):
        tree.flatten_nodes(tree.get_node(name))
    assert_gives(tree, net.last(net.act(net.first(batch()))))


def test_nodes_can_be_inserted_while_they_are_listed(release):
    tree = SymbolTree.create(net := Plain())
    for node in tree.nodes():
        if node.get_instance_type() is nn.Dense:
            new = tree.insert(tree.before(node), Node.create_call_cell(Shift(), ["moved"], node.get_args()))
            node.set_arg_by_node(0, new)
    assert_gives(tree, net.last(net.act(net.first(batch() + 1)) + 1))


def test_a_node_can_move(release):
    tree = SymbolTree.create(net := Residual())
    act, last, total = map(tree.get_node, ["act", "last", "binop_add"])
    last.set_arg(0, "a")
    tree.erase(act).set_arg(0, "c")
    total.set_arg_by_node(1, tree.insert(tree.after(last), act))
    assert_gives(tree, net.first(batch()) + net.act(net.last(net.first(batch()))))


def test_several_targets(release):
    tree = SymbolTree.create(net := Residual())
    halves = Node.create_call_cell(ops.Split(1, 2), ["left", "right"], [ScopedValue.create_naming_value("c")])
    tree.insert(tree.after("last"), halves)
    with refused(tree, RuntimeError, "has 2 targets"):
        tree.get_node("return").set_arg_by_node(0, halves)
    tree.get_node("return").set_arg_by_node(0, halves, 1)
    assert_gives(tree, net.last(net.act(net.first(batch())))[:, 1:])


def test_a_new_input():
    tree = SymbolTree.create(net := Residual())
    tree.insert(tree.after("input_x"), Node.create_input("offset", constant(5)))
    tree.get_node("binop_add").set_arg(1, "offset")
    assert_gives(tree, net.first(batch()) + 5)
    assert tree.get_network()(batch(), offset=2).tolist() == (net.first(batch()) + 2).tolist()


def test_a_parameter_as_an_argument_trains(release):
    tree, bias = SymbolTree.create(Residual()), ms.Parameter(ops.ones(2))
    tree.get_node("binop_add").set_arg(1, constant(bias))
    new = tree.get_network()
    assert new.trainable_params()[0] is bias
    assert ms.grad(new, None, [bias])(batch())[0].tolist() == [3, 3]


def test_an_inserted_sub_network_can_be_edited(release):
    tree, inner = SymbolTree.create(net := Plain()), Residual()
    act = tree.get_node("act")
    node = tree.replace(act, [in_place_of(act, inner, is_sub_net=True)])
    TreeNodeHelper.get_sub_tree(node).set_output(0, "b")
    assert_gives(tree, net.last(inner.act(inner.first(net.first(batch())))))


def test_a_shared_sub_network_has_one_tree(release):
    tree = SymbolTree.create(net := Shared())
    block = tree.get_node("block").get_sub_tree()
    assert block == tree.get_node("alias").get_sub_tree()
    block.replace(act := block.get_node("act"), [in_place_of(act, Shift())])
    new = tree.get_network()
    assert new.block is new.alias is new.chain[0] is new.chain[2]
    net.block.act = Shift()
    assert_gives(tree, net(batch()))


def test_editing_a_sequential_cell(release):
    tree = SymbolTree.create(net := Outer())
    first, act, _, inner = members(tree.get_node("chain"))
    tree.insert(tree.before(first), call(Shift(1), "x", "x"))
    tree.erase(act)
    tree.insert(tree.after(members(inner)[-1]), call(Shift(2), "x", "x"))
    assert_gives(tree, net.chain[3](net.chain[2](net.chain[0](net.inner(batch()) + 1))) + 2)
    assert [type(cell) for cell in tree.get_network().chain[3]] == [nn.Dense, nn.ReLU, Shift]
    assert len(net.chain[3]) == 2


def test_editing_a_sequential_cell_that_is_the_network(release):
    tree = SymbolTree.create(net := Stage())
    (act,) = (node for node in tree.all_nodes(False) if node.get_instance() is net.act)
    tree.replace(act, [in_place_of(act, Shift())])
    assert_gives(tree, net.block(net.fc(batch()) + 1))


@pytest.mark.parametrize("plain_list", [False, True])
def test_editing_a_list_of_cells(plain_list):
    net = Layers()
    if plain_list:
        layers = list(net.layers)
        del net.layers
        net.layers = layers
    tree = SymbolTree.create(net)
    _, act, last = members(tree.get_node("self.layers"))
    tree.erase(act)
    tree.insert(tree.after(last), call(drop := nn.Dropout(p=0.5), "x", "x"))
    assert_gives(tree, net.layers[2](net.layers[0](batch())))
    tree.get_network().set_train()
    assert drop.training
    assert len(net.layers) == 3


def test_attributes(release):
    node = SymbolTree.create(Plain()).get_node("first")
    node.set_attribute("bits", 8)
    assert [node.get_attribute(key) for key in ("bits", "in_channels", "cls", "absent")] == [8, 2, nn.Dense, None]


REFUSALS = [
    ("tree.erase('return')", RuntimeError, "'return'"),
    ("tree.erase('input_x')", RuntimeError, "'input_x'.*'first'"),
    ("tree.erase('first')", RuntimeError, "'first'.*'act'"),
    ("tree.erase('absent')", RuntimeError, "'absent'"),
    ("tree.erase(foreign)", RuntimeError, "'act' is not in this tree"),
    ("tree.insert(tree.before('input_x'), new('y', 'x'))", RuntimeError, "'new'.*'input_x'"),
    ("tree.insert(tree.after('return'), new('y', 'x'))", RuntimeError, "'new'.*'return'"),
    ("tree.insert(tree.after('first'), new('y', 'c'))", RuntimeError, "'new'.*'c' before"),
    ("tree.insert(tree.after('first'), new('self', 'a'))", ValueError, "'new'.*'self'"),
    ("tree.insert(tree.after('first'), act)", ValueError, "'act' is in a tree"),
    ("tree.insert(tree.after('first'), Node.create_input('y'))", RuntimeError, "'input_y'"),
    ("tree.insert(tree.after('input_x'), Node.create_input('x'))", RuntimeError, "'input_x.*duplicate"),
    ("tree.insert(tree.before('input_x'), Node.create_input('y', constant(1)))", RuntimeError, "'input_y'"),
    ("tree.replace(act, [])", RuntimeError, "'act'"),
    ("tree.replace(act, [new('y', 'a'), new('b', 'c')])", RuntimeError, "'new_1'.*'c' before"),
    ("tree.replace(act, [new('y', 'a'), foreign])", ValueError, "'act' is in a tree"),
    ("tree.replace(act, [Node.create_call_cell(Shift(), ['y', 'z'], act.get_args())])", RuntimeError, "'act'"),
    ("tree.replace(tree.get_node('return'), [new('y', 'a')])", RuntimeError, "'return'"),
    ("act.set_arg(0, 'c')", RuntimeError, "'act'.*'c' before"),
    ("act.set_arg(1, 'x')", ValueError, "'act'"),
    ("act.set_arg_by_node(0, tree.get_node('last'))", RuntimeError, "'act'.*'c' before"),
    ("act.set_arg_by_node(0, act)", RuntimeError, "'act'.*'b'"),
    ("act.set_arg_by_node(0, other.get_node('first'))", RuntimeError, "'first' is not in"),
    ("tree.set_output(0, 'absent')", RuntimeError, "'return'.*'absent'"),
    ("tree.flatten_nodes(act)", ValueError, "'act'"),
]


@pytest.mark.parametrize(("edit", "kind", "message"), REFUSALS)
def test_a_refused_edit_leaves_no_trace(edit, kind, message, release):
    def new(target, arg):
        return call(Shift(), target, arg, name="new")

    tree, other = SymbolTree.create(net := Residual()), SymbolTree.create(Residual())
    scope = {"tree": tree, "other": other, "new": new, "act": tree.get_node("act"), "foreign": other.get_node("act")}
    with refused(tree, kind, message):
        eval(edit, globals() | scope)
    assert_gives(tree, net(batch()))
    node = tree.insert(tree.after("first"), new("y", "a"))
    assert (node.get_name(), str(node.get_targets())) == ("new", "[y]")


def test_a_container_takes_only_cells(release):
    tree = SymbolTree.create(Outer())
    first = members(tree.get_node("chain"))[0]
    with refused(tree, TypeError, "'chain'.*'abs'"):
        tree.insert(tree.after(first), Node.create_call_function(ops.abs, ["x"], first.get_args()))
    with refused(tree, ValueError, "'chain'.*'two'"):
        tree.insert(tree.after(first), call(nn.MSELoss(), "x", "x", "x", name="two"))


def test_a_variable_may_be_set_by_a_later_edit(release):
    tree = SymbolTree.create(net := Residual())
    tree.get_node("binop_add").set_arg(1, "later")
    with pytest.raises(RuntimeError, match="'binop_add' reads 'later', which no node sets"):
        tree.get_network()
    tree.insert(tree.after("first"), call(Shift(), "later", "a"))
    assert_gives(tree, 2 * net.first(batch()) + 1)
