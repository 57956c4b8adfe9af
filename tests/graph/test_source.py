"""The source transform: where it finds a function, and what it must leave as Python has it."""

import ast
import bdb
import importlib.util
import linecache
import traceback
from pathlib import Path

import mindspore as ms
import pytest
import torch
from mindspore import nn

from tests.graph._tools import cell, tensor

BY_VALUE = "def function(x):\n    y = x\n    y[0] = 9\n    return x + y\n"


def values(x):
    return x.asnumpy().tolist()


def imported(text, name="module", encoding="utf-8"):
    path = Path(f"{name}.py").resolve()
    path.write_bytes(text.encode(encoding))
    spec = importlib.util.spec_from_file_location(name, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture
def logged(monkeypatch):
    found = []
    monkeypatch.setattr("ms_compat.log.warning", found.append)
    return found


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (BY_VALUE.replace("\n", "\r\n"), "utf-8-sig"),
        ("# coding: gbk\n# 网络\n" + BY_VALUE, "gbk"),
        (BY_VALUE.replace("    ", "\t").replace("y", "变量"), "utf-8"),
        (
            "from __future__ import annotations\n" + BY_VALUE.replace("(x)", "(x: Missing)").replace("y =", "y: No ="),
            "ascii",
        ),
    ],
)
def test_a_file_as_users_save_it(text, encoding):
    assert values(ms.jit(imported(text, "网络", encoding).function)(tensor(1))) == [10]


def test_a_cell_of_a_notebook(monkeypatch):
    """A notebook keeps the text in `linecache`, and compiles one statement at a time."""
    text, namespace = "import numpy as np\n" + BY_VALUE.replace("9", "np.sqrt(81)"), {}
    monkeypatch.setitem(linecache.cache, "<cell 7>", (len(text), None, text.splitlines(True), "<cell 7>"))
    for statement in ast.parse(text).body:
        exec(compile(ast.Module([statement], []), "<cell 7>", "exec"), namespace)
    assert values(ms.jit(namespace["function"])(tensor(1))) == [10]


def test_a_function_without_source_takes_its_tensors_by_value(logged):
    exec("def function(x):\n    x[0] = 9\n    return x\ndef other(x):\n    return x * 2", namespace := {})
    x = tensor(1)
    assert [values(ms.jit(namespace[name])(x)) for name in ("function", "function", "other")] == [[9], [9], [2]]
    assert values(x) == [1]
    assert len(logged) == 1 and "'function'" in logged[0]


def test_a_file_that_is_edited_after_its_import(logged):
    other = BY_VALUE.replace("function", "other")
    module = imported(BY_VALUE + other)
    Path("module.py").write_text("\n\n" + BY_VALUE + other.replace("+", "-"))
    assert values(ms.jit(module.function)(tensor(1))) == [10]
    assert values(ms.jit(module.other)(tensor(1))) == [18]  # the code that was imported, with Python's meanings
    assert len(logged) == 1 and "'other'" in logged[0]


def test_two_lambdas_on_a_line():
    functions = lambda x: x * len(zip([1], [2])), lambda x: x + len(zip([1], [2]))  # noqa: B905
    assert [values(ms.jit(function)(tensor(3))) for function in functions] == [[3], [4]]


def test_a_traceback_shows_the_users_lines():
    def helper(x):
        x[0] = 1
        x[5] = 2

    def construct(self, x):
        y = x * 2
        return helper(y)

    with pytest.raises(IndexError) as caught:
        cell(construct)(tensor(1))
    ours = [(frame.name, frame.line) for frame in traceback.extract_tb(caught.tb) if frame.filename == __file__]
    assert ours[1:] == [("construct", "return helper(y)"), ("helper", "x[5] = 2")]


def test_a_debugger_stops_at_the_users_lines():
    seen = []

    class Debugger(bdb.Bdb):
        def user_line(self, frame):
            if frame.f_code.co_name == "function":
                seen.append((frame.f_lineno, values(frame.f_locals["y"])))
            self.set_continue()

    module, debugger = imported(BY_VALUE), Debugger()
    function = ms.jit(module.function)
    function(tensor(1))
    debugger.set_break(module.__file__, 4)
    try:
        debugger.runcall(lambda: function(tensor(1)))
    finally:
        debugger.clear_all_breaks()
    assert seen == [(4, [9])]


class Base(nn.Cell):
    def __init__(self):
        super().__init__()
        self.__k = 2

    def construct(self, x, *more, scale=3, **options):
        __doubled = x * self.__k
        return __doubled * scale + len(more) + len(options)


class Derived(Base):
    def construct(self, x):
        assert x.shape == (1,), "one element"
        y = x
        y[0] = 5
        return super().construct(x, 0, other=1) + super(Derived, self).construct(y, scale=1)  # noqa: UP008


def test_super_private_names_defaults_and_assertions():
    assert values(Derived()(tensor(1))) == [2 * 3 + 2 + 10]


def test_python_that_mindspore_refuses_keeps_its_meaning():
    def halves(n):
        while n:
            yield n
            n //= 2

    def program(k):
        count = 0

        def bump():
            nonlocal count
            count += 1

        def factorial(n):
            return 1 if n < 2 else n * factorial(n - 1)

        class Local:
            value = 3

        bump(), bump()
        items, table = [3, 1, 2, 5], {"a": 1, "b": 2}
        first, *rest = items
        items.sort()
        del items[0]
        top = items.pop() + table.pop("a")
        try:
            raise KeyError(k)
        except KeyError as error:
            caught = error.args[0]
        match table:
            case {"b": int(found)}:
                pass
        even = next(n for n in halves(12) if n < 5)
        text = f"{k!r:>{(width := 3)}}"
        return count, factorial(4), Local.value, first, rest, items, top, caught, found, even, text, width

    assert ms.jit(program)(7) == program(7)


def test_each_part_of_a_target_is_evaluated_once():
    class Counter:
        calls = 0

        def __call__(self):
            self.calls += 1
            return 0

    def construct(self, x):
        rows = [[x]]
        rows[self.index()][self.index()] += 1
        return rows[0][0]

    net = cell(construct, index=Counter())
    assert (values(net(tensor(1))), net.index.calls) == ([2], 2)


def test_a_function_outlives_its_graph():
    @ms.jit
    def make(x):
        def later(y):
            y[0] = x[0] * 2
            return y

        return later

    assert values(make(tensor(2))(tensor(1, 1))) == [4, 1]


@pytest.mark.filterwarnings("ignore")
def test_torch_compile_keeps_the_meanings():
    def construct(self, x):
        y = x
        y[0] = 9
        return x + y

    net = torch.compile(cell(construct), backend="eager")
    assert [net(torch.ones(n)).tolist() for n in (1, 2, 1)] == [[10], [10, 2], [10]]


def test_torch_trains_a_cell_in_graph_mode():
    def construct(self, x):
        y = x
        y[0] = self.dense(x).sum()
        return (x * y).sum()

    net, x = cell(construct, dense=nn.Dense(2, 1, "ones", "zeros")), ms.to_torch(ms.Tensor([[1.0, 2.0]]))
    for _ in range(2):
        net(x).backward()
    assert net.dense.weight._p.grad.tolist() == [[6, 12]]
