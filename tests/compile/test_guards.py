"""A compiled function follows the Python values that it reads, or else says why it runs eagerly."""

import argparse
import linecache
import random
import types
import warnings

import numpy as np
import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from ms_compat._core import torch_internals
from tests.compile.steps import Step

SCALE = 2.0
settings = types.ModuleType("settings")


class Slotted:
    __slots__ = ("scale",)


class Scaled(nn.Cell):
    scale = 2.0

    def construct(self, x):
        return x * self.scale


def through_a_global():
    return lambda x: x * SCALE, lambda value: globals().update(SCALE=value)


def through_a_closure():
    scale = None

    def change(value):
        nonlocal scale
        scale = value

    return lambda x: x * scale, change


def through_an_attribute(holder):
    return lambda: (lambda x: x * holder.scale, lambda value: setattr(holder, "scale", value))


def through_an_item(holder, key, read=float):
    return lambda: (lambda x: x * read(holder[key]), lambda value: holder.__setitem__(key, value))


def through_a_cell(kind):
    net = Scaled()
    return lambda: (net, lambda value: setattr(net, "scale", kind(value)))


def through_a_class():
    class Own(Scaled):
        pass

    return Own(), lambda value: setattr(Own, "scale", value)


def through_a_parameter(read):
    weight = Parameter(0.0)
    return lambda: (lambda x: x * read(weight), weight.set_data)


@pytest.mark.parametrize(
    "make",
    [
        through_a_global,
        through_a_closure,
        through_a_class,
        *map(through_an_attribute, [settings, argparse.Namespace(), Slotted()]),
        *map(through_a_cell, [float, Tensor]),
        *map(through_a_parameter, [ops.identity, float, lambda p: (p + 0).asnumpy().item()]),
        through_an_item({}, "scale"),
        through_an_item([0], 0),
        through_an_item(np.zeros(1, np.float32), 0, Tensor),
        through_an_item(Tensor([0.0]), 0, ops.identity),
    ],
)
def test_a_change_is_followed(make, release, runs):
    function, change = make()
    function = Step(function)
    for value in (2.0, 3.0, 2.0):
        change(value)
        runs.clear()
        assert [function(Tensor([x])).tolist() for x in (1.0, 2.0, 4.0)] == [[value], [2 * value], [4 * value]]
        assert runs


def test_arguments_and_results_nest(runs):
    weight = Parameter(Tensor(3.0))
    function = Step(lambda pair, *, by, w: {"sum": [pair[0] * by + pair[1] * w], "rest": (None, by, w)})
    for b, by in [(Tensor(1.0), 2), (Tensor(1.0), 2), (Tensor(5.0), 2), (Tensor(1.0), 2.5)]:
        found = function((Tensor(1.0), b), by=by, w=weight)
        assert found["sum"][0].item() == by + 3 * b.item() and found["rest"][:2] == (None, by)
        assert found["rest"][2] is weight
    assert len(runs) == 1


def test_an_argument_that_was_also_closed_over(runs):
    held = Tensor(2.0)
    function = Step(lambda x: x - held)
    assert [function(x).item() for x in (held, held, held, *map(Tensor, (7.0, 8.0, 9.0)))] == [0, 0, 0, 5, 6, 7]
    assert len(runs) == 2


def test_one_tensor_given_twice_while_compiling(runs):
    function, x = ms.jit(lambda a, b: a - 2 * b), Tensor(1.0)
    twin = ms.from_torch(ms.to_torch(x))
    assert [function(x, b).item() for b in (twin, twin, twin, twin, Tensor(3.0))] == [-1] * 4 + [-5] and len(runs) == 2


@pytest.mark.parametrize("apart_at_first", [0, 3])
def test_an_argument_that_shares_the_memory_of_an_updated_weight(apart_at_first, runs):
    weight = Parameter(Tensor([0.0]))

    @ms.jit
    def function(x):
        ops.assign_add(weight, 1)
        return x * 1

    assert [function(Tensor([9.0])).item() for _ in range(apart_at_first)] == [9] * apart_at_first
    view = ms.from_torch(ms.to_torch(weight).detach())
    with pytest.warns(UserWarning, match="memory that two tensors share"):
        assert [function(view).item() - apart_at_first for _ in range(4)] == [1, 2, 3, 4]
    runs.clear()
    assert function(Tensor([9.0])).item() == 9 and runs


