"""Users' code in the backward pass."""

import mindspore as ms
from mindspore import Parameter, nn, ops
from mindspore.ops.function.grad.grad_func import custom_vjp

from tests.oracle import BOTH_MODES, given, raised, scenario


class Custom(nn.Cell):
    def construct(self, x, y):
        return x * y, x + y

    def bprop(self, x, y, out, dout):
        return dout[0] * 7 + out[1], dout[1] * x * x


class Outer(nn.Cell):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def construct(self, x, y):
        return self.inner(x * 2, y)[1] * 3


@scenario(modes=BOTH_MODES)
def bprop():
    x, y = given([1, 2]), given([3, 4])
    return (
        ms.value_and_grad(Custom(), (0, 1))(x, y),
        ms.grad(Outer(Custom()), (0, 1))(x, y),
        ms.grad(Custom(), (0, 1))(x.astype(ms.int32), y.astype(ms.int32)),
    )


class Weighted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.w = Parameter(given([3]), "w")

    def construct(self, x):
        return x * self.w

    def bprop(self, x, out, dout):
        return (dout * 7,)


class OwnWeightGradient(Weighted):
    def __init__(self):
        super().__init__()
        self.internal_params = [self.w]

    def bprop(self, x, out, dout):
        return (dout * 7,), {self.w: dout * 9}


class TooFew(Custom):
    def bprop(self, x, y, out, dout):
        return (dout[0],)


@scenario(releases=["2.10"])
def bprop_and_weights():
    results = [ms.grad(net, 0, net.trainable_params())(given([1])) for net in (Weighted(), OwnWeightGradient())]
    return results, raised(ms.grad(TooFew()), given([1]), given([2]))


def plain_identity(x):
    return x * 1


def clip_gradient(x, out, dout):
    return (ops.minimum(dout, 0.5),)


@scenario(releases=["2.10"])
def a_function_with_its_own_gradient():
    clipped_identity = custom_vjp(plain_identity)
    clipped_identity.defbwd(clip_gradient)
    return ms.value_and_grad(lambda x: clipped_identity(x) * given([0.25, 3]))(given([1, 2]))


def halve(gradient):
    return gradient * 0.5


insert_halving = ops.InsertGradientOf(halve)


def keep(gradient):
    return None


def stopped(x):
    return ops.stop_gradient(x) * x


def halved(x):
    return insert_halving(x * 3) * x


@scenario(modes=BOTH_MODES)
def insert_gradient_of():
    return ms.value_and_grad(halved)(given([2])), ms.grad(stopped)(given([2]))


@scenario(releases=["2.10"])
def hook_operators():
    seen = []

    def through(operator):
        return ms.grad(lambda x: operator(x * 3) * 5)(given([2]))

    def both(x, y):
        a, b = ops.HookBackward(watch)(x, y)
        return a * 2 + b * 3

    def watch(gradients):
        seen.append(gradients)

    def as_tensor(gradients):
        return gradients[0] * 2

    def as_tuple(gradients):
        return (gradients[0] * 4,)

    hooks = watch, as_tensor, as_tuple
    results = [through(ops.HookBackward(hook)) for hook in hooks], through(ops.InsertGradientOf(keep))
    return results, ms.grad(both, (0, 1))(given([1]), given([2])), seen, raised(ops.HookBackward, 3)


class Affine(nn.Cell):
    def construct(self, x, y):
        return x * 2 + y * 3


class Hooked(nn.Cell):
    def __init__(self):
        super().__init__()
        self.affine = Affine()

    def construct(self, x, y):
        return self.affine(x * 1, y * 1) * 5


def kind_of(who):
    return who.partition("(")[0] if isinstance(who, str) else type(who).__name__ + " itself"


def double_first(who, inputs):
    return inputs[0] * 2, inputs[1]


def add_input(who, inputs, output):
    return output + inputs[0]


@scenario(modes=BOTH_MODES)
def forward_hooks():
    net, x, y = Hooked(), given([1]), given([2])
    net.affine.register_forward_pre_hook(double_first)
    net.affine.register_forward_hook(add_input)
    return ms.value_and_grad(net, (0, 1))(x, y)


@scenario
def what_hooks_are_given():
    net, seen = Hooked(), []

    def watch(who, *given):
        seen.append((kind_of(who), *given))

    def replace(who, first, second):
        return given([7]), given([8])

    register = net.affine.register_forward_pre_hook, net.affine.register_forward_hook, net.affine.register_backward_hook
    handles = [add(watch) for add in register]
    watched = ms.grad(net, (0, 1))(given([1]), given([2]))
    for handle in handles:
        handle.remove()
    other = Hooked()
    other.affine.register_backward_hook(replace)
    net(given([1]), given([2]))
    return watched, seen, ms.grad(other, (0, 1))(given([1]), given([2])), raised(net.register_forward_hook, 3)


@scenario(releases=["2.10"])
def newer_hooks():
    net, order = Hooked(), []
    net.affine.register_backward_pre_hook(lambda cell, gradients: (gradients[0] * 10,))
    net.register_forward_pre_hook(lambda cell, args, kwargs: ((*args, kwargs["y"] * 2), {}), with_kwargs=True)
    net.register_forward_hook(lambda *_: order.append("second"))
    net.register_forward_hook(lambda *_: order.append("first"), prepend=True)

    def function(x):
        middle = x * weight
        middle.register_hook(lambda gradient: gradient * 2)
        return net(middle, y=x)

    weight, x = Parameter(given([3]), "w"), given([1])
    weight.register_hook(lambda gradient: gradient + 1)
    x.register_hook(lambda gradient: gradient * -1)
    return ms.value_and_grad(function, 0, weight)(x), order


@scenario(releases=["2.10"])
def no_grad():
    def function(x):
        with ms._no_grad():
            constant = x * x
        return constant * x

    return ms.grad(function)(given([3]))
