"""The calls that transform a Block, and how they fail."""

import contextlib
import math

import pytest
import torch

import ms_compat as ms
from ms_compat import nn, ops, prim
from tests.prim._checks import assert_close, constants, normal, types

X, Y, Z = (normal(3, seed=seed) for seed in range(3))


def lowered(function, *inputs):
    block = prim.trace(function, *inputs)
    prim.orig2prim(block)
    return block


@pytest.fixture
def block():
    """Its first output needs `x` and `y`, its second only `y`, and neither needs `z`."""
    return lowered(lambda x, y, z: (ops.exp(x) * y, ops.tanh(y)), X, Y, Z)


@contextlib.contextmanager
def refused(block, kind, message):
    text, variables, values = str(block), block.vars, block(*(ops.ones(x.shape, x.dtype) for x in block.inputs))
    with pytest.raises(kind, match=message):
        yield
    assert (str(block), block.vars) == (text, variables)
    assert_close(block(*(ops.ones(x.shape, x.dtype) for x in block.inputs)), values, 0)


def test_lowering_and_back_keep_the_variables_and_the_values():
    block = prim.trace(lambda x: ops.tanh(ops.exp(x)), X)
    middle, outputs = block.ops[0].outputs[0], block.outputs
    assert types(block) == ["exp", "tanh"]
    prim.orig2prim(block)
    assert types(block) == ["exp_p", "tanh_p"]
    prim.prim2orig(block, blacklist=["tanh_p"])
    assert types(block) == ["exp", "tanh_p"]
    assert (block.ops[1].inputs, block.ops[1].outputs) == ([middle], outputs)
    assert_close(block(X), [X.exp().tanh()])


def test_an_operator_with_no_rule_stays_and_may_lie_beside_the_path():
    block = lowered(lambda x, y: x * ops.erfinv(y), X, y := Y.tanh())
    assert types(block) == ["erfinv", "mul_p"]
    block.outputs = prim.grad(block.outputs, block.inputs[0])
    assert_close(block(X, y), [ops.erfinv(y)])


def test_topo_path(block):
    (x, y, z), (first, second) = block.inputs, block.outputs
    path, unused, unreached = prim.topo_path([x, z], [first, second], block)
    assert ([op.type for op in path], unused, unreached) == (["exp_p", "mul_p"], [z], [second])
    assert list(prim.output_vars_on_path(path).items()) == [(id(v), v) for v in (*path[0].outputs, first)]
    assert prim.topo_path([x, y], block.outputs)[0] == block.ops


def test_var_map(block):
    x, y, z = block.inputs
    table = prim.VarMap("table", {id(v): v for v in block.vars})
    table.add_rec([x, [y, z]], [y, [z, None]])
    assert [table.lookup(v) for v in (x, y, z)] == [y, z, None]
    assert [table.contain_var(v) for v in (x, z)] == [table.contain_value(v) for v in (z, x)] == [True, False]
    table.delete_valuevars([z, x])
    assert [table.lookup(v) for v in (x, y)] == [y, None]
    table.add(z, x)
    table.delete_keyvars([x, y])
    assert [table.lookup(v) for v in (x, z)] == [None, x]
    table.delete(z)
    assert not table.contain_value(x)
    for keys, values, kind in [(x, 3, TypeError), (3, x, TypeError), ([x, y], [z], AssertionError)]:
        with pytest.raises(kind, match="_vars"):
            table.add_rec(keys, values)


def test_linearize_starts_from_ones_and_gives_none_for_what_is_not_reached(block):
    transform, x = prim.Transform(block), block.inputs[0]
    xs_dot, ys_dot = transform.linearize([x], block.outputs)
    assert ys_dot[1] is None
    assert [transform.var2dot.lookup(v) for v in (x, block.outputs[0])] == [xs_dot[0], ys_dot[0]]
    block.outputs = [xs_dot[0], ys_dot[0]]
    assert_close(block(X, Y, Z), [ops.ones_like(X), X.exp() * Y])