@pytest.mark.parametrize("shares_at_first", [False, True])
def test_held_tensors_that_begin_or_cease_to_share_memory(shares_at_first, runs):
    def results():
        weight, other = Parameter(Tensor([0.0, 0.0])), Parameter(Tensor([9.0, 9.0]))

        @ms.jit
        def function():
            ops.assign_add(weight, ops.ones(2))
            return other * 1

        found = []
        for shares in (shares_at_first, not shares_at_first):
            ms.to_torch(other).data = ms.to_torch(weight).data if shares else torch.full((2,), 9.0)
            found += [function().tolist() for _ in range(4)]
        return found

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = results()
    ms.set_compile(False)
    assert found == results() and runs
    assert len(caught) == 1 and "memory that two tensors share" in str(caught[0].message)


def test_a_weight_that_gets_other_strides(runs):
    weight = Parameter(Tensor([[1.0, 2.0], [3.0, 4.0]]))
    function = ms.jit(lambda x: weight.reshape(-1) * x)
    assert [function(Tensor(1.0)).tolist() for _ in range(3)] == [[1, 2, 3, 4]] * 3
    ms.to_torch(weight).data = ms.to_torch(weight).data.T
    assert [function(Tensor(1.0)).tolist() for _ in range(3)] == [[1, 3, 2, 4]] * 3 and len(runs) == 2


def test_a_constant_is_made_anew_for_each_call(runs):
    @ms.jit
    def function(x):
        total = Tensor(np.ones(2, np.float32))
        ms.to_torch(total).add_(ms.to_torch(x))
        return total

    assert [function(Tensor(1.0)).tolist() for _ in range(5)] == [[2, 2]] * 5 and runs


def test_freezing_a_weight_and_changing_its_shape(runs):
    net, x = nn.Dense(1, 1, "ones", "zeros"), Tensor([[1.0]])
    count = ms.jit(lambda x: net(x).sum() * len(net.trainable_params()))
    assert [count(x).item() for _ in range(3)] == [2] * 3
    net.bias.requires_grad = False
    assert [count(x).item() for _ in range(3)] == [1] * 3
    net.weight.set_data(ops.ones((4, 1)))
    net.bias.set_data(ops.zeros(4))
    assert [count(x).item() for _ in range(3)] == [4] * 3


def test_a_first_call_may_set_things_up(runs):
    class Lazy(nn.Cell):
        table = None

        @ms.jit
        def construct(self, x):
            if self.table is None:
                self.table = ops.arange(3)
            return x + self.table

    net = Lazy()
    assert [net(Tensor(1)).tolist() for _ in range(5)] == [[1, 2, 3]] * 5 and runs


def test_transforms_and_a_bprop(runs):
    class Steep(nn.Cell):
        def construct(self, x):
            return x * x

        def bprop(self, x, out, dout):
            return (10 * x * dout,)

    function = ms.jit(ms.vmap(ms.grad(Steep())))
    assert [function(Tensor([1.0, x])).tolist() for x in (1.0, 2.0, 3.0)] == [[10, 10], [10, 20], [10, 30]] and runs


def branches(x, memory):
    if x.sum() > 2:  # here
        return x
    return -x


def selects(x, memory):
    return x[x > 1]  # here


def goes_through_numpy(x, memory):
    return Tensor(x.asnumpy() * 2)  # here


def counts(x, memory):
    memory.calls += 1  # here
    return x * memory.calls


def appends(x, memory):
    memory.history.append(x)  # here
    return x * len(memory.history)


def reads_what_it_writes(x, memory):
    ops.assign_add(memory.step, 1)
    return x * int(memory.step)  # here


def draws_from_numpy(x, memory):
    return x * (np.random.rand() > 0.6)  # here


def draws_from_python(x, memory):
    return x * (random.random() > 0.9)  # here


