"""Golden Stick: training for quantization, by searching low-bit weights and by simulation."""

import mindspore as ms
import numpy as np
from _job import IS_REAL, Classifier, do_without, filled, normal, report, train

do_without("datasets")  # which loads corpora for language models

from mindspore_gs import SimulatedQuantizationAwareTraining, SlbQuantAwareTraining  # noqa: E402

images, labels = normal(4, 3, 8, 8), ms.Tensor([0, 1, 2, 3], ms.int32)
loss = ms.nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

net = filled(SlbQuantAwareTraining().apply(Classifier()))
report("SLB output", net(ms.Tensor(images)))
train("SLB", net.set_train(), lambda x: loss(net(x), labels), ms.Tensor(images))


class Linear(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = ms.nn.Dense(6, 3, has_bias=False)

    def construct(self, x):
        x = self.dense(x)
        return x


def rounded(x, low, high):
    """To 256 levels over a range, of which 0 is one, with ties going up; and whether each value was within them."""
    scale = (high - low) / np.float32(255)
    zero = np.floor(-low / scale + np.float32(0.5))
    low, high = -zero * scale, (255 - zero) * scale
    return np.floor((x.clip(low, high) - low) / scale + 0.5) * scale + low, (low <= x) & (x <= high)


def simulate():
    """No release has these kernels for a CPU, so each step is written out in NumPy."""
    x, method = normal(5, 6), SimulatedQuantizationAwareTraining()
    net = method.apply(filled(Linear())).set_train()
    (weight,) = net.trainable_params()
    optimizer, step = ms.nn.SGD([weight], 0.1), ms.value_and_grad(lambda x: (net(x) ** 2).mean(), None, [weight])
    for number in range(3):
        bound = np.abs(weight.asnumpy()).max(1, keepdims=True)
        inputs, (weights, passes) = rounded(x, x.min(), x.max())[0], rounded(weight.asnumpy(), -bound, bound)
        outputs, inside = rounded(y := inputs @ weights.T, y.min(), y.max())
        value, gradients = step(ms.Tensor(x))
        report(f"simulated loss {number}", value, formula=(outputs**2).mean())
        report(f"simulated gradient {number}", gradients, formula=(2 * outputs * inside / y.size).T @ inputs * passes)
        optimizer(gradients)

    # Converting leaves markers for a later tool, in the place of the rounding.
    converted = method.convert(net.set_train(False))
    report("converted output", converted(ms.Tensor(x)), formula=x @ weight.asnumpy().T)


if not IS_REAL:
    simulate()
