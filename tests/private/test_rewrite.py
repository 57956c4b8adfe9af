import mindspore
from mindspore import nn
from mindspore.rewrite import NodeType, SymbolTree


class Inner(nn.Cell):
    def construct(self, x):
        return x + 1


class Outer(nn.Cell):
    def __init__(self):
        super().__init__()
        self.inner = Inner()

    def construct(self, x):
        x = self.inner(x)
        return x


def test_a_class_on_the_black_list_is_not_opened():
    def kind():
        return next(node for node in SymbolTree.create(Outer()).nodes() if "inner" in node.get_name()).get_node_type()

    listed = mindspore.rewrite.common.namespace._subtree_black_list
    assert kind() is NodeType.Tree
    listed.append(Inner)
    try:
        assert kind() is NodeType.CallCell
    finally:
        listed.remove(Inner)
