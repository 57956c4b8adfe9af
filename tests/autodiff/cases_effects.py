"""Gradients of eager code that has hooks, casts or writes."""

import mindspore as ms
from mindspore import nn, ops

from tests.oracle import given, scenario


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
