"""bprop, hooks and recompute, where MindSpore is wrong or has nothing to record."""

import pytest
import torch
from numpy.testing import assert_allclose

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops


class Cube(ops.PrimitiveWithInfer):
    """It leaves torch to compute, and its gradient is deliberately twice the true one."""

    @ops.prim_attr_register
    def __init__(self):
        pass

    def __call__(self, x):
        return Tensor(x.asnumpy() ** 3)

    def bprop(self, x, out, dout):
        return (6 * x * x * dout,)


def test_a_users_primitive_with_bprop():
    def function(x):
        return Cube()(x)

    x = Tensor([2.0])
    assert [y.tolist() for y in ms.value_and_grad(function)(x)] == [[8], [24]]
    assert ms.grad(ms.grad(function))(x).tolist() == ms.jvp(function, x, ops.ones(1))[1].tolist() == [24]


def test_a_registered_bprop_for_a_subclass_of_ours():
    from mindspore.ops._grad.grad_base import bprop_getters

    class Rounding(ops.Floor):
        pass

    bprop_getters.register(Rounding)(lambda self: lambda x, out, dout: (dout * out,))
    assert ms.grad(lambda x: Rounding()(x))(Tensor([2.5])).tolist() == [2]


def test_a_bprop_registered_by_name_and_for_a_built_in_operator(monkeypatch):
    from mindspore.ops._grad.grad_base import bprop_getters

    class Doubling(ops.Primitive):
        def __call__(self, x):
            return x * 2

    monkeypatch.setattr(ops.Floor, "__call__", vars(ops.Floor)["__call__"])
    ms.set_api("1.10")
    for name in ("Doubling", "Floor"):
        monkeypatch.setitem(bprop_getters, name, None)
        bprop_getters.register(name)(lambda self: lambda x, out, dout: (dout * out,))
    assert [ms.grad(lambda x, kind=kind: kind()(x))(Tensor([2.5])).item() for kind in (Doubling, ops.Floor)] == [5, 2]


def test_a_compiled_kernel_is_declared_and_refuses_when_run():
    operator = ops.Custom("./add.so:Add", lambda x: x, lambda x: x, "aot")
    with pytest.raises(NotImplementedError, match="'func_type' is 'aot'"):
        operator(Tensor([1.0]))


class Steep(nn.Cell):
    def __init__(self):
        super().__init__()
        self.slope = Parameter(5.0, "slope")

    def construct(self, x):
        return x * 2

    def bprop(self, x, out, dout):
        return (dout * x * self.slope,)


def test_bprop_under_other_transforms_and_under_torch():
    net, x = Steep(), Tensor([1.0, 2.0])
    assert ms.vmap(ms.grad(net))(x).tolist() == ms.grad(ms.vmap(net))(x).tolist() == [5, 10]
    assert ops.derivative(net, x, 1)[1].tolist() == [5, 10]
    assert float(ms.grad(ms.grad(net), None, net.slope)(x)) == 3
    t = ms.to_torch(x).requires_grad_()
    net(t).sum().backward()
    assert t.grad.tolist() == [5, 10]


def test_each_hook_operator_keeps_its_own_function(release):
    first, second = ops.HookBackward(lambda g: g[0] * 2), ops.HookBackward(lambda g: (g[0] * 3, g[1] * 5))
    gradients = ms.grad(lambda x, y: second(first(x), y), (0, 1))(Tensor(1.0), Tensor(1.0))
    assert [float(g) for g in gradients] == [6, 5]


def test_a_backward_hook_runs_when_only_weights_are_differentiated():
    net, seen = nn.Dense(1, 1, 3.0), []
    net.register_backward_hook(
        lambda cell, of_inputs, of_outputs: seen.append((of_inputs[0].tolist(), of_outputs[0].tolist()))
    )
    assert ms.grad(net, None, net.weight)(Tensor([[2.0]])).tolist() == [[2]]
    assert seen == [([[3]], [[1]])]


def test_a_removed_tensor_hook_and_one_that_always_runs():
    w, net, seen = Parameter(1.0, "w"), nn.Flatten(5), []
    w.register_hook(lambda gradient: gradient * 9).remove()
    assert float(ms.grad(lambda: w * 2, None, w)()) == 2
    net.register_forward_hook(lambda cell, inputs, output: seen.append(output), always_call=True)
    with pytest.raises(ValueError, match="start_dim"):
        net(w)
    assert seen == [None]


def test_recompute_keeps_less_and_gives_the_same_gradients_and_statistics():
    def run(recompute):
        ms.set_seed(0)
        blocks = [nn.SequentialCell(nn.Dense(8, 8), nn.BatchNorm1d(8), nn.Tanh(), nn.Dropout()) for _ in range(3)]
        net, kept = nn.SequentialCell(blocks).set_train(), []
        for block in blocks if recompute else ():
            block.recompute()

        def forward(x):
            with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.numel()) or t, lambda t: t):
                return net(x) * x

        gradients = ms.grad(forward, None, net.trainable_params())(ops.arange(512.0).reshape(64, 8).sin())
        return sum(kept), [*gradients, *net.untrainable_params()]

    (all_kept, expected), (few_kept, actual) = run(False), run(True)
    assert few_kept < all_kept / 2
    for pair in zip(actual, expected, strict=True):
        assert_allclose(*(x.asnumpy() for x in pair), atol=1e-6)


def test_recompute_repeats_the_numbers_of_a_seeded_operator():
    def masked(x):
        return ms.recompute(lambda a: ops.dropout(a * a, 0.5, seed=3), x)

    for _ in range(2):
        value, gradient = ms.value_and_grad(masked)(ops.ones(64))
        assert gradient.tolist() == (2 * value).tolist()


def test_recompute_as_a_function_at_second_order_and_under_vmap():
    def function(x):
        return ms.recompute(lambda a, power: a**power, x, power=3)

    assert float(ms.grad(ms.grad(function))(Tensor(2.0))) == 12
    assert ms.vmap(ms.grad(function))(Tensor([1.0, 2.0])).tolist() == [3, 12]
