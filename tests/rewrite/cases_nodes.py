"""Each release's nodes, and what its edits do."""

import numpy as np
from mindspore import CSRTensor, Tensor, float32, int32, nn, ops
from mindspore.rewrite import (
    ArgType,
    Node,
    NodeType,
    PatternEngine,
    PatternNode,
    Replacement,
    ScopedValue,
    SymbolTree,
    VarNode,
    sparsify,
)

from tests.oracle.cases import raised, scenario

X = np.array([[1.0, -2.0], [-0.5, 3.0]], np.float32)


def dense(*weights):
    return nn.Dense(2, 2, Tensor(np.reshape(weights, (2, 2)).astype(np.float32)), "ones")


class Plain(nn.Cell):
    def __init__(self):
        super().__init__()
        self.first = dense(1, 2, -3, 4)
        self.act = nn.ReLU()
        self.last = dense(0.5, -1, 2, 1)

    def construct(self, x):
        x = self.first(x)
        x = self.act(x)
        x = self.last(x)
        return x


class Nested(nn.Cell):
    def __init__(self):
        super().__init__()
        self.fc_1 = dense(1, 2, -3, 4)
        self.act = nn.Tanh()
        self.add = ops.Add()
        self.gain = 2.0

    def construct(self, x, y):
        x = self.act(self.add(self.act(x), self.fc_1(y)))
        x = self.act(self.act(x)) - y * self.gain
        positive = x > 0
        pair = (x, positive)
        a, _ = pair
        size = 3
        return -a / size


class Outer(nn.Cell):
    def __init__(self):
        super().__init__()
        self.inner = Plain()
        self.chain = nn.SequentialCell([dense(2, 0, 1, -1), nn.ReLU(), nn.Tanh()])

    def construct(self, x):
        x = self.inner(x)
        x = self.chain(x)
        return x


class Branching(nn.Cell):
    def __init__(self):
        super().__init__()
        self.act, self.other = nn.ReLU(), nn.Tanh()
        self.flag = False

    def construct(self, x):
        if self.flag:  # noqa: SIM108
            x = self.act(x)
        else:
            x = self.other(x)
        for _ in range(2):
            x = self.other(x)
        x += 1
        return x


class Looping(nn.Cell):
    def __init__(self):
        super().__init__()
        self.steps = [nn.ReLU(), nn.Tanh()]

    def construct(self, x):
        for step in self.steps:
            x = step(x)
        return x


class Assorted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.act, self.layers = nn.ReLU(), nn.CellList([nn.ReLU(), nn.Tanh()])

    def construct(self, x):
        row = self.act(x)[0]
        shape = self.act(x).shape
        x = self.layers[0](x)
        x = self.act(x) if shape else row
        found = {"x": self.act(x)}
        for _, layer in enumerate(self.layers):
            x = layer(x)
        return found


class Joined(nn.Cell):
    def __init__(self):
        super().__init__()
        self.left, self.right, self.add = nn.ReLU(), nn.Tanh(), ops.Add()

    def construct(self, x):
        a = self.left(x)
        b = self.right(x)
        c = self.add(a, b)
        return c


def listing(nodes):
    return [
        f"{node.get_name()} {node.get_node_type().name} {node.get_targets() or []} {node.get_args()}" for node in nodes
    ]


def names(nodes):
    return [node.get_name() for node in nodes]


def outcome(tree):
    return listing(tree.nodes()), tree.get_network()(Tensor(X))


def erase(tree, node):
    return (getattr(tree, "erase_node", None) or tree.erase)(node)


def variable(name):
    return ScopedValue.create_naming_value(name)


def sub_tree(node):
    return SymbolTree(node.get_handler().symbol_tree)


def members(node):
    return [Node(member) for member in node.get_handler().nodes()]


@scenario
def plain_network():
    tree = SymbolTree.create(Plain())
    edges = [(names(node.get_inputs()), names(node.get_users())) for node in list(tree.nodes())[:-1]]
    return outcome(tree), edges, names(tree.get_inputs()), tree.get_node("missing")