@pytest.mark.parametrize("retain_fwd", [False, True])
def test_transpose_sums_at_fan_out_and_erases_the_tangents(block, retain_fwd):
    transform = prim.Transform(block)
    xs_dot, ys_dot = transform.linearize(block.inputs, block.outputs)
    ys_bar, xs_bar = transform.transpose(ys_dot, xs_dot, retain_fwd=retain_fwd)
    assert xs_bar[2] is None
    assert [dot in block.vars for dot in ys_dot] == [id(dot) in transform.vars for dot in ys_dot] == [retain_fwd] * 2
    assert transform.dot2bar.lookup(xs_dot[0]) is (xs_bar[0] if retain_fwd else None)
    block.outputs = [ys_bar[0], *xs_bar[:2]]
    assert_close(block(X, Y, Z), [ops.ones_like(X), X.exp() * Y, X.exp() + 1 - Y.tanh() ** 2])


def test_a_seed_may_be_a_value_that_the_program_also_uses(block):
    transform, (x, y, z) = prim.Transform(block), block.inputs
    xs_dot, ys_dot = transform.linearize([x], block.outputs[:1], [y])
    block.outputs = [*ys_dot, *transform.transpose(ys_dot, xs_dot, [z], retain_fwd=True)[1]]
    assert_close(block(X, Y, Z), [X.exp() * Y * Y, X.exp() * Y * Z])


def test_erasing(block):
    transform, before = prim.Transform(block), str(block)
    xs_dot, ys_dot = transform.linearize(block.inputs[:1], block.outputs[:1])
    with refused(block, AssertionError, "still in use"):
        transform.erase_dots(xs_dot)
    transform.erase_dots(ys_dot)
    transform.erase_ops(range(3, len(block.ops)))
    assert str(block) == before
    assert not transform.var2dot.contain_var(block.inputs[0])


def test_results_are_shaped_like_the_arguments(block):
    (x, y, z), (first, second) = block.inputs, block.outputs
    assert isinstance(prim.grad(first, x), prim.Variable)
    assert [type(each) for each in prim.grad(first, (y, z))] == [prim.Variable, type(None)]
    assert [type(each) for each in prim.forward_grad([first, second], x)] == [prim.Variable, type(None)]
    assert prim.forward_grad(second, [x, z]) is None


def test_a_derivative_by_a_value_in_the_middle():
    block = prim.trace(lambda x: (ops.exp(x) * 1, ops.exp(x) * ops.exp(x).sin()), X)
    inner = next(op for op in block.ops if op.type == "sin").inputs[0]
    block.outputs = prim.grad(block.outputs[1], inner)
    assert_close(block(X), [X.exp() * X.exp().cos()])


def test_with_primitives_off(block):
    prim.disable_prim()
    assert not prim.prim_enabled()
    with refused(block, RuntimeError, "enable_prim"):
        prim.forward_grad(block.outputs, block.inputs)
    block.outputs = prim.grad(block.outputs[0], block.inputs[1])
    assert not any(name.endswith("_p") for name in types(block))
    assert_close(block(X, Y, Z), [X.exp()])


def test_no_derivative_comes_from_torch(monkeypatch):
    monkeypatch.setattr(torch.autograd, "_engine_run_backward", lambda *_, **__: pytest.fail("autograd ran"))
    block = prim.trace(ops.sin, X)
    with torch.inference_mode():
        block.outputs = prim.forward_grad(prim.grad(block.outputs, block.inputs), block.inputs)
        assert_close(block(X), [-X.sin()])


def test_simplify_drops_what_is_dead_or_repeated():
    block = lowered(lambda x, y: ((x * y).sin() + (y * x).sin(), x.exp()), X, Y)
    block.outputs, dead = block.outputs
    block.simplify()
    assert types(block) == ["mul_p", "sin_p", "add_p"]
    with refused(block, AssertionError, "'exp' in 'outputs' was removed"):
        block.outputs = [dead]


