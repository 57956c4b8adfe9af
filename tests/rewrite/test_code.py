"""The generated source, and what the tree prints and saves."""

import ast
import math
import os
import runpy

import pytest
from mindspore import nn
from mindspore.rewrite import Node, ScopedValue, SymbolTree

import ms_compat
from tests.rewrite.networks import Outer, Plain, Residual, Stage, batch
from tests.rewrite.tools import Shift, assert_gives, call, in_place_of

pytestmark = pytest.mark.usefixtures("release")

TEXTS = [
    "x",
    "",
    "a b",
    "1st",
    "class",
    "__p",
    "first",
    "construct",
    "obj",
    "parts",
    "ﬁrst",
    "名字",
    "it's",
    '"""',
    "\\",
]
TEXTS += ["a\nb", "a\rb", "a\u2028b", "{x}", "\0", "x); raise SystemExit(", "__import__('os').getpid()"]


def last_class(namespace):
    return [value for value in namespace.values() if isinstance(value, type)][-1]


def echo(*args, **kwargs):
    return args, kwargs


def returning(*args, **kwargs):
    """A network that gives back the arguments of a node."""
    tree = SymbolTree.create(Residual())
    values = {key: ScopedValue.create_variable_value(value) for key, value in kwargs.items()}
    node = Node.create_call_function(echo, ["seen"], list(map(ScopedValue.create_variable_value, args)), values)
    tree.insert(tree.after("last"), node)
    tree.set_output(0, "seen")
    return tree.get_network()


def test_the_code_reads_like_the_original(release):
    lines = [line.strip() for line in SymbolTree.create(Residual()).get_code().splitlines()]
    expected = ["a = self.first(x)", "b = self.act(a)", "c = self.last(b)", "add_var = a + c", "return add_var"]
    assert lines[-6:] == ["def construct(self, x):", *expected]


def test_classes_that_are_alike_are_written_once():
    assert SymbolTree.create(Outer()).get_code().count("class PlainOpt") == 1


@pytest.mark.parametrize("make", [Plain, Outer, Stage])
def test_the_saved_file_runs(make):
    tree = SymbolTree.create(net := make())
    act = next(node for node in tree.all_nodes() if node.get_instance_type() is nn.ReLU)
    tree.replace(act, [in_place_of(act, Shift())])
    tree.set_saved_file_name("网络")
    tree.save_network_to_file()
    assert os.listdir() == [tree.get_saved_file_name()] == ["网络.py"]
    assert_gives(tree, last_class(runpy.run_path("网络.py"))(net)(batch()))


def test_the_code_names_the_object_that_it_lacks():
    tree = SymbolTree.create(net := Plain())
    tree.replace(act := tree.get_node("act"), [in_place_of(act, Shift(), name="shift")])
    code = tree.get_code().replace("parts_of('", "parts_of('elsewhere")
    exec(code, namespace := {})
    with pytest.raises(KeyError, match=r"Set parts\['shift'\]"):
        last_class(namespace)(net)
    namespace["parts"]["shift"] = Shift()
    assert_gives(tree, last_class(namespace)(net)(batch()))


def test_strings_stay_strings():
    nested = (TEXTS, dict.fromkeys(TEXTS, TEXTS[-1]))
    assert returning(*TEXTS, nested, key=TEXTS[-1])(batch()) == ((*TEXTS, nested), {"key": TEXTS[-1]})


def test_constants_keep_their_values():
    values = (-1, -0.0, math.inf, -math.inf, math.nan, 1e-320, 10**30, True, None, 1j, b"a", (), (1,), [], {}, {1})
    values += (ms_compat.float16, ast.Name("x"), slice(1))
    assert repr(returning(*values)(batch())[0]) == repr(values)


@pytest.mark.parametrize("name", TEXTS)
def test_any_text_may_name_a_node(name):
    tree = SymbolTree.create(net := Plain())
    node = tree.replace(act := tree.get_node("act"), [in_place_of(act, Shift(), name=name)])
    assert node.get_name().startswith(name)
    assert_gives(tree, net.last(net.first(batch()) + 1))


@pytest.mark.parametrize(
    "text", ["", "a b", "class", "a.", "x); raise SystemExit(", "x\n", "x[0]", "ﬁrst", "__debug__"]
)
def test_only_a_name_may_name_a_variable(text):
    tree = SymbolTree.create(Plain())
    nested = ScopedValue.create_variable_value([ScopedValue.create_naming_value(text)])
    for attempt in [
        lambda: call(Shift(), text, "x"),
        lambda: call(Shift(), "x", text),
        lambda: Node.create_call_function(echo, ["x"], [nested]),
        lambda: Node.create_call_function(echo, ["x"], [], {text: ScopedValue.create_variable_value(1)}),
        lambda: Node.create_input(text),
        lambda: tree.get_node("act").set_arg(0, text),
        lambda: tree.set_output(0, text),
    ]:
        with pytest.raises(ValueError, match=r"must (name a variable|be names)"):
            attempt()


def test_a_value_that_is_changed_in_place_stays_data():
    tree = SymbolTree.create(Residual())
    tree.get_node("act").get_args()[0].value = "print('run')"
    with pytest.raises(ValueError, match="must name a variable"):
        tree.get_code()


@pytest.mark.parametrize("name", ["a b", "Edits", "class", "x):\n"])
def test_any_text_may_name_a_class(name):
    net = type(name, (Plain,), {})()
    assert_gives(SymbolTree.create(net), net(batch()))


def test_printing(capsys):
    tree = SymbolTree.create(Residual())
    tree.dump()
    tree.print_node_tabulate()
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"%act(b) = ReLU(%first)", "NodeType.CallCell act [b] [a] {}"} <= set(lines)