@scenario
def nested_calls_and_arithmetic():
    tree = SymbolTree.create(Nested())
    return listing(tree.nodes()), tree.get_network()(Tensor(X), Tensor(X.T))


@scenario
def sub_trees_and_containers():
    tree = SymbolTree.create(Outer())
    return outcome(tree), listing(sub_tree(tree.get_node("inner")).nodes()), listing(members(tree.get_node("chain")))


@scenario
def control_flow():
    return listing(SymbolTree.create(Branching()).nodes())


@scenario
def other_statements():
    return [f"{node.get_name()} {node.get_node_type().name}" for node in SymbolTree.create(Assorted()).nodes()]


@scenario(releases=("2.10",))
def loops():
    """2.0.0 loses the `+=` of the first network, and lists one step of the second."""
    return outcome(SymbolTree.create(Branching())), outcome(SymbolTree.create(Looping()))


@scenario(releases=("2.10",))
def order_of_all_nodes():
    return [names(SymbolTree.create(net).all_nodes()) for net in (Branching(), Outer(), Assorted())]


@scenario
def insert_under_a_used_name():
    tree = SymbolTree.create(Plain())
    act = tree.get_node("act")
    tree.insert(tree.after(act), Node.create_call_cell(nn.Tanh(), ["x"], act.get_targets()))
    return outcome(tree)


@scenario
def insert_and_rewire():
    tree = SymbolTree.create(Plain())
    last = tree.get_node("last")
    new = tree.insert(tree.before(last), Node.create_call_cell(nn.Tanh(), ["y"], last.get_args(), name="squash"))
    last.set_arg_by_node(0, new)
    return outcome(tree), names(new.get_users())


@scenario
def replace_by_two_nodes():
    tree = SymbolTree.create(Plain())
    act = tree.get_node("act")
    first = Node.create_call_cell(nn.Tanh(), ["y"], act.get_args(), name="squash")
    second = Node.create_call_cell(dense(1, 1, 0, 2), ["z"], [variable("y")], name="mix")
    return tree.replace(act, [first, second]).get_name(), outcome(tree)


@scenario
def erase_a_used_node():
    tree = SymbolTree.create(Plain())
    return raised(lambda: erase(tree, tree.get_node("act")).get_name())


@scenario
def bypass_and_erase():
    tree = SymbolTree.create(Plain())
    tree.get_node("last").set_arg_by_node(0, tree.get_node("first"))
    erase(tree, tree.get_node("act"))
    return outcome(tree)


@scenario
def other_output():
    tree = SymbolTree.create(Joined())
    tree.set_output(0, "b")
    return outcome(tree)


@scenario
def edit_a_sub_tree():
    tree = SymbolTree.create(Outer())
    inner = sub_tree(tree.get_node("inner"))
    act = inner.get_node("act")
    inner.replace(act, [Node.create_call_cell(dense(0, 0, 0, 0), act.get_targets(), act.get_args(), name="ones")])
    return outcome(tree)


@scenario
def edit_a_container():
    tree = SymbolTree.create(Outer())
    chain = tree.get_node("chain")
    relu = members(chain)[1]
    tree.replace(relu, [Node.create_call_cell(nn.Sigmoid(), ["x"], relu.get_args(), name="gate")])
    return names(members(chain)), tree.get_network()(Tensor(X))


@scenario
def names_of_new_parameters():
    tree = SymbolTree.create(Outer())
    inner = sub_tree(tree.get_node("inner"))
    for owner, node, name in (tree, tree.get_node("chain"), "head"), (inner, inner.get_node("first"), "first"):
        owner.replace(node, [Node.create_call_cell(dense(1, 0, 0, 1), node.get_targets(), node.get_args(), name=name)])
    return [parameter.name for parameter in tree.get_network().trainable_params()]


