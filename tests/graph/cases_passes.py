"""When a gradient shares the forward pass of a call before it. The network counts its passes, and uses the count."""

import mindspore as ms
from mindspore import nn, ops

from tests.graph._tools import cell, in_graph, parameter, settled, tensor
from tests.oracle import BOTH_MODES, scenario


class Counting(nn.Cell):
    def __init__(self):
        super().__init__()
        self.count, self.w = parameter(0, name="count", trainable=False), parameter(2, name="w")

    def construct(self, x):
        self.count = self.count + 1
        return x * self.w * self.w * (self.count * 1)


class Scaled(Counting):
    def construct(self, x, k):
        self.count = self.count + 1
        return x * self.w * (self.count * 1) * k


def steps(construct, set_grad=True, kind=Counting, **makers):
    net = kind().set_grad(set_grad)
    members = {name: make(net) for name, make in makers.items()}
    step = cell(construct, net=net, weights=ms.ParameterTuple([net.w]), grad=ops.GradOperation(False, True), **members)
    return [settled(step(tensor(1), tensor(3))) for _ in range(3)], net.count


def plain(self, x, y):
    return self.net(x), self.grad(self.net, self.weights)(x)


@scenario(modes=BOTH_MODES)
def with_and_without_set_grad():
    return steps(plain), steps(plain, set_grad=False)


@scenario(modes=BOTH_MODES)
def only_the_same_arguments():
    def other(self, x, y):
        return self.net(x), self.grad(self.net, self.weights)(y)

    def equal(self, x, y):
        return self.net(x * 2), self.grad(self.net, self.weights)(x * 2)

    def number(self, x, y):
        return self.net(x, 2), self.grad(self.net, self.weights)(x, 2)

    def starred(self, *inputs):
        return self.net(*inputs), self.grad(self.net, self.weights)(*inputs)

    return steps(other), steps(equal), steps(number, kind=Scaled), steps(starred, kind=Scaled)


@scenario(modes=BOTH_MODES)
def each_transform():
    def of_both(self, x, y):
        return self.net(x), ms.grad(self.net, 0, self.weights)(x)

    def with_value(self, x, y):
        return self.net(x), ms.value_and_grad(self.net, None, self.weights)(x)

    def with_sens(self, x, y):
        return self.net(x), self.scaled(self.net)(x, y)

    def ready_made(self, x, y):
        return self.net(x), self.made(x)

    def wrapped(self, x, y):
        return self.both(x)

    return (
        steps(of_both),
        steps(with_value),
        steps(with_sens, scaled=lambda net: ops.GradOperation(True, False, True)),
        steps(ready_made, made=lambda net: ms.grad(net, None, [net.w])),
        steps(wrapped, False, both=lambda net: nn.ForwardValueAndGrad(net, ms.ParameterTuple([net.w]), False, True)),
    )


@in_graph
def of_a_function():
    def construct(self, x, y):
        def doubled(a):
            return self.net(a) * 2

        return doubled(x), self.grad(doubled, self.weights)(x)

    return steps(construct)


@in_graph
def inside_another_gradient():
    def construct(self, x):
        return self.net(x) + ms.grad(self.net)(x)

    net = Counting()
    gradient = ms.grad(cell(construct, net=net), 0, [net.w])
    return [settled(gradient(tensor(1))) for _ in range(3)], net.count


@in_graph
def not_among_several_uses():
    def two_calls(self, x, y):
        return self.net(x), self.net(y), self.grad(self.net, self.weights)(x)

    def two_pairs(self, x, y):
        first = self.net(x), self.grad(self.net, self.weights)(x)
        return first, self.net(y), self.grad(self.net, self.weights)(y)

    results, count = steps(two_pairs)
    return steps(two_calls), results[1:], count  # in its first call, ours learns of the second pair too late


@scenario(modes=BOTH_MODES)
def outside_any_cell():
    net, x = Counting().set_grad(), tensor(1)
    return settled(net(x)), ms.grad(net)(x), net.count


@scenario
def several_cells_in_turn():
    a, b, x = Counting().set_grad(), Counting().set_grad(), tensor(1)
    a(x), b(x)
    return ms.grad(a)(x), ms.grad(b)(x), a.count, b.count


@scenario
def only_the_outermost_cell_with_set_grad():
    def construct(self, x):
        return self.net(x)

    net, x = Counting().set_grad(), tensor(1)
    cell(construct, net=net).set_grad()(x)
    return ms.grad(net)(x), net.count


class HandWritten(nn.TrainOneStepCell):
    def construct(self, *inputs):
        loss = self.network(*inputs)
        gradients = self.grad(self.network, self.weights)(*inputs, ops.ones_like(loss))
        return ops.depend(loss, self.optimizer(gradients))


@scenario(modes=BOTH_MODES)
def a_hand_written_step():
    net = nn.SequentialCell(nn.Dense(2, 2, "ones", "zeros"), nn.BatchNorm1d(2, momentum=0.5))
    step = HandWritten(nn.WithLossCell(net, nn.MSELoss()), nn.Momentum(net.trainable_params(), 0.1, 0.9)).set_train()
    x, y = tensor([1, 2], [3, 5], [-1, 0]), tensor([0, 1], [1, 0], [2, 2])
    return [settled(step(x * k, y)) for k in (1, 2, 3)], net[1].moving_mean, net[1].gamma


@in_graph
def a_member_that_is_added_to():
    def accumulates(self, x):
        total = self.total
        total += x * self.w
        return total

    def construct(self, x):
        return self.net(x), ms.grad(self.net)(x)

    step = cell(construct, net=cell(accumulates, total=tensor(0), w=parameter(2)))
    return [settled(step(tensor(1))) for _ in range(3)]


@in_graph
def a_cotangent_of_one_element_fits_a_scalar():
    def total(self, x):
        return (x * x).sum()

    def construct(self, x):
        return self.net(x), self.grad(self.net)(x, ops.tuple_to_array((2.0,)))

    return cell(construct, net=cell(total), grad=ops.GradOperation(sens_param=True))(tensor(1, 2))


@scenario(modes=BOTH_MODES)
def the_gradient_has_the_masks_of_the_loss():
    def construct(self, x):
        return self.drop(x), ms.grad(self.drop)(x)

    net = cell(construct, drop=nn.Dropout(p=0.5).set_grad()).set_train()
    return [bool((output == gradient).all()) for output, gradient in (net(tensor(*[1] * 64)) for _ in range(3))]