@pytest.mark.parametrize("derivative", [prim.grad, prim.forward_grad])
def test_high_orders_stay_small(derivative):
    block = prim.trace(lambda x: ops.sin(2 * x), X)
    for _ in range(8):
        block.outputs = derivative(block.outputs, block.inputs)
        block.simplify()
    assert len(block.ops) < 30
    assert_close(block(X), [2**8 * ops.sin(2 * X + 8 * math.pi / 2)])


class Doubled(nn.Cell):
    def construct(self, x):
        return x.sin()

    def bprop(self, x, out, dout):
        return (2 * dout,)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: ops.lgamma(x.exp()).sin(), "'lgamma' that gives 'lgamma' has no rule"),
        (lambda x: Doubled()(x.exp()).sin(), "no rule.* comes from a bprop"),
        (lambda x: x.astype(ms.int32).astype(ms.float64) * x, "no rule.* a cast to an integer type"),
        (lambda x: ops.abs(ops.Complex()(x, x)), "'complex'.* no rule"),
    ],
)
@pytest.mark.parametrize("derivative", [prim.grad, prim.forward_grad])
def test_an_operator_with_no_rule_on_the_path(function, message, derivative):
    block = prim.trace(function, X)
    with refused(block, AssertionError, message):
        derivative(block.outputs, block.inputs)


def test_linearize_needs_primitives():
    block = prim.trace(ops.exp, X)
    with refused(block, AssertionError, "'exp'.* Call orig2prim first"):
        prim.Transform(block).linearize(block.inputs, block.outputs)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        ("transform.linearize([x], [first], [longer])", AssertionError, r"'xs_dot'.*Float64\[4\] for x0: Float64\[3\]"),
        ("transform.linearize([x], [first], [single])", AssertionError, r"'xs_dot'.*Float32\[3\] for x0"),
        ("transform.linearize([x, y], [first], [z])", AssertionError, "'xs_dot' must be as long as 'xs'"),
        ("transform.linearize([whole], [first])", AssertionError, "'xs' must have floating types.*Int32"),
        ("transform.transpose([first], [y], [longer])", AssertionError, r"'ys_bar'.*Float64\[4\]"),
        ("transform.transpose([first, None], [y])", AssertionError, "'ys_dot' must not hold None"),
        ("transform.transpose([first], [x])", AssertionError, "'exp_p'.* cannot be transposed.* 'x0'"),
        ("transform.transpose([first], [x, y])", AssertionError, "'mul_p'.* cannot be transposed"),
        ("prim.grad(first, x, single)", AssertionError, r"'grad_outputs'.*Float32\[3\]"),
        ("prim.forward_grad(first, x, longer)", AssertionError, r"'grad_inputs'.*Float64\[4\]"),
        ("prim.grad(second, x)", RuntimeError, "'tanh' does not depend on any of the inputs"),
        ("prim.grad(first, 3)", TypeError, "'inputs' must be a variable of a Block or a sequence"),
        ("prim.grad(X, x)", TypeError, "'outputs' must be a variable of a Block or a sequence"),
        ("prim.grad(first, foreign)", AssertionError, "'x0' in 'inputs' belongs to another Block"),
        ("prim.prim2orig(block, ['tanh'])", ValueError, "'blacklist'.*'tanh'"),
        ("prim.apply(ops.add, x, longer)", ValueError, r"Float64\[3\].*Float64\[4\]"),
    ],
)
def test_a_mismatch_is_named_and_changes_nothing(block, call, kind, message):
    (x, y, z), (first, second) = block.inputs, block.outputs
    longer, single, whole = constants(block, [normal(4), X.astype(ms.float32), X.astype(ms.int32)])
    transform, foreign = prim.Transform(block), prim.trace(ops.exp, X).inputs[0]
    names = dict(x=x, y=y, z=z, first=first, second=second, longer=longer, single=single, whole=whole)
    with refused(block, kind, message):
        eval(call, dict(names, prim=prim, ops=ops, X=X, block=block, transform=transform, foreign=foreign))