class Recording(Replacement):
    def __init__(self, cell):
        self.cell, self.seen = cell, []

    def build(self, pattern, is_chain_pattern, matched):
        self.seen.append((is_chain_pattern, [key.split("-")[0] for key in matched], names(matched.values())))
        nodes = list(matched.values())
        return [Node.create_call_cell(self.cell, nodes[-1].get_targets(), nodes[0].get_args(), name="fused")]


@scenario
def tree_pattern():
    tree, source, replacement = SymbolTree.create(Joined()), VarNode(), Recording(nn.Sigmoid())
    root = PatternNode("sum", ops.Add, [PatternNode("a", nn.ReLU, [source]), PatternNode("b", nn.Tanh, [source])])
    return PatternEngine(root, replacement).apply(tree), replacement.seen, outcome(tree)


@scenario(releases=("2.0",))
def chain_pattern():
    tree, replacement = SymbolTree.create(Plain()), Recording(nn.Tanh())
    return PatternEngine([nn.Dense, nn.ReLU], replacement).apply(tree), replacement.seen, outcome(tree)


@scenario(releases=("2.0",))
def older_function_node():
    tree = SymbolTree.create(Plain())
    first = tree.get_node("first")
    new = tree.insert(tree.after(first), tree.create_call_function(ops.abs, ["y"], first))
    return new.get_name(), new.get_node_type().name, str(new.get_targets())


@scenario(releases=("2.10",))
def newer_interface():
    tree = SymbolTree.create(Joined())
    new = tree.insert(tree.after("add"), Node.create_call_function(ops.sin, ["c"], [variable("c")]))
    add = tree.get_node("add")
    providers = [(index, node.get_name(), out) for index, (node, out) in add.get_arg_providers().items()]
    users = [(node.get_name(), index) for node, index in tree.get_node("right").get_target_users(0)]
    return new.get_name(), providers, users, tree.unique_name("a"), tree.unique_name(), outcome(tree)


@scenario(releases=("2.10",))
def static_branches():
    tree = SymbolTree.create(Branching())
    tree.flatten_static_if_control_flow()
    return outcome(tree)


@scenario
def values():
    made = [ScopedValue.create_variable_value(value) for value in (1, True, 2.5, "a", None, (1,), [1], {"a": 1})]
    pair = ScopedValue.create_name_values(["a", "b"], ["self", ""])
    same = pair[0] == ScopedValue.create_naming_value("a", "self")
    return [value.type.value for value in made], str(made[:5]), str(pair), same, len({*pair, *pair})


@scenario
def bad_arguments():
    tree = SymbolTree.create(Plain())
    act, node = tree.get_node("act"), Node.create_call_cell(nn.Tanh(), ["y"], [variable("x")], name="new")
    return [
        raised(SymbolTree.create, "net"),
        raised(tree.get_node, 1),
        raised(tree.insert, act, node),
        raised(tree.insert, tree.before(tree.get_inputs()[0]), node),
        raised(tree.replace, act, node),
        raised(tree.set_output, "x", 0),
        raised(act.set_arg, 1, "x"),
        raised(act.set_arg, 0, 1),
        raised(act.set_arg_by_node, 0, tree.get_node("first"), 1),
        raised(Node.create_call_cell, len, ["y"]),
        raised(Node.create_call_cell, nn.ReLU(), ["y"], ["x"]),
        raised(PatternEngine, [nn.ReLU]),
        raised(PatternEngine, [int], Recording(None)),
        raised(ScopedValue.create_naming_value, 1),
        [NodeType.Tree.value, NodeType.MathOps.value],
    ]


class Product(nn.Cell):
    def construct(self, a, v):
        return ops.matmul(a, v)


@scenario(releases=("2.0",))
def sparse_product():
    """2.10.0 has no rule that works."""
    a = CSRTensor(Tensor([0, 1, 3], int32), Tensor([1, 0, 1], int32), Tensor([2.0, -1, 3], float32), (2, 2))
    return sparsify(Product(), {"a": ArgType.CSR})(a, Tensor(X[:, :1])), raised(sparsify, Product(), [ArgType.CSR] * 2)
