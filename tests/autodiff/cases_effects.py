"""Gradients of eager code that has hooks, casts or writes."""

import mindspore as ms
from mindspore import Parameter, nn, ops

from tests.oracle import BOTH_MODES, given, scenario


class Calls(nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, x):
        return self.function(x)


@scenario
def a_backward_hook_beside_a_forward_hook():
    def run(forward_hook, replacement):
        net, seen = Calls(lambda x: x * x), []

        def backward_hook(_, first, second):
            seen.extend([first[0].asnumpy().copy(), second[0].asnumpy().copy()])
            return replacement

        net.register_forward_pre_hook(lambda _, inputs: (inputs[0] * 2,))
        net.register_forward_hook(forward_hook)
        net.register_backward_hook(backward_hook)
        return ms.grad(lambda x: net(x) * 3)(given([5])), seen

    hooks = (lambda _, inputs, output: output * 10, lambda _, inputs, output: output + inputs[0] * 7)
    return [run(hook, replacement) for hook in hooks for replacement in (None, (given([100]),))]


@scenario
def the_type_of_a_sum_under_to_float():
    sums = (lambda x: x.sum(), lambda x: x.sum(1, initial=1), lambda x: (x * 1).sum(), ops.sum, lambda x: x.mean())
    return [Calls(function).to_float(ms.float16)(given([[1, 2.5]])) for function in sums]


class UsesResult(nn.Cell):
    def __init__(self, update):
        super().__init__()
        self.update, self.w = update, Parameter(given([4, 5]), "w")

    def construct(self, x):
        return (x * self.update(self.w, x * 3)).sum()


@scenario(modes=BOTH_MODES)
def the_gradient_of_what_an_assignment_returns():
    nets = [UsesResult(update) for update in (ops.Assign(), ops.AssignAdd(), ops.AssignSub())]
    return [(ms.grad(net, 0, [net.w])(given([1, 2])), net.w) for net in nets]


@scenario
def the_gradient_of_a_tensor_after_an_assignment():
    def function(x, update):
        y = x * 2
        update(y, x * 3)
        return (x * y).sum()

    updates = (ops.assign, ops.assign_add, ops.assign_sub)
    return [ms.grad(lambda x, update=update: function(x, update))(given([1, 2])) for update in updates]


@scenario
def an_assignment_to_an_input_reaches_the_caller():
    def function(x):
        ops.assign(x, given([7, 8]))
        return (x * x).sum()

    x = given([1, 2])
    return ms.grad(function)(x), x


@scenario(releases=("2.0",))
def a_write_to_an_input_reaches_the_caller():
    def function(x):
        x[x > 1] = 0
        return (x * x).sum()

    x = given([1, 2])
    return ms.grad(function)(x), x
