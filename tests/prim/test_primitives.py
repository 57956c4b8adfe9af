"""Each primitive's rules, against finite differences and the definition of a transpose."""

import dataclasses

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import prim
from ms_compat.prim._value import PRIMITIVES, Value
from tests.prim._checks import assert_close, constants, like, normal


@dataclasses.dataclass
class Row:
    name: str
    operands: list
    attrs: dict = dataclasses.field(default_factory=dict)
    linear: list = ()
    """Each set of operands that the primitive is linear in."""

    def block(self):
        """This one primitive."""
        block = prim.trace(lambda *xs: None, *self.operands)
        given = PRIMITIVES[self.name].emit(block.graph, *(Value(x._node) for x in block.inputs), **self.attrs)
        block.outputs = [block._variable(value.node) for value in (given if isinstance(given, list) else [given])]
        return block


X, Y = normal(2, 3), normal(2, 3, seed=1)
POSITIVE, SMALL, CUBE = abs(X) + 0.5, X / 2, normal(2, 3, 4)
INDEX = ms.Tensor([[2, 0, 2, 2], [1, 1, 0, 2]], ms.int64)
SPAN = dict(axis=2, start=1, stop=4, step=2)
CONV = dict(stride=(2, 1), padding=(1, 0), dilation=(1, 2), groups=2)
WINDOW = dict(kernel=(3, 2), stride=(2, 2), padding=(1, 0), ceil_mode=True)
AVERAGE = dict(WINDOW, count_padding=False, divisor=None)
IMAGES, KERNELS, FEATURES = normal(2, 4, 6, 5), normal(6, 2, 3, 2, seed=1), normal(2, 6, 3, 3, seed=2)
FIRST, EITHER, BOTH = [[0]], [[0], [1]], [[0, 1]]

ROWS = [
    *(Row(f"{name}_p", [X]) for name in ["abs", "asinh", "atan", "cos", "erf", "erfc", "exp", "expm1", "sin", "tanh"]),
    *(Row(f"{name}_p", [POSITIVE]) for name in ["log", "log1p", "rsqrt", "sqrt"]),
    *(Row(f"{name}_p", [SMALL]) for name in ["acos", "asin"]),
    *(Row(f"{name}_p", [X * 5, Y]) for name in ["fmod", "max", "remainder"]),
    Row("acosh_p", [POSITIVE + 1]),
    Row("pow_p", [POSITIVE, Y]),
    Row("add_p", [X, Y], linear=BOTH),
    Row("sub_p", [X, Y], linear=BOTH),
    Row("mul_p", [X, Y], linear=EITHER),
    Row("div_p", [X, Y], linear=FIRST),
    Row("select_p", [X > 0, X, Y], linear=[[1, 2]]),
    Row("cast_p", [X], dict(dtype=torch.float64), FIRST),
    Row("reshape_p", [CUBE], dict(shape=(4, 6)), FIRST),
    Row("broadcast_p", [normal(3, 1)], dict(shape=(2, 3, 4)), FIRST),
    Row("transpose_p", [CUBE], dict(axes=(1, 2, 0)), FIRST),
    Row("matmul_p", [X, normal(3, 4)], linear=EITHER),
    Row("matmul_p", [CUBE, normal(2, 4, 5)], linear=EITHER),
    Row("split_p", [CUBE], dict(axis=2, sizes=(1, 3)), FIRST),
    Row("concat_p", [X, normal(2, 2)], dict(axis=1), BOTH),
    Row("slice_select_p", [CUBE], SPAN, FIRST),
    Row("slice_assign_p", [CUBE, normal(2, 3, 2)], SPAN, BOTH),
    Row("gather_p", [X, INDEX], dict(axis=1), FIRST),
    Row("scatter_add_p", [X, normal(2, 4), INDEX], dict(axis=1), BOTH),
    Row("reduce_sum_p", [CUBE], dict(axes=(0, 2)), FIRST),
    Row("reduce_max_p", [CUBE], dict(axes=(0, 2))),
    Row("conv_p", [IMAGES, KERNELS], CONV, EITHER),
    Row("conv_p", [CUBE, normal(2, 3, 2)], dict(stride=(3,), padding=(2,), dilation=(1,), groups=1), EITHER),
    Row("conv_transpose_p", [FEATURES, KERNELS], dict(CONV, size=(6, 5)), EITHER),
    Row("max_pool_p", [IMAGES], dict(WINDOW, dilation=(1, 1))),
    Row("avg_pool_p", [IMAGES], AVERAGE, FIRST),
    Row("avg_unpool_p", [normal(2, 4, 4, 3), IMAGES], AVERAGE, FIRST),
]
FLAT = [
    *(Row(f"{name}_p", [X, Y]) for name in ["eq", "ge", "gt", "ne"]),
    Row("argmax_p", [X], dict(axis=1)),
    Row("stop_gradient_p", [X]),
    Row("bernoulli_p", [X], dict(p=0.5)),
    Row("uniform_random_p", [X], dict(low=0.0, high=1.0)),
]


