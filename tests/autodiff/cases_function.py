"""`_Function`, the class with a backward pass of its own."""

import mindspore as ms
from mindspore import ops

from tests.oracle import floats, raised, scenario

NEWEST = ("2.10",)


@scenario(releases=NEWEST)
def unused_outputs():
    seen = []

    class Three(ms.common._Function):
        @staticmethod
        def forward(ctx, x, materializes):
            ctx.set_materialize_grads(materializes)
            ctx.mark_non_differentiable(constant := x * 4)
            seen.append(ctx.needs_input_grad)
            return x * 2, x * 3, constant, 5

        @staticmethod
        def backward(ctx, *cotangents):
            seen.append(cotangents)
            return cotangents[0] * 7, None

    return [ms.grad(lambda x, flag=flag: Three.apply(x, flag)[0])(floats(3)) for flag in (True, False)], seen


@scenario(releases=NEWEST)
def a_written_input():
    class Increment(ms.common._Function):
        @staticmethod
        def forward(ctx, x):
            ctx.mark_dirty(x)
            x[:] = x + 1
            return x

        @staticmethod
        def backward(ctx, cotangent):
            return cotangent * 7

    def function(x):
        y = x * 3
        return Increment.apply(y) * 10 + y * y

    return ms.value_and_grad(function)(floats(3))


@scenario(releases=NEWEST)
def a_context_that_is_set_up_apart():
    class Power(ms.common._Function):
        @staticmethod
        def forward(x, n=3):
            return x**n

        @staticmethod
        def setup_context(ctx, inputs, output):
            ctx.save_for_backward(inputs[0], output)
            ctx.n = inputs[1]

        @staticmethod
        def backward(ctx, cotangent):
            return cotangent * ctx.n * ctx.saved_tensors[0] + ctx.saved_tensors[1], None

    return ms.value_and_grad(Power.apply)(floats(3))


@scenario(releases=NEWEST)
def gradients_that_do_not_fit():
    class Total(ms.common._Function):
        @staticmethod
        def forward(ctx, x, y=None):
            return x.sum()

        @staticmethod
        def backward(ctx, cotangent):
            return ops.ones((4, 3))

    return ms.grad(Total.apply)(floats(3)), raised(ms.grad(Total.apply), floats(3), 1)