def has_a_seed(x, memory):
    return ops.dropout(x, 0.5, seed=3)  # here


def prints(x, memory):
    print("step")  # here
    return x


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (branches, "needs the values"),
        (selects, "shape of a result"),
        (goes_through_numpy, "needs the values"),
        (reads_what_it_writes, "needs the values"),
        (counts, "changes 'calls'"),
        (appends, "changes 'history'"),
        (draws_from_numpy, "random numbers"),
        (draws_from_python, "calls random.random"),
        (has_a_seed, "seed of its own"),
        (prints, "calls print"),
    ],
)
def test_what_cannot_be_compiled_warns_once_at_the_users_line(function, reason, runs):
    def results():
        ms.set_seed(0), random.seed(0)
        step, memory = Step(function), argparse.Namespace(calls=0, history=[], step=Parameter(0))
        return [step(Tensor([0.0, x]), memory).tolist() for x in (1.0, 1.0, 3.0, 4.0, 1.0)]

    with pytest.warns(UserWarning, match=reason) as caught:
        found = results()
    (warning,) = caught
    assert warning.filename == __file__ and "# here" in linecache.getline(__file__, warning.lineno)
    ms.set_compile(False)
    assert found == results() and not runs


def test_a_gradient_from_outside_runs_eagerly(runs):
    gradient = ms.grad(ms.jit(lambda x: x * x))
    with pytest.warns(UserWarning, match="inside a gradient transform"):
        assert [gradient(Tensor(3.0)).item() for _ in range(4)] == [6] * 4


def in_torch(function):
    return lambda t: ms.to_torch(function(ms.from_torch(t)))


def under_autocast(function, x):
    with torch.autocast(ms.to_torch(x).device.type, torch.float16):
        return function(x).itemsize


@pytest.mark.parametrize(
    ("use", "expected", "reason"),
    [
        (lambda f, x: ops.jet(f, x, x[None])[1].item(), 18, "gradient transform"),
        (lambda f, x: torch.vmap(in_torch(f))(x._t[None]).item(), 9, "transform or a tracer"),
        (lambda f, x: make_fx(in_torch(f))(x._t)(2 * x._t).item(), 36, "transform or a tracer"),
        (lambda f, x: f(ms.from_torch(torch._neg_view(x._t))).item(), 9, "yet to be negated"),
        (under_autocast, 2, "torch.autocast"),
    ],
)
def test_what_works_through_torchs_dispatcher_runs_eagerly(use, expected, reason, runs):
    function, x = ms.jit(lambda x: ops.matmul(x, x)), Tensor([[3.0]])
    assert [function(x).item() for _ in range(3)] == [9] * 3
    with pytest.warns(UserWarning, match=reason):
        assert use(function, x) == expected
    assert len(runs) == 1


def test_a_value_that_never_repeats(runs):
    function = ms.jit(lambda x, step: x * step)
    with pytest.warns(UserWarning, match="more than 16 variants"):
        assert [function(Tensor(1.0), float(step)).item() for step in range(20)] == list(range(20))


def test_a_failure_of_the_compiler(monkeypatch):
    def broken(module, inputs, options):
        raise OSError("no C++ compiler")

    monkeypatch.setattr(torch_internals, "inductor", broken)
    function = ms.jit(lambda x: x + 1)
    with pytest.warns(UserWarning, match="inductor failed.*no C\\+\\+ compiler"):
        assert [function(Tensor(1)).item() for _ in range(4)] == [2] * 4


def test_compiled_code_that_fails_halfway_changes_nothing(monkeypatch):
    def broken(module, inputs, options):
        def run(*inputs):
            module(*inputs)
            raise AssertionError("expected other strides")

        return run

    def results():
        ms.set_seed(0)
        total = Parameter(Tensor([0.0]))
        function = ms.jit(lambda: ops.assign_add(total, ops.rand(1)) * 1)
        return [function().item() for _ in range(4)]

    monkeypatch.setattr(torch_internals, "inductor", broken)
    with pytest.warns(UserWarning, match="inductor failed: expected other strides"):
        found = results()
    ms.set_compile(False)
    assert found == results()
