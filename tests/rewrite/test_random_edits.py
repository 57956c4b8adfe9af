"""Random edits of random networks. The generated network must equal a direct evaluation of the nodes."""

import operator
import random
import runpy

import numpy as np
import pytest
from mindspore import nn
from mindspore.rewrite import Node, NodeType, ScopedValue, SymbolTree, ValueType

from tests.rewrite.networks import batch, dense
from tests.rewrite.tools import Shift, state

OPERATORS = {"add": operator.add, "sub": operator.sub, "mult": operator.mul, "usub": operator.neg}
CALLS = (NodeType.CallCell, NodeType.CallPrimitive, NodeType.CallFunction, NodeType.Tree, NodeType.CellContainer)
TEMPLATE = """
from mindspore import nn, ops

class Net(nn.Cell):
    def __init__(self, layers):
        super().__init__()
        self.f0, self.f1, self.f2 = layers
        self.larger = ops.Maximum()

    def construct(self, x):
{}
"""


def expression(rng, names, depth=2):
    if not depth or rng.random() < 0.1:
        return rng.choice(names)
    form = rng.choice(["self.f0({})", "self.f1({})", "self.f2({})", "self.larger({}, {})", "ops.sin({})", "({} - {})"])
    return form.format(*(expression(rng, names, depth - 1) for _ in range(2)))


def statements(rng, names, count, branches):
    for _ in range(count):
        if branches and rng.random() < 0.3:
            for header in rng.choice([["for _ in range(2):"], ["if x.ndim:"], ["if not x.ndim:", "else:"]]):
                yield header
                yield from (f"    {line}" for line in statements(rng, list(names), 2, branches=False))
        else:
            target = rng.choice("abx")
            yield f"{target} = {expression(rng, names)}"
            names.append(target)


def layer(rng, folder, branches, depth):
    kind = rng.randrange(4 if depth else 2)
    if kind == 2:
        return nn.SequentialCell([layer(rng, folder, branches, depth - 1) for _ in range(2)])
    return network(rng, folder, branches, depth - 1) if kind == 3 else (dense, nn.Tanh)[kind]()


def network(rng, folder, branches, depth=1):
    names = ["x"]
    lines = [*statements(rng, names, 4, branches), f"return {expression(rng, names)} + {names[-1]}"]
    path = folder / f"net{rng.getrandbits(64)}.py"
    path.write_text(TEMPLATE.format("\n".join(" " * 8 + line for line in lines)))
    return runpy.run_path(str(path))["Net"]([layer(rng, folder, branches, depth) for _ in range(3)])


def in_order(tree):
    node = tree.get_inputs()[0]
    while node := node.get_next():
        yield node


def evaluate(tree, x):
    variables = {"x": x}
    run(in_order(tree), variables)
    return variables["return"]


def run(nodes, variables):
    for node in nodes:
        name, args = node.get_name(), [value_of(arg, variables) for arg in node.get_args()]
        if node.get_node_type() is NodeType.ControlFlow:
            for _ in args[0] if name.startswith("for") else range(bool(args[0]) == name.startswith("if")):
                run(node.get_handler().nodes(), variables)
        else:
            variables[str(*node.get_targets() or ["return"])] = result_of(node, args)


def value_of(arg, variables):
    if arg.type is not ValueType.NamingValue:
        return arg.value
    return getattr(variables[arg.scope], arg.value) if arg.scope else variables[arg.value]


def result_of(node, args):
    match node.get_node_type():
        case NodeType.Tree:
            return evaluate(node.get_sub_tree(), *args)
        case NodeType.CellContainer:
            for member in node.get_handler().nodes():
                args = [result_of(member, args)]
        case NodeType.MathOps:
            return (OPERATORS | {"not": operator.not_})[node.get_name().split("_")[1]](*args)
        case NodeType.CallCell | NodeType.CallPrimitive | NodeType.CallFunction:
            return (node.get_instance() or range)(*args)
    return args[0]


def edit(rng, root):
    """Try one edit. Its variables are ones that the chosen node reads, or the input, so they are set on every path."""
    node = rng.choice([node for node in root.all_nodes() if node.get_node_type() in CALLS and node.get_instance()])
    tree, arg = node.get_symbol_tree(), rng.choice([*node.get_args(), ScopedValue.create_naming_value("x")])
    targets = rng.choice([node.get_targets(), ["a"], ["fresh"]])
    new = Node.create_call_cell(rng.choice([Shift(rng.random()), dense()]), targets, [arg], name=rng.choice(["", "f0"]))
    match rng.randrange(5):
        case 0:
            tree.insert(rng.choice([tree.before, tree.after])(node), new)
        case 1:
            node.set_arg_by_node(0, tree.insert(tree.before(node), new))
        case 2:
            tree.replace(node, [new, Node.create_call_cell(nn.Tanh(), node.get_targets(), new.get_targets())])
        case 3:
            node.set_arg(0, arg)
        case 4:
            before = state(root)
            try:
                tree.erase(node)
            except RuntimeError:
                assert state(root) == before


@pytest.mark.parametrize("seed", range(20))
def test_the_network_equals_its_nodes(seed, release, tmp_path):
    rng, x = random.Random(seed), batch()
    net = network(rng, tmp_path, branches=release == "2.10")
    tree, expected = SymbolTree.create(net), net(x).asnumpy()
    np.testing.assert_equal(evaluate(tree, x).asnumpy(), expected)
    for _ in range(4):
        for _ in range(5):
            edit(rng, tree)
        np.testing.assert_equal(tree.get_network()(x).asnumpy(), evaluate(tree, x).asnumpy())
    np.testing.assert_equal(net(x).asnumpy(), expected)