def floating(variables):
    return [place for place, variable in enumerate(variables) if variable.dtype == ms.float64]


def replaced(operands, places, values):
    changes = dict(zip(places, values, strict=True))
    return [changes.get(place, x) for place, x in enumerate(operands)]


def inner(xs, ys):
    return sum(np.vdot(x.asnumpy(), y.asnumpy()) for x, y in zip(xs, ys, strict=True))


def test_the_tables_hold_every_rule():
    assert {row.name for row in ROWS} == {name for name, each in PRIMITIVES.items() if each.tangent}
    assert {row.name for row in ROWS if row.linear} == {name for name, each in PRIMITIVES.items() if each.transpose}
    assert {row.name for row in ROWS + FLAT} == PRIMITIVES.keys() - {"fill_constant_p"}


@pytest.mark.parametrize("row", ROWS + FLAT, ids=lambda row: row.name)
def test_the_shape_rule_agrees_with_the_kernel(row):
    block = row.block()
    assert [(y.shape, y.dtype) for y in block(*row.operands)] == [(y.shape, y.dtype) for y in block.outputs]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_the_tangent_agrees_with_finite_differences(row):
    every, step = floating(row.operands), 1e-6
    for places in {tuple(every), *((place,) for place in every)}:
        function, block = row.block(), row.block()
        xs, kept = [row.operands[place] for place in places], floating(block.outputs)
        dots = like(xs, seed=5)
        ahead, behind = (
            function(*replaced(row.operands, places, [x + h * dot for x, dot in zip(xs, dots, strict=True)]))
            for h in (step, -step)
        )
        block.outputs = prim.Transform(block).linearize(
            [block.inputs[place] for place in places], [block.outputs[k] for k in kept], constants(block, dots)
        )[1]
        assert_close(block(*row.operands), [(ahead[k] - behind[k]) / (2 * step) for k in kept], 1e-6)


@pytest.mark.parametrize("row", [row for row in ROWS if row.linear], ids=lambda row: row.name)
def test_the_transpose_passes_the_dot_product_test(row):
    for places in row.linear:
        block = row.block()
        ys, bars = block(*row.operands), like(block.outputs, seed=7)
        xs = [block.inputs[place] for place in places]
        block.outputs = prim.Transform(block).transpose(block.outputs, xs, constants(block, bars))[1]
        pulled = inner(block(*row.operands), [row.operands[place] for place in places])
        assert pulled == pytest.approx(inner(bars, ys), rel=1e-11)


@pytest.mark.parametrize("row", FLAT, ids=lambda row: row.name)
def test_some_primitives_pass_no_tangent(row):
    block = row.block()
    y = prim.apply(lambda y: y.astype(ms.float64) * 3, *block.outputs)
    block.outputs = prim.forward_grad(y, block.inputs)
    assert not block(*row.operands)[0].asnumpy().any()


def test_a_cast_is_transposed_to_the_type_it_came_from():
    block = Row("cast_p", [X], dict(dtype=torch.float32)).block()
    block.outputs = prim.grad(block.outputs, block.inputs, constants(block, [Y.astype(ms.float32)]))
    assert_close(block(X), [Y], 1e-7)
